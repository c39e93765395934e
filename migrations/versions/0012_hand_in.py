"""Students hand in through a class's link, and each has a private one."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.create_table(
        "class_links",
        sa.Column(
            "assignment_id",
            sa.Integer(),
            sa.ForeignKey("assignments.id", ondelete="CASCADE"),
            primary_key=True,
        ),
        sa.Column("secret", sa.Text(), nullable=False, unique=True),
        sa.Column("is_open", sa.Boolean(), nullable=False),
        sa.Column("closes_at", sa.DateTime()),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("shows_reports", sa.Boolean(), nullable=False),
        sa.Column("shows_class_list", sa.Boolean(), nullable=False),
    )
    op.create_table(
        "senders",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column(
            "assignment_id",
            sa.Integer(),
            sa.ForeignKey("class_links.assignment_id", ondelete="CASCADE"),
            nullable=False,
            index=True,
        ),
        sa.Column("digest", sa.Text(), nullable=False, unique=True),
        sqlite_autoincrement=True,
    )
    op.add_column("hand_ins", sa.Column("sender_id", sa.Integer()))
    op.add_column("hand_ins", sa.Column("number", sa.Text()))
    op.add_column("hand_ins", sa.Column("digest", sa.Text()))
    op.create_index(op.f("ix_hand_ins_sender_id"), "hand_ins", ["sender_id"])
