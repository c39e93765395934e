"""Stories by outlet and headline, for pages that know them only as checks or as sources."""

from collections.abc import Iterable

from sqlalchemy import select

from milaan_store.corpus.access import readable_ids
from milaan_store.newsroom.models import Story
from milaan_web.context import db, me


def story_titles(document_ids: Iterable[int | None]) -> dict[int, str]:
    """For those of a page's documents that are stories."""
    stories = select(Story.id, Story.outlet, Story.headline).where(
        Story.id.in_(set(filter(None, document_ids))), Story.collection_id.in_(readable_ids(me()))
    )
    return {id_: " · ".join(filter(None, parts)) for id_, *parts in db().execute(stories)}
