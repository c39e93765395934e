"""A MediaWiki dump as documents."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import IO

from sqlalchemy import select

from milaan_engine.errors import MilaanError
from milaan_engine.reading import Failure, Reading
from milaan_store.corpus.models import Content, Document
from milaan_store.db import transaction
from milaan_worker.importing.dump import Article, read_articles

ARTICLES_AT_ONCE = 200


def read_dump(
    name: str,
    file: IO[bytes],
    collection_id: int,
    *,
    skip: int = 0,
    between: Callable[[], None] = lambda: None,
) -> Iterator[Reading | Failure]:
    """Converting wikitext is the slow part, so going over a dump again spares it where it can.

    The first `skip` articles come with no text, and a revision that the collection holds already
    comes with its stored text. `between` is called every few hundred articles.
    """
    articles = read_articles(file)
    count = 0
    while True:
        group, failure = _next_group(name, articles)
        known = _stored(collection_id, group) if count + len(group) > skip else {}
        for article in group:
            count += 1
            text = "" if count <= skip else known.get(article.name) or article.text()
            yield Reading(article.name, text, article.metadata())
        if failure or not count:
            yield failure or Failure(name, "empty", "The dump holds no articles.")
        if len(group) < ARTICLES_AT_ONCE:
            return
        between()


def _next_group(name: str, articles: Iterator[Article]) -> tuple[list[Article], Failure | None]:
    """A dump that was cut off still gives the articles before the cut."""
    group: list[Article] = []
    try:
        group.extend(islice(articles, ARTICLES_AT_ONCE))
    except MilaanError as error:
        return group, Failure(name, error.code, error.message)
    return group, None


def _stored(collection_id: int, articles: list[Article]) -> dict[str, str]:
    revisions = {article.name: article.revision for article in articles}
    query = select(Document.name, Document.details, Content.text).join(Content)
    query = query.where(Document.collection_id == collection_id, Document.name.in_(revisions))
    with transaction() as session:
        rows = session.execute(query).all()
    return {
        name: text for name, details, text in rows if details.get("revision") == revisions[name]
    }
