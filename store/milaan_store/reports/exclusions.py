"""The record of what a reviewer has left out of a report."""

from dataclasses import dataclass, replace
from datetime import datetime

from milaan_engine.report import measure
from milaan_store.reports.building import Report
from milaan_store.reports.choices import match_key

OWN_WORK = "The writer's own publication"
A_RULE = "A rule for the whole text"


@dataclass(frozen=True, slots=True)
class Exclusion:
    """`by` and `at` are None through a share link, and for one that release 0.1.0 stored."""

    key: str
    # A region's name, "min_words", "source" or "match".
    what: str
    source: int | None = None
    # Of a match.
    start: int | None = None
    end: int | None = None
    # The words that it matches, whether or not another source has them too.
    words: int | None = None
    by: str | None = None
    at: datetime | None = None
    reason: str = ""
    is_own_work: bool = False

    @property
    def standing_reason(self) -> str:
        """What needs no saying."""
        return OWN_WORK if self.is_own_work else A_RULE if self.source is None else ""

    @property
    def lacks_reason(self) -> bool:
        return not (self.reason or self.standing_reason)


def exclusions_of(report: Report) -> list[Exclusion]:
    """Without those of sources and matches that a later search no longer found."""
    entries = (report.review and report.review.record) or {}
    matches = {match_key(match): match for match in report.matches if report.choices.matches}
    found = []
    for key in report.choices.entry_keys():
        what, _, which = key.partition(":")
        entry = entries.get(key, {})
        at = datetime.fromisoformat(entry["at"]) if entry else None
        one = Exclusion(key, what, **entry | {"at": at})
        if what == "source":
            spans = [(m.start, m.end) for m in report.matches if m.source == int(which)]
            one = replace(one, source=int(which), words=int(report.layout.mask(spans).sum()))
        elif what == "match" and (match := matches.get(which)):
            words = report.words_in(match.start, match.end)
            one = replace(one, source=match.source, start=match.start, end=match.end, words=words)
        if one.words or what not in ("source", "match"):
            found.append(one)
    return found


def similarity_before(report: Report) -> float:
    """With nothing left out by the reviewer."""
    return measure(report.layout, report.matches, unchecked=report.unchecked).similarity
