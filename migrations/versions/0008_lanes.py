"""Celery's beat keeps the schedule, and there are two more priorities."""

from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.drop_table("schedules")
    for table in ("checks", "pieces", "placings", "imports", "import_batches"):
        op.execute(f"UPDATE {table} SET priority = 4 WHERE priority = 2")
    op.execute("UPDATE checks SET priority = 3 WHERE id IN (SELECT check_id FROM submissions)")
