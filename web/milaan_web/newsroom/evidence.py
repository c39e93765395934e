"""Two related stories, marked for a page or worded for a PDF."""

from typing import Any

from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError
from milaan_engine.report.marking import Piece, mark_up
from milaan_engine.results import Span
from milaan_engine.stories.kinds import Relation
from milaan_engine.stories.times import IST
from milaan_engine.text.stems import stem
from milaan_engine.text.stop_words import is_stop_word
from milaan_engine.text.words import split_words
from milaan_store.base import now
from milaan_store.newsroom import browsing
from milaan_store.newsroom.boilerplate import boilerplate_spans
from milaan_store.newsroom.desk import delay_between
from milaan_store.newsroom.models import EDITED, SUMMARY_ONLY, Story
from milaan_web.language import current_language
from milaan_web.newsroom import wording
from milaan_web.translations import gettext


def related(session: Session, story: Story, source_id: int | None) -> tuple[Story, Relation]:
    source, relation = browsing.beside(session, story, source_id)
    if source is None or relation is None or source_id not in (None, source.id):
        raise MilaanError("These stories were not found to share their text.", "conflict")
    return source, relation


def marked(session: Session, story: Story, relation: Relation | None) -> list[Piece[str]]:
    """The story is the relation's later one."""
    spans = {"boilerplate": boilerplate_spans(session, story.id)}
    if relation:
        spans["shared"] = relation.later_spans
        spans["changed"] = [word for fact in relation.changed for word in fact.later_words]
    marks = [(start, end, mark) for mark in spans for start, end in spans[mark]]
    return mark_up(story.document.content.text, marks)


def printout(session: Session, source: Story, story: Story, relation: Relation) -> dict[str, Any]:
    """Every word of the PDF. The worker only lays them out."""
    if story.rank < source.rank:
        source, story, relation = story, source, relation.turned()
    texts = source.document.content.text, story.document.content.text
    return {
        "language": current_language(),
        "title": gettext("Two stories that share their text"),
        "subtitle": f"{gettext('Milaan')} · {wording.zoned(now().astimezone(IST))}",
        "findings": _findings(source, story, relation),
        "stories": [_told(session, source, relation.turned()), _told(session, story, relation)],
        "aligned": [_pair(texts, spans, relation) for spans in relation.aligned],
        "legend": [["shared", gettext("In both stories")]]
        + [["changed", gettext("Differs, where a fact changed")]] * bool(relation.changed),
        "headings": {"aligned": gettext("Aligned passages")},
        "disclaimer": gettext(
            "Times are as the outlets gave them. Shared text is evidence, not proof of who copied."
        ),
    }


def _findings(source: Story, story: Story, relation: Relation) -> list[str]:
    shares = {
        "later": round(100 * relation.later.share),
        "first": round(100 * relation.earlier.share),
    }
    order, delay = str(wording.TERMS["unordered"]), delay_between(source, story)
    if story.is_after(source):
        order = gettext("The second came out after the first")
        order += f": {wording.delay(delay)}" if delay else ""
    return [
        str(wording.KINDS[relation.kind]),
        gettext(
            "%(later)s%% of the second is in the first, and %(first)s%% of the first in the second",
            **shares,
        ),
        order,
        str(wording.TERMS["credited" if relation.credited else "uncredited"]),
        *(str(wording.CHANGES[change]) for change in relation.changes),
    ]


def _told(session: Session, story: Story, relation: Relation) -> dict[str, Any]:
    document = story.document
    notes = {
        EDITED: gettext("Edited in Milaan, so it may differ from what the outlet published"),
        SUMMARY_ONLY: gettext("Only its summary was read"),
    }
    details = {
        gettext("Outlet"): story.outlet or gettext("No outlet given"),
        gettext("Author or agency"): story.author,
        gettext("Time of publication"): (
            wording.zoned(story.published) if story.published else gettext("Not given")
        ),
        gettext("Web address"): story.url,
        gettext("Reached Milaan"): wording.zoned(document.created_at.astimezone(IST)),
        gettext("Note"): ". ".join(note for key, note in notes.items() if key in document.details),
    }
    return {
        "headline": story.headline,
        "outlet": details[gettext("Outlet")],
        "details": [[label, value] for label, value in details.items() if value],
        "text": _runs(marked(session, story, relation)),
    }


def _pair(texts: tuple[str, str], spans: tuple[Span, Span], relation: Relation) -> list[Any]:
    """Each side with the words that the other has, and those of a changed fact."""
    sides = [text[slice(*span)] for text, span in zip(texts, spans, strict=True)]
    words = [[w for w in split_words(side) if not is_stop_word(w.fold)] for side in sides]
    common = {stem(word.fold) for word in words[0]} & {stem(word.fold) for word in words[1]}
    fact = next((one for one in relation.changed if tuple(one.later) == tuple(spans[1])), None)
    changed = (fact.earlier_words, fact.later_words) if fact else ([], [])
    return [
        _runs(
            mark_up(
                side,
                [(word.start, word.end, "shared") for word in own if stem(word.fold) in common]
                + [(start - span[0], end - span[0], "changed") for start, end in differing],
            )
        )
        for side, own, span, differing in zip(sides, words, spans, changed, strict=True)
    ]


def _runs(pieces: list[Piece[str]]) -> list[list[str]]:
    return [[piece.text, piece.mark or "plain"] for piece in pieces]
