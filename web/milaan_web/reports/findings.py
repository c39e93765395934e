"""What a report says of chapters, long runs and the reviewer's exclusions."""

from textwrap import shorten
from typing import Any, NamedTuple

from milaan_engine.report.chapter_figures import ChapterFigures, LongRun
from milaan_store.classes.restarts import perhaps_own_sources
from milaan_store.reports.building import Report
from milaan_store.reports.choices import Choices
from milaan_store.reports.exclusions import (
    A_RULE,
    OWN_WORK,
    Exclusion,
    exclusions_of,
    similarity_before,
)
from milaan_web.reports import wording
from milaan_web.translations import format_datetime, gettext, lazy_gettext

# In a shorter text, the similarity and the passages say it all.
LONG_TEXT_WORDS = 1000
ALARMING_RUN_WORDS = 100
# The UGC's rules set no limit to a cited quotation, so a person must judge a longer one.
ALARMING_QUOTATION_WORDS = 500
# One press gives these. They are stored in English, and shown in each viewer's language.
USUAL_REASONS = {
    "Properly cited": lazy_gettext("Properly cited"),
    OWN_WORK: lazy_gettext("The writer's own publication"),
    "A set text, a law or a standard wording": lazy_gettext(
        "A set text, a law or a standard wording"
    ),
    "Common knowledge": lazy_gettext("Common knowledge"),
    "Used with permission": lazy_gettext("Used with permission"),
    "The source took it from this writer": lazy_gettext("The source took it from this writer"),
    "Not a true match": lazy_gettext("Not a true match"),
}
_STORED_REASONS = USUAL_REASONS | {A_RULE: lazy_gettext("A rule for the whole text")}


class Line(NamedTuple):
    what: str
    why: str
    who: str


def chapter_title(title: str | None) -> str:
    return title or gettext("Opening pages")


def chapter_row(chapter: ChapterFigures) -> list[str]:
    """Its title, its similarity, and its figure and level under the UGC's exclusions."""
    own, ugc = chapter.similarity, chapter.ugc_similarity
    level = gettext("level %(level)s", level=chapter.ugc_level)
    return [
        chapter_title(chapter.title),
        "–" if own is None else wording.percent(own),
        "–" if ugc is None else f"{wording.ugc_share(ugc)} · {level}",
    ]


def long_runs(report: Report) -> list[LongRun]:
    is_long = report.result.words >= LONG_TEXT_WORDS or report.layout.chapters
    return report.longest_runs if is_long else []


def run_line(report: Report, run: LongRun) -> str:
    """What follows its length."""
    parts = [wording.source_name(report, run.source), str(wording.GROUPS[run.group])]
    if run.chapter is not None:
        parts.append(chapter_title(run.chapter))
    if run.page:
        parts.append(gettext("page %(page)s", page=run.page))
    return " · ".join(parts)


def alarms(report: Report) -> list[wording.Caution]:
    """What a small total would hide."""
    found = []
    above = [c for c in report.chapters if (c.ugc_level or 0) > (report.ugc_level or 0)]
    if above:
        above.sort(key=lambda chapter: -(chapter.ugc_similarity or 0))
        named = "; ".join(f"{title} ({ugc})" for title, _, ugc in map(chapter_row, above[:3]))
        found.append(wording.Caution(gettext("Above the level of the whole"), named))
    runs = [run for run in long_runs(report) if run.words >= ALARMING_RUN_WORDS]
    if run := next((run for run in runs if run.group != "quoted_and_cited"), None):
        title = gettext("%(words)s copied in a row", words=wording.words(run.words))
        found.append(wording.Caution(title, run_line(report, run)))
    run = next((run for run in runs if run.group == "quoted_and_cited"), None)
    if run and run.words >= ALARMING_QUOTATION_WORDS:
        title = gettext("%(words)s quoted in a row", words=wording.words(run.words))
        found.append(wording.Caution(title, run_line(report, run)))
    return found


def own_drafts(report: Report) -> list[wording.Caution]:
    if not (names := perhaps_own_sources(report)):
        return []
    detail = gettext(
        "Handed in under the same name through another link: %(names)s. "
        "It counts here as a classmate's.",
        names=", ".join(names),
    )
    return [wording.Caution(gettext("Perhaps the student's own draft"), detail)]


def cautions(report: Report) -> list[wording.Caution]:
    return own_drafts(report) + alarms(report) + wording.cautions(report)


def missing_reasons(report: Report) -> list[wording.Caution]:
    lacking = [] if report.is_shared else [o for o in exclusions_of(report) if o.lacks_reason]
    named = "; ".join(excluded(report, one) for one in lacking[:3])
    return [wording.Caution(gettext("Left out with no reason given"), named)] if named else []


def exclusion_line(report: Report, one: Exclusion) -> Line:
    who = f"{one.by}, {format_datetime(one.at, 'd MMM y, HH:mm')} UTC" if one.at else ""
    return Line(excluded(report, one), why_excluded(one), who)


def exclusion_lines(report: Report) -> list[Line]:
    return [exclusion_line(report, one) for one in exclusions_of(report)]


def excluded(report: Report, one: Exclusion) -> str:
    if one.what == "min_words":
        return gettext("Matches under %(n)s words", n=report.choices.min_words)
    if one.source is None:
        return wording.reason(one.what)
    source = report.sources.get(one.source)
    parts = [wording.source_name(report, one.source)]
    if source and source.author and not (report.is_shared or source.check_id):
        parts.append(source.author)
    if one.start is not None:
        opening = report.content.text[one.start : one.end][:200]
        parts.insert(0, f"“{shorten(opening, 70, placeholder='…')}”")
    return " · ".join([*parts, wording.words(one.words or 0)])


def why_excluded(one: Exclusion) -> str:
    said = [one.standing_reason if one.is_own_work or not one.reason else "", one.reason]
    return ". ".join(map(reason_words, filter(None, said))) or gettext("No reason given")


def unexplained(report: Report, changes: dict[str, list[Any]]) -> list[str]:
    """The keys of what a change left out, and still has no reason. Each value is [old, new]."""
    old, new = (Choices(**{name: pair[at] for name, pair in changes.items()}) for at in (0, 1))
    added = set(new.entry_keys()) - set(old.entry_keys())
    return [one.key for one in exclusions_of(report) if one.lacks_reason and one.key in added]


def reason_words(reason: str) -> str:
    return str(_STORED_REASONS.get(reason, reason))


def before_exclusions(report: Report) -> str:
    return gettext(
        "With nothing excluded, the similarity is %(share)s.",
        share=wording.percent(similarity_before(report)),
    )
