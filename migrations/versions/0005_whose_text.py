"""Classes get receipts, questions and corrections that can be undone.

Students stay as they are. A file that was given to one on anything less than a platform's id is
marked, and so put to the teacher.
"""

import re
from collections import defaultdict
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

JSON = sa.JSON(none_as_null=True)
_ROLL = re.compile(r"(?i)\broll|रोल|अनुक्रमांक")


def upgrade() -> None:
    _add_columns()
    _add_tables()
    connection = op.get_bind()
    _sign_submissions(connection)
    _note_sources(connection)
    op.execute(
        "UPDATE reviews SET similarity = "
        "(SELECT similarity FROM checks WHERE checks.id = reviews.check_id)"
    )
    op.execute(
        "UPDATE matches SET is_with_peer = TRUE WHERE EXISTS (SELECT 1 FROM checks "
        "JOIN assignments ON assignments.collection_id = checks.collection_id "
        "JOIN contents ON contents.collection_id = checks.collection_id "
        "WHERE checks.id = matches.check_id AND contents.key = matches.source)"
    )
    # Their jobs hide the names inside the essays.
    op.execute(
        "UPDATE assignments SET status = 'queued', attempts = 0, due_at = NULL "
        "WHERE names_hidden AND status = 'done'"
    )


def _add_columns() -> None:
    required = [
        ("assignments", "sources", JSON, "{}"),
        ("assignments", "class_list", JSON, "[]"),
        ("hand_ins", "tables", JSON, "[]"),
        *(("submissions", name, sa.Text(), "") for name in ("signed_as", "basis", "number")),
        *(("submissions", name, sa.Text(), "") for name in ("mark", "path")),
        *(("submissions", name, sa.Boolean(), sa.false()) for name in ("is_guessed", "is_behind")),
    ]
    for table, name, kind, default in required:
        op.add_column(table, sa.Column(name, kind, nullable=False, server_default=default))
    optional = [
        ("assignments", "collection_ids", JSON),
        ("hand_ins", "student_code", sa.Integer()),
        ("submissions", "team", sa.Text()),
        ("submissions", "hand_in_id", sa.Integer()),
        ("submissions", "origin", sa.Text()),
        ("contents", "veiled", JSON),
        ("check_contents", "veiled", JSON),
        ("matches", "is_with_peer", sa.Boolean()),
        ("reviews", "similarity", sa.Double()),
    ]
    for table, name, kind in optional:
        op.add_column(table, sa.Column(name, kind, nullable=True))
    op.drop_column("assignments", "keys")
    op.drop_column("submissions", "knows_key")


def _create(table: str, owners: dict[str, str], *columns: sa.Column[Any], **options: Any) -> None:
    """`owners` gives the table of each column whose row this one goes with."""
    op.create_table(
        table,
        sa.Column("id", sa.Integer(), nullable=False),
        *columns,
        *(
            sa.ForeignKeyConstraint(
                [name], [f"{owner}.id"], name=op.f(f"fk_{table}_{name}"), ondelete="CASCADE"
            )
            for name, owner in owners.items()
        ),
        sa.PrimaryKeyConstraint("id", name=op.f(f"pk_{table}")),
        **options,
    )
    for name in owners:
        op.create_index(op.f(f"ix_{table}_{name}"), table, [name])


def _add_tables() -> None:
    _create(
        "receipt_lines",
        {"hand_in_id": "hand_ins", "submission_id": "submissions"},
        sa.Column("hand_in_id", sa.Integer(), nullable=False),
        sa.Column("submission_id", sa.Integer(), nullable=True),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("error_code", sa.Text(), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("row", JSON, nullable=True),
        sqlite_autoincrement=True,
    )
    _create(
        "class_changes",
        {"assignment_id": "assignments"},
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sqlite_autoincrement=True,
    )
    _create(
        "class_moves",
        {"change_id": "class_changes", "submission_id": "submissions"},
        sa.Column("change_id", sa.Integer(), nullable=False),
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.Column("code", sa.Integer(), nullable=False),
        sa.Column("student", sa.Text(), nullable=False),
        sa.Column("is_guessed", sa.Boolean(), nullable=False),
        sa.Column("team", sa.Text(), nullable=True),
    )
    _create(
        "class_answers",
        {"change_id": "class_changes", "first_id": "submissions", "second_id": "submissions"},
        sa.Column("change_id", sa.Integer(), nullable=False),
        sa.Column("first_id", sa.Integer(), nullable=False),
        sa.Column("second_id", sa.Integer(), nullable=False),
        sa.Column("is_same", sa.Boolean(), nullable=False),
    )


def _sign_submissions(connection: sa.Connection) -> None:
    names = ("id", "assignment_id", "code", "student", "file", "identity", "signed_as", "basis")
    names += ("number", "path", "is_guessed")
    table = sa.table("submissions", *map(sa.column, names), sa.column("details", JSON))
    firsts: dict[tuple[int, int], str] = {}
    for row in connection.execute(sa.select(table).order_by(table.c.id)).all():
        details = {key: str(value) for key, value in row.details.items() if value}
        author, platform_id = details.get("author", ""), details.get("author_id")
        identity = f"platform:{platform_id}:{author}" if platform_id else ""
        student = row.assignment_id, row.code
        is_guessed = student in firsts and not (identity and identity == firsts[student])
        firsts.setdefault(student, identity)
        is_row = ":" in row.file
        values = {
            "identity": identity,
            "signed_as": author
            or (row.file if is_row else row.file.rpartition(".")[0] or row.file),
            "basis": "platform" if identity else "row" if is_row else "file-name",
            "number": next((value for key, value in details.items() if _ROLL.search(key)), ""),
            "path": row.file,
            "is_guessed": is_guessed,
        }
        connection.execute(table.update().where(table.c.id == row.id).values(values))


def _note_sources(connection: sa.Connection) -> None:
    """What changes from now on puts a class out of date."""
    names = ("id", "collection_id")
    table = sa.table(
        "assignments",
        *map(sa.column, names),
        sa.column("template_ids", JSON),
        sa.column("sources", JSON),
    )
    assignments = connection.execute(sa.select(table)).all()
    papers = [id_ for row in assignments for id_ in row.template_ids]
    sizes = sa.text(
        "SELECT collection_id, count(*), max(key) FROM contents "
        "WHERE document_id NOT IN :papers GROUP BY collection_id"
    ).bindparams(sa.bindparam("papers", [0, *papers], expanding=True))
    states = {id_: [size, key] for id_, size, key in connection.execute(sizes)}
    readers = defaultdict(set)
    for user, id_ in connection.execute(sa.text("SELECT user_id, collection_id FROM shares")):
        readers[id_].add(user)
    collections = connection.execute(
        sa.text("SELECT id, owner_id, shared_with_everyone, allowed_texts FROM collections")
    ).all()
    owners = {row.id: row.owner_id for row in collections}
    for assignment in assignments:
        owner = owners[assignment.collection_id]
        sources = {
            str(one.id): [*states[one.id], bool(one.allowed_texts)]
            for one in collections
            if one.id in states and one.id != assignment.collection_id
            if one.shared_with_everyone or owner in (one.owner_id, *readers[one.id])
        }
        connection.execute(
            table.update().where(table.c.id == assignment.id).values(sources=sources)
        )
