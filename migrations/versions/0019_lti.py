"""Learning platforms, their teachers and activities, and a sender whom a platform vouches for."""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def _required(kind: type, *names: str) -> list[sa.Column]:
    return [sa.Column(name, kind(), nullable=False) for name in names]


def _of(name: str, table: str, **options: bool) -> sa.Column:
    key = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer(), key, nullable=False, **options)


def upgrade() -> None:
    op.add_column("senders", sa.Column("identity", sa.Text()))
    op.add_column("hand_ins", sa.Column("identity", sa.Text()))
    op.create_table(
        "lti_platforms",
        sa.Column("id", sa.Integer(), primary_key=True),
        *_required(sa.Text, "name", "issuer", "client_id", "login_url", "token_url", "keys_url"),
        *_required(sa.JSON, "deployments", "origins"),
        *_required(sa.Boolean, "admits_teachers"),
        *_required(sa.DateTime, "created_at"),
        sa.UniqueConstraint("issuer", "client_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "lti_accounts",
        sa.Column("id", sa.Integer(), primary_key=True),
        _of("platform_id", "lti_platforms", index=True),
        *_required(sa.Text, "subject"),
        _of("user_id", "users", index=True),
        sa.UniqueConstraint("platform_id", "subject"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "lti_activities",
        sa.Column("id", sa.Integer(), primary_key=True),
        _of("assignment_id", "assignments", unique=True),
        _of("platform_id", "lti_platforms", index=True),
        *_required(sa.Text, "deployment"),
        *(sa.Column(n, sa.Text(), nullable=False, index=True) for n in ("context", "status")),
        sa.Column("key", sa.Text(), nullable=False, unique=True),
        *(sa.Column(n, sa.Text()) for n in ("resource_link", "roster_url")),
        *_required(sa.Integer, "priority", "attempts", "progress"),
        *(sa.Column(n, sa.Text()) for n in ("claim", "worker", "stage", "error", "error_code")),
        *(sa.Column(n, sa.DateTime()) for n in ("listed_at", "due_at", "finished_at")),
        sa.Column("total", sa.Integer()),
        *_required(sa.DateTime, "created_at"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "lti_visits",
        sa.Column("digest", sa.Text(), primary_key=True),
        sa.Column("nonce", sa.Text(), nullable=False, unique=True),
        _of("platform_id", "lti_platforms", index=True),
        *_required(sa.JSON, "launch"),
        *_required(sa.DateTime, "expires_at"),
    )
