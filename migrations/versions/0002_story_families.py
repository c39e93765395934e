"""Stories name their family. Those that are there get theirs when their cluster next changes."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("stories", sa.Column("family_id", sa.Integer(), nullable=True))
    op.create_index(op.f("ix_stories_family_id"), "stories", ["family_id"])
