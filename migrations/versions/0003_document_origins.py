"""Documents know their origin, and checks may expire.

A story's id and outlet are its origin. Other documents get theirs when they are next added.
"""

import hashlib
from contextlib import suppress
from urllib.parse import urlsplit

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("documents", sa.Column("identity", sa.Text(), nullable=True))
    op.create_index(
        op.f("ix_documents_collection_id_identity"), "documents", ["collection_id", "identity"]
    )
    op.add_column(
        "imports", sa.Column("replaces", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("checks", sa.Column("expires_at", sa.DateTime(), nullable=True))
    op.create_index(op.f("ix_checks_expires_at"), "checks", ["expires_at"])

    connection = op.get_bind()
    stories = sa.text(
        "SELECT d.id, d.name, s.outlet, s.url FROM documents d JOIN stories s ON s.id = d.id"
    )
    identities = [
        {"id": id_, "identity": hashlib.blake2b(origin.encode(), digest_size=16).hexdigest()}
        for id_, name, outlet, url in connection.execute(stories).all()
        if (origin := _origin(name, outlet, url))
    ]
    if identities:
        known = sa.text("UPDATE documents SET identity = :identity WHERE id = :id")
        connection.execute(known, identities)


def _origin(name: str, outlet: str, url: str | None) -> str | None:
    """An address, a feed's id and a name made from the text are their own origins."""
    if ":" in name or "/" in name or name.startswith("story-"):
        return None
    with suppress(ValueError):
        outlet = outlet or urlsplit(url or "").netloc
    return f"{outlet}#{name}" if outlet else None
