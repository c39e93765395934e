"""Changes to what a report counts. Each keeps what it replaced, and so can be undone alone."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

from flask_babel import lazy_gettext

from milaan_engine.report.authors import is_among
from milaan_store.checks.models import Check
from milaan_store.checks.operations import get_check
from milaan_store.reports.choices import UGC_CHOICES, Choices, match_key
from milaan_store.reports.exclusions import exclusions_of
from milaan_store.reports.models import Review
from milaan_store.reports.reviews import choose, give_reason, restore_entries
from milaan_web.chat.pointing import (
    excluded_sources_meant,
    listed_sources,
    passages_meant,
    source_in_hand,
    sources_meant,
)
from milaan_web.chat.registry import Asked, Request
from milaan_web.chat.requests.asking import QUOTATIONS, REFERENCES, has_matches
from milaan_web.chat.understanding.lengths import is_about_long_matches, shortest_match
from milaan_web.chat.understanding.naming import named_in
from milaan_web.context import db, me
from milaan_web.reports.presenting import authors_of

Changes = dict[str, Any]


def _choices(check: Check) -> Changes:
    review = db().get(Review, check.id, populate_existing=True)
    return asdict(Choices(**review.choices) if review else Choices())


def _record(check: Check) -> dict[str, Any]:
    review = db().get(Review, check.id, populate_existing=True)
    return dict(review.record or {}) if review else {}


def _change(
    asked: Asked, checks: Sequence[Check], wanted: Callable[[Changes], Changes], **why: Any
) -> None:
    first, made, lifted = asked.done[0], {}, {}
    before = first.similarity
    for check in checks:
        now = _choices(get_check(db(), me(), check.id, to_change=True))
        if changes := {name: new for name, new in wanted(now).items() if new != now[name]}:
            record = _record(check)
            choose(db(), check, asked.reason, **why, **changes)
            lifted[str(check.id)] = {key: record[key] for key in record.keys() - _record(check)}
            made[str(check.id)] = {name: [now[name], new] for name, new in changes.items()}
    asked.note(before=before, after=first.similarity, changed=bool(made), made=made, lifted=lifted)


def _undo(asked: Asked) -> None:
    """What has been changed again since then stays as it is now."""
    for check in asked.checks:
        now = _choices(check)
        back: Changes = {}
        for name, (old, new) in asked.noted("made").get(str(check.id), {}).items():
            if isinstance(old, list):
                back[name] = sorted({*now[name]} - ({*new} - {*old}) | ({*old} - {*new}))
            elif now[name] == new:
                back[name] = old
            else:
                asked.note(overtaken=True)
        if back:
            choose(db(), get_check(db(), me(), check.id, to_change=True), **back)
            restore_entries(db(), check, (asked.noted("lifted") or {}).get(str(check.id), {}))


def _set(changes: Changes, asked: Asked) -> None:
    _change(asked, asked.done, lambda _: changes)


def _min_words(asked: Asked) -> None:
    number = asked.noted("number")
    if number is None:
        number = shortest_match(asked.words)
    if number is not None:
        asked.note(number=number)
        _set({"min_words": number}, asked)


def _list(name: str, keys: Sequence[Any], is_excluded: bool) -> Callable[[Changes], Changes]:
    def wanted(now: Changes) -> Changes:
        return {name: sorted({*now[name], *keys} if is_excluded else {*now[name]} - {*keys})}

    return wanted


def _source(is_excluded: bool, asked: Asked) -> None:
    report = asked.report()
    among = listed_sources(report) if is_excluded else report.choices.sources
    fits = (
        sources_meant(asked, report, among)
        if is_excluded
        else excluded_sources_meant(asked, report)
    )
    fits = fits or [[source_in_hand(asked, among) or 0]]
    if not all(len(fit) == 1 and fit[0] for fit in fits):
        asked.note(candidates=[key for fit in fits for key in fit if key] or among)
        return
    keys = [fit[0] for fit in fits]
    # A source of the corpus is the same one for all the documents in hand.
    having = [c for c in asked.done if any(match.source in keys for match in c.matches)]
    _change(asked, having or asked.done[:1], _list("sources", keys, is_excluded))
    asked.note(spoke_of=keys, numbered=[[key, among.index(key) + 1] for key in keys if is_excluded])


def _own_work(asked: Asked) -> None:
    """Asks whose, unless the message names one of the sources' authors."""
    report = asked.report()
    authors, chosen = authors_of(report), asked.noted("number")
    at = named_in(asked.words, authors) if chosen is None else chosen
    if at is not None and 0 <= at < len(authors):
        keys = [key for key, one in report.sources.items() if is_among(authors[at], one.author)]
        _change(asked, asked.done[:1], _list("sources", keys, True), is_own_work=True)
        asked.note(spoke_of=keys)


def _exclude_passage(asked: Asked) -> None:
    report, numbers = asked.report(), passages_meant(asked, asked.report())
    listed = [match_key(report.matches[passage.match]) for passage in report.result.passages]
    if numbers is None:
        spoken = asked.earlier[0].arguments.get("spoke_of_matches", ()) if asked.earlier else ()
        fitting = [n for n, key in enumerate(listed, 1) if key in spoken or len(listed) == 1]
        numbers = fitting if len(fitting) == 1 else []
    if numbers:
        _change(asked, asked.done[:1], _list("matches", [listed[n - 1] for n in numbers], True))
        asked.note(numbers=numbers)


def _restore_passage(asked: Asked) -> None:
    """An excluded passage has no number any more, so it is the one that was excluded last."""
    excluded, key = asked.report().choices.matches, str(asked.done[0].id)
    made = (turn.arguments.get("made", {}).get(key, {}).get("matches") for turn in asked.earlier)
    added = (
        [one for one in new if one not in old and one in excluded]
        for old, new in filter(None, made)
    )
    _change(asked, asked.done[:1], _list("matches", next(filter(None, added), excluded), False))


def _give_reason(asked: Asked) -> None:
    """For the source that is named, or else for what was excluded last."""
    report = asked.report()
    found = [one for one in exclusions_of(report) if one.source is not None]
    among = list(dict.fromkeys(one.source for one in found if one.source is not None))
    if fits := sources_meant(asked, report, among):
        meant = [one for one in found if [one.source] in fits]
    else:
        made = (turn.arguments.get("made", {}).get(str(report.check.id)) for turn in asked.earlier)
        lists: Changes = next(filter(None, made), {})
        new = {
            f"{what}:{key}"
            for what, name in (("source", "sources"), ("match", "matches"))
            for old, now in [lists.get(name, ([], []))]
            for key in {*now} - {*old}
        }
        meant = [one for one in found if one.key in new or len(found) == 1]
    asked.note(candidates=among, keys=[one.key for one in meant] if asked.reason else [])
    for check in asked.done:
        record = _record(check)
        for key in record.keys() & asked.noted("keys"):
            give_reason(db(), get_check(db(), me(), check.id, to_change=True), key, asked.reason)
            asked.changed(before=[*(asked.noted("before") or ()), [check.id, key, record[key]]])


def _take_reason_back(asked: Asked) -> None:
    for check in asked.checks:
        entries = {key: entry for id_, key, entry in asked.noted("before") if id_ == check.id}
        restore_entries(db(), get_check(db(), me(), check.id, to_change=True), entries)


_request = partial(
    Request, template="chat/answers/exclusions.html", changes=True, undo=_undo, order=32
)
_pointing = partial(_request, kind_of="exclude-source")

REQUESTS = [
    _request(
        "ignore-quotations",
        lazy_gettext("Ignore quotations"),
        act=partial(_set, {"quotations": True}),
        offered=lambda asked: has_matches(asked) and not asked.report().choices.quotations,
        order=30,
        in_help=True,
    ),
    _request(
        "count-quotations",
        lazy_gettext("Count quotations"),
        act=partial(_set, dict.fromkeys(QUOTATIONS, False)),
        offered=lambda asked: any(getattr(asked.report().choices, name) for name in QUOTATIONS),
        order=31,
    ),
    _request(
        "ignore-references",
        lazy_gettext("Ignore references"),
        act=partial(_set, dict.fromkeys(REFERENCES, True)),
        in_help=True,
    ),
    _request(
        "count-references",
        lazy_gettext("Count references"),
        act=partial(_set, dict.fromkeys(REFERENCES, False)),
    ),
    _request(
        "count-lone-sentences",
        lazy_gettext("Count lone sentences"),
        act=partial(_set, {"lone_sentences": True}),
        explanation=lazy_gettext(
            "A lone sentence is a match that an honest writer could well have written."
        ),
    ),
    _request(
        "ignore-lone-sentences",
        lazy_gettext("Ignore lone sentences"),
        act=partial(_set, {"lone_sentences": False}),
    ),
    _request(
        "ugc",
        lazy_gettext("Use the UGC preset"),
        act=partial(_set, UGC_CHOICES),
        in_help=True,
        explanation=lazy_gettext(
            "The UGC preset leaves out cited quotations, references, contents, preface, "
            "acknowledgements, equations and matches of up to 14 words."
        ),
    ),
    _request(
        "reset",
        lazy_gettext("Count everything again"),
        act=partial(_set, asdict(Choices())),
        in_help=True,
    ),
    _request(
        "min-words",
        lazy_gettext("Ignore short matches"),
        act=_min_words,
        show=lambda asked: {"is_about_long": is_about_long_matches(asked.words)},
        in_help=True,
    ),
    _request(
        "count-short-matches",
        lazy_gettext("Count short matches"),
        kind_of="min-words",
        act=partial(_set, {"min_words": 0}),
    ),
    _request(
        "exclude-source",
        lazy_gettext("Exclude a source"),
        points_at="source",
        takes_reason=True,
        act=partial(_source, True),
        in_help=True,
    ),
    _pointing(
        "exclude-own-work",
        lazy_gettext("Exclude own publications"),
        takes_reason=True,
        act=_own_work,
    ),
    _pointing(
        "exclusion-reason",
        lazy_gettext("Give an exclusion its reason"),
        template="chat/answers/reason.html",
        points_at="source",
        takes_reason=True,
        act=_give_reason,
        undo=_take_reason_back,
    ),
    _pointing(
        "restore-source",
        lazy_gettext("Restore a source"),
        points_at="source",
        act=partial(_source, False),
    ),
    _pointing(
        "exclude-passage",
        lazy_gettext("Exclude a passage"),
        points_at="passage",
        takes_reason=True,
        act=_exclude_passage,
    ),
    _pointing(
        "restore-passage",
        lazy_gettext("Restore a passage"),
        points_at="passage",
        act=_restore_passage,
    ),
    _request(
        "ignore-cited-quotations",
        lazy_gettext("Ignore cited quotations"),
        kind_of="ignore-quotations",
        act=partial(_set, {"cited_quotations": True, "quotations": False}),
    ),
    *(
        _request(name, label, act=partial(_set, changes))
        for name, label, changes in (
            (
                "ignore-front-matter",
                lazy_gettext("Ignore contents and preface"),
                {"front_matter": True},
            ),
            (
                "count-front-matter",
                lazy_gettext("Count contents and preface"),
                {"front_matter": False},
            ),
            ("ignore-equations", lazy_gettext("Ignore equations"), {"equations": True}),
            ("count-equations", lazy_gettext("Count equations"), {"equations": False}),
        )
    ),
]
