"""Questions about a report, and changes to its exclusions."""

from dataclasses import asdict
from functools import partial
from typing import Any

from flask_babel import lazy_gettext

from milaan_store.checks.operations import get_check
from milaan_store.reports.choices import UGC_CHOICES, Choices
from milaan_store.reports.evidence import evidence_for
from milaan_store.reports.reviews import choose
from milaan_web.chat.registry import Asked, Request, always, register
from milaan_web.chat.vocabulary import folds, vocabulary
from milaan_web.context import db, me

PASSAGES_EXPLAINED = 3


def _why(asked: Asked) -> dict[str, Any]:
    """The passage that the message numbers, or else the longest ones."""
    report = asked.report()
    passages = dict(enumerate(report.result.passages, 1))
    words = folds(asked.turn.said or "")
    numbered = any("part" in (vocabulary().ideas(word) or ()) for word in words)
    named = [number for number in passages if numbered and str(number) in words]
    longest = sorted(passages, key=lambda number: -passages[number].words)
    evidence = evidence_for(db(), report, sorted((named or longest)[:PASSAGES_EXPLAINED]))
    return {"report": report, "evidence": evidence, "named": bool(named)}


def _choose(changes: dict[str, Any], asked: Asked) -> None:
    first = asked.done[0]
    before = first.similarity
    for check in asked.done:
        choose(db(), get_check(db(), me(), check.id, to_change=True), **changes)
    asked.note(before=before, after=first.similarity)


def _has_matches(asked: Asked) -> bool:
    return bool(asked.done[0].similarity)


register(
    Request(
        "why",
        lazy_gettext("Why was this flagged?"),
        "chat/answers/why.html",
        show=_why,
        offered=_has_matches,
        order=10,
    )
)
register(
    Request(
        "sources",
        lazy_gettext("Show the sources"),
        "chat/answers/sources.html",
        offered=_has_matches,
        order=20,
    )
)
register(
    Request(
        "download",
        lazy_gettext("Download the report"),
        "chat/answers/download.html",
        offered=always,
        order=80,
    )
)

EXCLUSIONS = "chat/answers/exclusions.html"
_REFERENCES = ("references", "acknowledgements")

register(
    Request(
        "ignore-quotations",
        lazy_gettext("Ignore quotations"),
        EXCLUSIONS,
        act=partial(_choose, {"quotations": True}),
        offered=lambda asked: _has_matches(asked) and not asked.report().choices.quotations,
        order=30,
    )
)
register(
    Request(
        "count-quotations",
        lazy_gettext("Count quotations"),
        EXCLUSIONS,
        act=partial(_choose, {"quotations": False}),
        offered=lambda asked: asked.report().choices.quotations,
        order=31,
        in_help=False,
    )
)
for name, label, changes in (
    ("ignore-references", lazy_gettext("Ignore references"), dict.fromkeys(_REFERENCES, True)),
    ("count-references", lazy_gettext("Count references"), dict.fromkeys(_REFERENCES, False)),
    ("ugc", lazy_gettext("Use the UGC preset"), UGC_CHOICES),
    ("reset", lazy_gettext("Count everything again"), asdict(Choices())),
):
    in_help = name != "count-references"
    register(
        Request(name, label, EXCLUSIONS, act=partial(_choose, changes), order=32, in_help=in_help)
    )
