"""Members have storage limits, and texts know their size."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("users", sa.Column("storage_mb", sa.Integer(), nullable=True))
    op.add_column("uploads", sa.Column("owner_id", sa.Integer(), nullable=True))
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    size = "length(CAST(text AS BLOB))" if is_sqlite else "octet_length(text)"
    for table, key in (("contents", "collection_id"), ("check_contents", "check_id")):
        op.add_column(table, sa.Column("size", sa.Integer(), nullable=False, server_default="0"))
        op.execute(f"UPDATE {table} SET size = {size}")
        op.create_index(op.f(f"ix_{table}_{key}_size"), table, [key, "size"])
