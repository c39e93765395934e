"""Newsrooms know their own outlets, send alerts, and keep what each story was compared with.

A newsroom's next intake describes and places every story again. Their reports stay.
"""

from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

JSON = sa.JSON(none_as_null=True)


def upgrade() -> None:
    _add_columns()
    _add_tables()
    _keep_seen_entries()
    waiting = "stage = 'checking' OR id IN (SELECT story_id FROM placings)"
    op.execute(f"UPDATE stories SET stage = 'new' WHERE {waiting}")
    op.drop_table("placings")
    op.execute("UPDATE stories SET not_before = published_at WHERE utc_offset_seconds IS NOT NULL")
    stories = sa.table("stories", sa.column("described_at", sa.DateTime()))
    op.execute(stories.update().values(described_at=datetime(2000, 1, 1)))
    op.execute(
        sa.text(
            "INSERT INTO intakes (collection_id, status, priority, attempts, progress, created_at) "
            "SELECT DISTINCT collection_id, 'queued', 4, 0, 0, :now "
            "FROM stories WHERE stage = 'new'"
        ).bindparams(sa.bindparam("now", datetime.now(UTC).replace(tzinfo=None), sa.DateTime()))
    )


def _add_columns() -> None:
    def flag(name: str) -> sa.Column:
        return sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())

    is_sqlite = op.get_bind().dialect.name == "sqlite"
    no_bytes = sa.text("x''" if is_sqlite else "''")
    for table, column in [
        ("stories", sa.Column("not_before", sa.DateTime())),
        (
            "stories",
            sa.Column("tiebreak", sa.LargeBinary(), nullable=False, server_default=no_bytes),
        ),
        ("stories", sa.Column("setbacks", sa.Integer(), nullable=False, server_default="0")),
        ("stories", flag("credited")),
        ("story_pairs", flag("credited")),
        ("feeds", flag("is_stopped")),
        ("feeds", sa.Column("added_by", sa.Integer())),
        ("webhooks", sa.Column("error", sa.Text())),
        ("webhooks", sa.Column("error_code", sa.Text())),
        ("webhooks", flag("is_gone")),
    ]:
        op.add_column(table, column)


def _key(name: str, table: str, ondelete: str = "CASCADE", **options: Any) -> sa.Column:
    target = sa.ForeignKey(f"{table}.id", ondelete=ondelete)
    return sa.Column(name, sa.Integer(), target, nullable=ondelete != "CASCADE", **options)


def _required(**types: Any) -> list[sa.Column]:
    return [sa.Column(name, type_, nullable=False) for name, type_ in types.items()]


def _numbered(table: str, *items: Any, autoincrement: bool = True) -> None:
    id_ = sa.Column("id", sa.Integer(), primary_key=True)
    op.create_table(table, id_, *items, sqlite_autoincrement=autoincrement)


def _add_tables() -> None:
    op.create_table(
        "desks",
        _key("collection_id", "collections", primary_key=True, autoincrement=False),
        *_required(outlets=JSON, agencies=JSON),
    )
    op.create_table(
        "feed_entries",
        _key("collection_id", "collections", primary_key=True),
        sa.Column("identity", sa.Text(), primary_key=True),
        sa.Column("version", sa.Text()),
        _key("document_id", "documents", "SET NULL", index=True),
    )
    _numbered(
        "story_signatures",
        _key("story_id", "stories", unique=True),
        *_required(version=sa.Text(), data=sa.LargeBinary()),
    )
    _numbered(
        "story_candidates",
        _key("story_id", "stories", index=True),
        _key("earlier_id", "stories", "SET NULL", index=True),
        *_required(shares_text=sa.Boolean()),
        autoincrement=False,
    )
    _numbered(
        "lifts",
        _key("story_id", "documents"),
        _key("source_id", "documents", index=True),
        sa.UniqueConstraint("story_id", "source_id"),
    )
    _numbered(
        "alerts",
        _key("collection_id", "collections"),
        _key("owner_id", "users", index=True),
        *_required(address=sa.Text(), daily=sa.Boolean(), language=sa.Text()),
        *_required(told_until=sa.Integer()),
        sa.UniqueConstraint("collection_id", "address"),
    )
    _numbered(
        "mailings",
        _key("alert_id", "alerts", index=True),
        sa.Column("status", sa.Text(), nullable=False, index=True),
        *_required(priority=sa.Integer(), attempts=sa.Integer(), progress=sa.Integer()),
        *_required(is_test=sa.Boolean(), created_at=sa.DateTime()),
        *(
            sa.Column(name, sa.Text())
            for name in ("claim", "worker", "stage", "error", "error_code")
        ),
        *(sa.Column(name, sa.DateTime()) for name in ("due_at", "finished_at")),
        sa.Column("total", sa.Integer()),
    )


def _keep_seen_entries() -> None:
    feeds = sa.table("feeds", sa.column("collection_id"), sa.column("seen", JSON))
    rows = op.get_bind().execute(sa.select(feeds))
    seen = {(collection_id, digest) for collection_id, digests in rows for digest in digests}
    entries = sa.table("feed_entries", sa.column("collection_id"), sa.column("identity"))
    op.bulk_insert(entries, [{"collection_id": id_, "identity": digest} for id_, digest in seen])
    op.execute("ALTER TABLE feeds DROP COLUMN seen")
    # So that the next poll gets the entries, and ties them to their stories.
    op.execute("UPDATE feeds SET validators = '{}'")
