"""Matches keep their sentence pairs, basis and cover. Those that are there have none."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("matches", sa.Column("sentence_pairs", sa.JSON(none_as_null=True)))
    op.add_column("matches", sa.Column("basis", sa.Text()))
    op.add_column("matches", sa.Column("cover", sa.Double()))
    op.add_column("matches", sa.Column("source_cover", sa.Double()))
