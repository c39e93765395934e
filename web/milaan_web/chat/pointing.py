"""Which source or passage of a report a request points at."""

from collections.abc import Sequence

from milaan_store.reports.building import Report
from milaan_web.chat.registry import Asked, all_requests
from milaan_web.chat.subjects import one_is_a_document
from milaan_web.chat.understanding.naming import Kind, mentions, places_in, unusual_words
from milaan_web.reports.wording import source_name, source_origin


def listed_sources(report: Report) -> list[int]:
    """In the order in which the answers show them."""
    return [share.source for share in report.result.sources if share.words]


def _positions(asked: Asked, kind: Kind, count: int) -> list[int | None]:
    request = all_requests()[asked.turn.request]
    is_ours = request.points_at == kind and not one_is_a_document(asked, request)
    places = places_in(asked.words, kind, *(("one",) if is_ours else ()))
    return [place.among(count) for place in places]


def sources_meant(asked: Asked, report: Report, among: Sequence[int]) -> list[list[int]]:
    """For each source that the message or its button refers to, the keys that fit it."""
    if (chosen := asked.noted("source")) is not None:
        return [[key for key in among if key == chosen]]
    if positions := _positions(asked, "source", len(among)):
        return [[] if at is None else [among[at]] for at in positions]
    for named in (source_name, source_origin):
        if fits := mentions(asked.words, [named(report, key) for key in among]):
            return [[among[at] for at in fit] for fit in fits]
    return []


def excluded_sources_meant(asked: Asked, report: Report) -> list[list[int]]:
    """An excluded source is in no list, so its number is the one that it was excluded under."""
    among = report.choices.sources
    places = places_in(asked.words, "source")
    if not places or asked.noted("source") is not None:
        return sources_meant(asked, report, among)
    turns = [
        turn for turn in asked.earlier if str(report.check.id) in turn.arguments.get("made", ())
    ]
    had = [pair for turn in turns for pair in turn.arguments.get("numbered", ())]
    fits = [{key for key, n in had if n == place.number and key in among} for place in places]
    return [sorted(fit) or list(among) for fit in fits]


def source_in_hand(asked: Asked, among: Sequence[int]) -> int | None:
    """For "that source": the last one that an answer singled out, unless another seems named."""
    if unusual_words(asked.words):
        return None
    spoken: list[int] = next(
        (t.arguments["spoke_of"] for t in asked.earlier if "spoke_of" in t.arguments), []
    )
    fitting = [key for key in spoken if key in among] or among
    return fitting[0] if len(fitting) == 1 else None


def passages_meant(asked: Asked, report: Report) -> list[int] | None:
    """Numbered from 1. None if the message numbers none; empty if the report lacks them."""
    count = len(report.result.passages)
    if (chosen := asked.noted("number")) is not None:
        return [chosen] if 0 < chosen <= count else []
    positions = _positions(asked, "passage", count)
    return [at + 1 for at in positions if at is not None] if positions else None


def source_of(report: Report, number: int) -> int:
    return report.matches[report.result.passages[number - 1].match].source
