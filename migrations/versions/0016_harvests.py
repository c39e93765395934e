"""A collection follows whole sites and repositories."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.create_table(
        "harvests",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("collection_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("set_spec", sa.Text(), nullable=False),
        sa.Column("max_pages", sa.Integer(), nullable=False),
        sa.Column("max_minutes", sa.Integer(), nullable=False),
        sa.Column("refresh_days", sa.Integer(), nullable=True),
        sa.Column("cursor", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("is_complete", sa.Boolean(), nullable=False),
        sa.Column("robots", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.Column("waits", sa.Integer(), nullable=False),
        sa.Column("silences", sa.Integer(), nullable=False),
        sa.Column("unchanged", sa.Integer(), nullable=False),
        sa.Column("deleted", sa.Integer(), nullable=False),
        sa.Column("failed", sa.Integer(), nullable=False),
        sa.Column("failures", sa.JSON(none_as_null=True), nullable=False),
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
            ["collection_id"],
            ["collections.id"],
            name=op.f("fk_harvests_collection_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_harvests")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_harvests_collection_id"), "harvests", ["collection_id"])
    op.create_index(op.f("ix_harvests_status"), "harvests", ["status"])
    op.create_table(
        "harvest_items",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("harvest_id", sa.Integer(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("is_due", sa.Boolean(), nullable=False),
        sa.Column("listed", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("version", sa.JSON(none_as_null=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["harvest_id"],
            ["harvests.id"],
            name=op.f("fk_harvest_items_harvest_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_harvest_items")),
        sa.UniqueConstraint(
            "harvest_id", "address", name=op.f("uq_harvest_items_harvest_id_address")
        ),
    )
    op.create_index(
        op.f("ix_harvest_items_harvest_id_is_due_id"),
        "harvest_items",
        ["harvest_id", "is_due", "id"],
    )
    op.add_column("imports", sa.Column("harvest_id", sa.Integer(), nullable=True))
    op.add_column("imports", sa.Column("record", sa.JSON(none_as_null=True), nullable=True))
    op.create_index(op.f("ix_imports_harvest_id"), "imports", ["harvest_id"])
