"""A member has an e-mail address and an identity at a provider, and gets links by e-mail."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    for name in ("email", "issuer", "subject"):
        op.add_column("users", sa.Column(name, sa.Text()))
    op.create_index("ix_users_email", "users", ["email"], unique=True)
    op.create_index("ix_users_issuer_subject", "users", ["issuer", "subject"], unique=True)
    op.create_table(
        "password_mails",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column(
            "owner_id",
            sa.Integer(),
            sa.ForeignKey("users.id", ondelete="CASCADE"),
            nullable=False,
            index=True,
        ),
        sa.Column("status", sa.Text(), nullable=False, index=True),
        *(sa.Column(n, sa.Integer(), nullable=False) for n in ("priority", "attempts", "progress")),
        *(sa.Column(n, sa.Text()) for n in ("claim", "worker", "stage", "error", "error_code")),
        *(sa.Column(n, sa.DateTime()) for n in ("due_at", "finished_at")),
        sa.Column("total", sa.Integer()),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sqlite_autoincrement=True,
    )
