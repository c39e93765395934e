"""Departments, heads and integrity officers, and the cases that are referred to those."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column("users", sa.Column("department", sa.Text()))
    for role in ("is_head", "is_officer"):
        column = sa.Column(role, sa.Boolean(), nullable=False, server_default=sa.false())
        op.add_column("users", column)
    op.create_table(
        "cases",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column(
            "check_id",
            sa.Integer(),
            sa.ForeignKey("checks.id", ondelete="CASCADE"),
            nullable=False,
            unique=True,
        ),
        sa.Column(
            "officer_id", sa.Integer(), sa.ForeignKey("users.id", ondelete="SET NULL"), index=True
        ),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("snapshot", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("digest", sa.Text(), unique=True),
        sa.Column("link_expires_at", sa.DateTime()),
        sa.Column("reply", sa.Text()),
        sa.Column("replied_at", sa.DateTime()),
        sa.Column("decision", sa.Text()),
        sa.Column("grounds", sa.Text()),
        sa.Column("decided_at", sa.DateTime()),
        sqlite_autoincrement=True,
    )
