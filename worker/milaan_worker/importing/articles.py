"""A MediaWiki dump as documents."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import IO

from sqlalchemy import select

from milaan_engine.errors import MilaanError
from milaan_engine.reading import Failure, Reading, isolation
from milaan_store.corpus.models import Content, Document
from milaan_store.db import transaction
from milaan_worker.importing.dump import Article, read_articles, texts_of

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
        done = max(0, skip - count)
        yield from (Reading(article.name, "") for article in group[:done])
        if rest := group[done:]:
            yield from _converted(rest, _stored(collection_id, rest))
        count += len(group)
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


def _converted(articles: list[Article], known: dict[str, str]) -> Iterator[Reading | Failure]:
    """In the readers' child process, since a few kilobytes of broken markup can hang the parser."""
    new = {n: article for n, article in enumerate(articles) if article.name not in known}
    texts = isolation.map_pages(texts_of, list(new), new)
    for number, article in enumerate(articles):
        if text := known.get(article.name) or texts.get(number):
            yield Reading(article.name, text, article.metadata(), origin=article.name)
        else:
            yield Failure(article.name, "timeout", "Its markup is too tangled to read.")


def _stored(collection_id: int, articles: list[Article]) -> dict[str, str]:
    revisions = {article.name: article.revision for article in articles}
    query = select(Document.name, Document.details, Content.text).join(Content)
    query = query.where(Document.collection_id == collection_id, Document.name.in_(revisions))
    with transaction() as session:
        rows = session.execute(query).all()
    return {
        name: text for name, details, text in rows if details.get("revision") == revisions[name]
    }
