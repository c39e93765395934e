"""A check keeps its file's headings and notes, and a review who excluded what, when and why."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("check_contents", sa.Column("outline", sa.JSON(none_as_null=True)))
    op.add_column("reviews", sa.Column("record", sa.JSON(none_as_null=True)))
    # A waiting PDF's printout lacks these. Exports last for minutes, and are asked for again.
    waiting = "SELECT id FROM exports WHERE printout IS NOT NULL"
    op.execute(f"DELETE FROM exported_sources WHERE export_id IN ({waiting})")
    op.execute("DELETE FROM exports WHERE printout IS NOT NULL")
