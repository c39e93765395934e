"""A check keeps its files, and can have certificates."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def _refers(table: str, column: str, target: str, ondelete: str = "CASCADE") -> Any:
    name = op.f(f"fk_{table}_{column}")
    return sa.ForeignKeyConstraint([column], [target], name=name, ondelete=ondelete)


def _create_job(table: str, *own: Any) -> None:
    op.create_table(
        table,
        sa.Column("id", sa.Integer(), nullable=False),
        *own,
        sa.Column("status", sa.Text(), nullable=False),
        *(sa.Column(n, sa.Integer(), nullable=False) for n in ("priority", "attempts", "progress")),
        *(sa.Column(n, sa.Text()) for n in ("claim", "worker", "stage", "error", "error_code")),
        sa.Column("total", sa.Integer()),
        sa.Column("due_at", sa.DateTime()),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("finished_at", sa.DateTime()),
        sa.PrimaryKeyConstraint("id", name=op.f(f"pk_{table}")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f(f"ix_{table}_status"), table, ["status"])


def upgrade() -> None:
    op.create_table(
        "originals",
        *(sa.Column(n, sa.Integer(), nullable=False) for n in ("id", "check_id")),
        *(sa.Column(n, sa.Text(), nullable=False) for n in ("name", "kind", "digest")),
        *(sa.Column(n, sa.Integer(), nullable=False) for n in ("size", "first_page", "pages")),
        sa.Column("data", sa.LargeBinary()),
        _refers("originals", "check_id", "check_contents.check_id"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_originals")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_originals_check_id"), "originals", ["check_id"])
    _create_job(
        "page_maps",
        sa.Column("check_id", sa.Integer(), nullable=False),
        sa.Column("wanted", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("mapped", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("boxes", sa.LargeBinary(), nullable=False),
        _refers("page_maps", "check_id", "checks.id"),
        sa.UniqueConstraint("check_id", name=op.f("uq_page_maps_check_id")),
    )
    _create_job(
        "certificates",
        sa.Column("owner_id", sa.Integer(), nullable=False),
        sa.Column("check_id", sa.Integer()),
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("withdrawn_at", sa.DateTime()),
        sa.Column("facts", sa.JSON(none_as_null=True)),
        sa.Column("logo", sa.LargeBinary()),
        sa.Column("printout", sa.JSON(none_as_null=True)),
        sa.Column("pdf", sa.LargeBinary()),
        _refers("certificates", "owner_id", "users.id"),
        _refers("certificates", "check_id", "checks.id", "SET NULL"),
        sa.UniqueConstraint("code", name=op.f("uq_certificates_code")),
    )
    for column in ("owner_id", "check_id"):
        op.create_index(op.f(f"ix_certificates_{column}"), "certificates", [column])
