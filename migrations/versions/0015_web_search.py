"""A check may search the web, once an administrator has chosen the services."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.create_table(
        "web_settings",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("is_on", sa.Boolean(), nullable=False),
        sa.Column("wikipedia", sa.Boolean(), nullable=False),
        sa.Column("mediawiki_url", sa.Text(), nullable=False),
        sa.Column("searxng_url", sa.Text(), nullable=False),
        sa.Column("brave_key", sa.Text(), nullable=False),
        sa.Column("contact", sa.Text(), nullable=False),
        sa.Column("cache_days", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_web_settings")),
    )
    op.create_table(
        "web_searches",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("check_id", sa.Integer(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("priority", sa.Integer(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("claim", sa.Text(), nullable=True),
        sa.Column("worker", sa.Text(), nullable=True),
        sa.Column("due_at", sa.DateTime(), nullable=True),
        sa.Column("stage", sa.Text(), nullable=True),
        sa.Column("progress", sa.Integer(), nullable=False),
        sa.Column("total", sa.Integer(), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("error_code", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("finished_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(
            ["check_id"], ["checks.id"], name=op.f("fk_web_searches_check_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_web_searches")),
        sa.UniqueConstraint("check_id", name=op.f("uq_web_searches_check_id")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_web_searches_status"), "web_searches", ["status"])
    op.add_column(
        "assignments", sa.Column("web", sa.Boolean(), server_default=sa.false(), nullable=False)
    )
    op.add_column("check_contents", sa.Column("web", sa.JSON(none_as_null=True), nullable=True))
