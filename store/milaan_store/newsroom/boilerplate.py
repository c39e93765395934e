"""What is known of each outlet's boilerplate."""

from collections import defaultdict
from collections.abc import Collection as Some

from sqlalchemy import and_, select
from sqlalchemy.orm import Session

from milaan_engine.report import measure
from milaan_engine.results import LONE_SENTENCE, Span
from milaan_engine.text.stop_words import is_stop_word
from milaan_engine.text.words import split_words
from milaan_store.checks.models import Check
from milaan_store.checks.reuse import record_reuse
from milaan_store.db import chunks
from milaan_store.newsroom.models import IN_TIME, Boilerplate, Story, StorySentence
from milaan_store.reports.reviews import apply_choices

BOILERPLATE = "boilerplate"
_LEAST_OWN_WORDS = 4

_IS_BOILERPLATE = and_(
    Boilerplate.collection_id == Story.collection_id,
    Boilerplate.outlet == Story.outlet,
    Boilerplate.print == StorySentence.print,
)


def holders(
    session: Session, collection_id: int, outlet: str, prints: Some[int]
) -> dict[int, list[int]]:
    """For the sentences that are not yet boilerplate, the outlet's stories that have them."""
    # The outlet is tested row by row: starting from it would read all of its stories.
    query = (
        select(StorySentence.print, *IN_TIME, Story.collection_id, Story.outlet)
        .join(Story)
        .distinct()
        .order_by(*IN_TIME)
    )
    known = select(Boilerplate.print).filter_by(collection_id=collection_id, outlet=outlet)
    found = defaultdict(list)
    for some in chunks(prints):
        unknown = set(some) - set(session.scalars(known.where(Boilerplate.print.in_(some))))
        for row in session.execute(query.where(StorySentence.print.in_(unknown))):
            if (row.collection_id, row.outlet) == (collection_id, outlet):
                found[row.print].append(row.id)
    return found


def boilerplate_spans(session: Session, story_id: int) -> list[Span]:
    """A story that is nothing else has none."""
    sentences = session.execute(
        select(StorySentence.start, StorySentence.end, Boilerplate.print)
        .join_from(StorySentence, Story)
        .outerjoin(Boilerplate, _IS_BOILERPLATE)
        .where(Story.id == story_id)
        .order_by(StorySentence.start)
    ).all()
    spans = [Span(start, end) for start, end, known in sentences if known is not None]
    return spans if len(spans) < len(sentences) else []


def exclude_boilerplate(session: Session, story_id: int, check: Check) -> None:
    """Excludes the matches of a story's finished check that are little more than boilerplate."""
    spans, content = boilerplate_spans(session, story_id), check.content
    if not spans or content is None:
        return
    own = [
        word.start
        for word in split_words(content.text)
        if not is_stop_word(word.fold) and not any(a <= word.start < b for a, b in spans)
    ]
    for match in check.matches:
        touches = any(a < match.end and match.start < b for a, b in spans)
        may_count = touches and match.excluded in (None, LONE_SENTENCE)
        if may_count and sum(match.start <= at < match.end for at in own) < _LEAST_OWN_WORDS:
            match.excluded = BOILERPLATE
    result = measure(content.text, check.matches, unchecked=content.unchecked)
    check.similarity = result.similarity
    for kind, share in result.shares.items():
        setattr(check, kind, share)
    record_reuse(session, check, result)
    apply_choices(session, check)
