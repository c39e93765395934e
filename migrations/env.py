"""Alembic's entry point. `milaan_store.schema` supplies the connection."""

from typing import Any, Literal

from alembic import context
from sqlalchemy import TypeDecorator

from milaan_store.base import all_tables


def render_item(kind: str, item: Any, _context: Any) -> str | Literal[False]:
    """A migration names plain SQL types, so that it outlives changes to ours."""
    if kind == "type" and isinstance(item, TypeDecorator):
        return f"sa.{item.impl!r}"
    return False


context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=all_tables(),
    render_item=render_item,
    render_as_batch=True,
)
context.run_migrations()
