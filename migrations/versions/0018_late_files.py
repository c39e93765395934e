"""A class's reports can wait for further files, and a PDF knows its sources in the pool."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    for name in ("waits_until", "summed_at"):
        op.add_column("assignments", sa.Column(name, sa.DateTime()))
    for table, name in (("submissions", "is_provisional"), ("exported_sources", "is_pooled")):
        flag = sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
        op.add_column(table, flag)
