"""Questions that a report answers. None of them changes it."""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from flask_babel import gettext, lazy_gettext

from milaan_store.reports.building import Report
from milaan_store.reports.choices import MAX_MIN_WORDS, UGC_CHOICES, match_key
from milaan_store.reports.evidence import evidence_for
from milaan_web.chat.choosing import class_of
from milaan_web.chat.pointing import (
    listed_sources,
    passages_meant,
    source_in_hand,
    source_of,
    sources_meant,
)
from milaan_web.chat.registry import Asked, Request, all_requests, always
from milaan_web.chat.understanding.naming import numbers_in, places_in
from milaan_web.context import db
from milaan_web.reports.wording import source_name

PASSAGES_EXPLAINED = 3


def _longest(report: Report, numbers: list[int] | None = None) -> list[int]:
    passages = dict(enumerate(report.result.passages, 1))
    return sorted(passages if numbers is None else numbers, key=lambda n: -passages[n].words)


def _uncited(report: Report) -> list[int]:
    groups = enumerate(report.grouping.groups, 1)
    return [number for number, group in groups if group in ("neither", "quoted")]


def _passages(asked: Asked) -> tuple[list[int], bool]:
    """Those to show, and whether the message chose them."""
    report = asked.report()
    if asked.turn.request == "worst":
        return _longest(report)[:1], False
    if asked.turn.request == "uncited":
        return _longest(report, _uncited(report)), False
    if (numbered := passages_meant(asked, report)) is not None:
        return numbered, True
    keys = {key for fit in sources_meant(asked, report, listed_sources(report)) for key in fit}
    longest = _longest(report)
    return [number for number in longest if source_of(report, number) in keys] or longest, False


def _note_passages(asked: Asked) -> None:
    """So that "that source" and "that passage" mean what this answer shows."""
    report, shown = asked.report(), _passages(asked)[0][:PASSAGES_EXPLAINED]
    matches = [report.matches[report.result.passages[number - 1].match] for number in shown]
    sources = list(dict.fromkeys(match.source for match in matches))
    asked.note(spoke_of=sources, spoke_of_matches=[match_key(match) for match in matches])


def _show_passages(asked: Asked) -> dict[str, Any]:
    report, (numbers, named) = asked.report(), _passages(asked)
    evidence = evidence_for(db(), report, sorted(numbers[:PASSAGES_EXPLAINED]))
    return {"report": report, "evidence": evidence, "named": named, "count": len(numbers)}


def _note_sources(asked: Asked) -> None:
    report = asked.report()
    keys = [key for fit in sources_meant(asked, report, listed_sources(report)) for key in fit]
    keys += [source_of(report, number) for number in passages_meant(asked, report) or ()]
    asked.note(spoke_of=keys or listed_sources(report), singled_out=bool(keys))


class Supposition(NamedTuple):
    """A change, the similarity that it would give, and the button that makes it."""

    label: str
    similarity: float
    request: str
    choices: dict[str, int]


def _suppose(asked: Asked) -> dict[str, Any]:
    report = asked.report()
    now, found = report.choices, []

    def add(name: str, changes: Any, label: str = "", **choices: int) -> None:
        similarity = replace(report, choices=replace(now, **changes)).result.similarity
        label = label or str(all_requests()[name].label)
        found.append(Supposition(label, similarity, name, choices))

    listed = listed_sources(report)
    keys = [key for fit in sources_meant(asked, report, listed) for key in fit]
    numbers = passages_meant(asked, report) or []

    def add_source(key: int) -> None:
        label = gettext("Exclude %(name)s", name=source_name(report, key))
        add("exclude-source", {"sources": [*now.sources, key]}, label, source=key)

    # What the message speaks of comes first.
    for key in keys[:3]:
        add_source(key)
    for number in numbers[:3]:
        match = report.matches[report.result.passages[number - 1].match]
        label = gettext("Exclude passage %(number)s", number=number)
        add("exclude-passage", {"matches": [*now.matches, match_key(match)]}, label, number=number)
    is_numbering = places_in(asked.words, "source", "passage", "document")
    for words in [] if is_numbering else numbers_in(asked.words)[:1]:
        if words <= MAX_MIN_WORDS:
            label = gettext("Ignore matches under %(n)s words", n=words)
            add("min-words", {"min_words": words}, label, number=words)
    for name, regions in (("quotations", QUOTATIONS), ("references", REFERENCES)):
        is_on = getattr(now, name)
        add(f"{'count' if is_on else 'ignore'}-{name}", dict.fromkeys(regions, not is_on))
    verb = "ignore" if now.lone_sentences else "count"
    add(f"{verb}-lone-sentences", {"lone_sentences": not now.lone_sentences})
    if report.is_academic:
        add("ugc", UGC_CHOICES)
    if listed and not keys:
        add_source(source_in_hand(asked, listed) or listed[0])
    return {"report": report, "suppositions": found}


def has_matches(asked: Asked) -> bool:
    return bool(asked.done[0].similarity)


QUOTATIONS = ("quotations", "cited_quotations")
REFERENCES = ("references", "acknowledgements")
_passage_question = partial(
    Request,
    template="chat/answers/why.html",
    points_at="passage",
    act=_note_passages,
    show=_show_passages,
)

REQUESTS = [
    Request("report", lazy_gettext("Show the result"), "chat/answers/result.html"),
    Request(
        "is-copied",
        lazy_gettext("Is it copied?"),
        "chat/answers/is_copied.html",
        kind_of="report",
        act=lambda asked: asked.note(spoke_of=listed_sources(asked.report())[:1]),
        order=5,
        in_help=True,
    ),
    Request(
        "counted", lazy_gettext("What is counted?"), "chat/answers/counted.html", kind_of="report"
    ),
    Request(
        "what-if",
        lazy_gettext("What would change the score?"),
        "chat/answers/what_if.html",
        kind_of="report",
        show=_suppose,
    ),
    Request(
        "chapters",
        lazy_gettext("Show the chapters"),
        "chat/answers/chapters.html",
        kind_of="report",
    ),
    Request(
        "ugc-level", lazy_gettext("Which UGC level?"), "chat/answers/ugc_level.html", kind_of="ugc"
    ),
    _passage_question(
        "why", lazy_gettext("Why was this flagged?"), offered=has_matches, order=10, in_help=True
    ),
    _passage_question("worst", lazy_gettext("Which part is worst?"), kind_of="why"),
    _passage_question("uncited", lazy_gettext("What is not cited?"), kind_of="why"),
    Request(
        "sources",
        lazy_gettext("Show the sources"),
        "chat/answers/sources.html",
        points_at="source",
        act=_note_sources,
        offered=has_matches,
        order=20,
        in_help=True,
    ),
    Request(
        "download",
        lazy_gettext("Download the report"),
        "chat/answers/download.html",
        show=lambda asked: {"assignment": class_of(asked)},
        offered=always,
        order=80,
        in_help=True,
    ),
]
