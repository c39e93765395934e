"""Which outlet's stories follow which other's."""

from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from milaan_store.corpus.access import readable_ids
from milaan_store.newsroom.models import Story
from milaan_store.users.models import User


@dataclass(slots=True)
class Reuse:
    """Stories of `outlet` that reuse an earlier story of `source_outlet`, counted by kind."""

    collection_id: int
    source_outlet: str
    outlet: str
    kinds: dict[str, int] = field(default_factory=dict)

    @property
    def stories(self) -> int:
        return sum(self.kinds.values())


def reuse_between_outlets(
    session: Session,
    viewer: User,
    collection_id: int | None = None,
    start: datetime | None = None,
    end: datetime | None = None,
) -> list[Reuse]:
    """The most stories first. The times bound the later story's publication; `end` is left out."""
    groups = Story.collection_id, Story.source_outlet, Story.outlet, Story.kind
    query = select(*groups, func.count()).where(
        Story.collection_id.in_(readable_ids(viewer)),
        Story.source_outlet > "",
        Story.outlet > "",
        Story.outlet != Story.source_outlet,
    )
    if collection_id is not None:
        query = query.where(Story.collection_id == collection_id)
    if start:
        query = query.where(Story.published_at >= start)
    if end:
        query = query.where(Story.published_at < end)
    found: dict[tuple[int, str | None, str], Reuse] = {}
    for newsroom, source, outlet, kind, count in session.execute(query.group_by(*groups)):
        reuse = found.setdefault((newsroom, source, outlet), Reuse(newsroom, str(source), outlet))
        reuse.kinds[str(kind)] = count
    return sorted(found.values(), key=lambda r: (-r.stories, r.source_outlet, r.outlet))
