"""What a report says, in the viewer's language. The page, the chat and the exports share it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar

from milaan_engine.errors import MilaanError
from milaan_engine.report import percent as whole_percent
from milaan_engine.report import percents, ugc_percent
from milaan_engine.results import LONE_SENTENCE
from milaan_engine.scorers import DEFAULT
from milaan_engine.stories.times import published_time
from milaan_store.checks.models import CLASS_TEXT, NO_ANSWER, Check, StoredMatch, StoredPair
from milaan_store.corpus.pool import POOL, Pooled
from milaan_store.reports.building import Report
from milaan_store.reports.evidence import Evidence
from milaan_store.reports.sharing import web_address
from milaan_store.websearch.record import WEB_INCOMPLETE
from milaan_web.errors.explaining import translated
from milaan_web.translations import (
    format_date,
    format_decimal,
    gettext,
    lazy_gettext,
    lazy_pgettext,
    ngettext,
)

K = TypeVar("K")

GROUPS = {
    "neither": lazy_gettext("Not cited or quoted"),
    "quoted": lazy_gettext("Quoted, not cited"),
    "cited": lazy_gettext("Cited, not quoted"),
    "quoted_and_cited": lazy_gettext("Quoted and cited"),
}
KINDS = {
    "copied": lazy_pgettext("kind of match", "Copied"),
    "reworded": lazy_pgettext("kind of match", "Reworded"),
    "translated": lazy_pgettext("kind of match", "Translated"),
}
LABELS = {
    "P": lazy_gettext("same meaning"),
    "SP": lazy_gettext("partly the same meaning"),
    "NP": lazy_gettext("shared wording, different meaning"),
}
LINKS = {
    "same": lazy_gettext("same word"),
    "spelling": lazy_gettext("other spelling"),
    "inflection": lazy_gettext("other form of the word"),
    "synonym": lazy_gettext("similar word"),
    "translation": lazy_gettext("translation"),
}
CHANGES = {
    "number": lazy_gettext("a number differs"),
    "negation": lazy_gettext("one says yes, the other no"),
    "roles": lazy_gettext("who did what is swapped"),
    "name": lazy_gettext("a name differs"),
}
VERDICTS = {
    "fine": lazy_gettext("No concern"),
    "discuss": lazy_gettext("Talk to the writer"),
    "plagiarism": lazy_gettext("Plagiarism"),
}
REASONS = {
    "quotations": lazy_gettext("Quotations"),
    "cited_quotations": lazy_gettext("Cited quotations"),
    "front_matter": lazy_gettext("Contents and preface"),
    "equations": lazy_gettext("Equations"),
    "references": lazy_gettext("References"),
    "acknowledgements": lazy_gettext("Acknowledgements"),
    "short": lazy_gettext("Short matches"),
    "source": lazy_gettext("Excluded sources"),
    "match": lazy_gettext("Excluded passages"),
    "stock phrase": lazy_gettext("Stock phrases"),
    LONE_SENTENCE: lazy_gettext("Lone sentences"),
    "order unknown": lazy_gettext("Stories that are not known to be earlier"),
    "boilerplate": lazy_gettext("The outlet's boilerplate"),
    "allowed text": lazy_gettext("Allowed texts"),
    "template": lazy_gettext("The assignment's template"),
    "own work": lazy_gettext("The student's own other work"),
    "group work": lazy_gettext("The student's own group's work"),
    "unchecked": lazy_gettext("Text that could not be judged"),
}
_WARNINGS = {
    WEB_INCOMPLETE: lazy_gettext("Web search incomplete"),
    CLASS_TEXT: lazy_gettext("Most of the class has it"),
    NO_ANSWER: lazy_gettext("Only the question paper"),
    "hidden-text": lazy_gettext("Hidden or white text"),
    "invisible-characters": lazy_gettext("Invisible characters inside words"),
    "look-alike-letters": lazy_gettext("Look-alike letters from another alphabet"),
    "copying-only": lazy_gettext("Checked for copying only"),
    "foreign": lazy_gettext("Not checked: another language"),
    "legacy-font": lazy_gettext("Not checked: an old Hindi font"),
    "garbled": lazy_gettext("Not checked: letters that make no words"),
    "unread-column": lazy_gettext("Not checked: a column with the same text in most rows"),
    "unread-page": lazy_gettext("Not checked: could not be read"),
    "partly-read-page": lazy_gettext("Read only in part"),
}
# For these the title is reason enough, and it helps more to say where.
_SHOWN_BY_PLACE = ("invisible-characters", "look-alike-letters", "foreign", "copying-only")
MAX_PAGES_NAMED = 20
MAX_COLLECTIONS_NAMED = 5


@dataclass(frozen=True)
class Caution:
    title: str
    detail: str


def link_titles() -> dict[str, str]:
    """Translated once for a passage, which may have thousands of links."""
    return {kind: str(title) for kind, title in LINKS.items()}


def percent(share: float) -> str:
    return f"{whole_percent(share)}%"


def parts_of(total: float, shares: Mapping[K, float]) -> dict[K, str]:
    """As percentages that add up to the total as it is shown."""
    whole = percents(list(shares.values()), total)
    return {
        key: "<1%" if share and not shown else f"{shown}%"
        for (key, share), shown in zip(shares.items(), whole, strict=True)
    }


def source_shares(report: Report) -> dict[int, str]:
    return parts_of(report.result.similarity, {s.source: s.share for s in report.result.sources})


def ugc_share(share: float) -> str:
    return f"{ugc_percent(share):g}%"


def reason(code: str) -> str:
    return str(REASONS.get(code, code))


def documents(count: int) -> str:
    return ngettext("%(n)s document", "%(n)s documents", count, n=format_decimal(count))


def words(count: int) -> str:
    return ngettext("%(n)s word", "%(n)s words", count, n=format_decimal(count))


def title(check: Check) -> str:
    """Moodle's paths and a form's row numbers mean nothing to a teacher; the writer's name does."""
    # A class names its checks itself, and may be hiding the writers.
    details = check.content.details if check.collection_id is None and check.content else {}
    return _short_name(check.name, details.get("author"))


def _short_name(name: str, author: str | None) -> str:
    if author:
        return f"{author} · {name.rpartition('/')[2]}"
    return name.partition(".zip/")[2] or name


def pooled_name(one: Pooled) -> str:
    return gettext("In the pool: %(course)s, %(date)s", course=one.course, date=_date(one.date))


def source_name(report: Report, key: int) -> str:
    if key in report.pooled:
        return pooled_name(report.pooled[key])
    if key not in report.sources:
        return gettext("A source that is deleted or not shared with you")
    if key in report.withheld:
        return gettext("Private source %(n)s", n=report.withheld_numbers[key])
    source = report.sources[key]
    if source.check_id:
        return _short_name(source.name, source.author)
    return str(source.details.get("title") or source.name)


def source_origin(report: Report, key: int) -> str:
    """Its author, outlet, date and collection, where they may be shown."""
    source = report.sources.get(key)
    if source is None or report.is_shared:
        return ""
    if source.check_id:
        return gettext("sent with this document")
    published = _date(source.details.get("published") or source.details.get("year") or "")
    parts = (source.author, published, source.details.get("outlet"), source.collection)
    return " · ".join(str(part) for part in parts if part)


def _date(written: object) -> str:
    try:
        published = published_time({"published": written})
    except MilaanError:
        return str(written)[:40]
    day = published.date() if isinstance(published, datetime) else published
    return format_date(day, "d MMM y") if day else ""


def source_address(report: Report, key: int) -> str | None:
    is_shown = key in report.sources and key not in report.withheld
    return web_address(report.sources[key]) if is_shown else None


def count(report: Report) -> str:
    matched = gettext(
        "%(matched)s of %(counted)s counted words match a source.",
        matched=format_decimal(report.result.matched_words),
        counted=format_decimal(report.result.counted_words),
    )
    if report.choices.lone_sentences and report.has_lone_sentences:
        return f"{matched} {gettext('Lone sentences are counted, but not for the UGC level.')}"
    return matched


def lone_title() -> str:
    return gettext("Lone sentence, not counted")


def lone_sentences(report: Report) -> str:
    number = len(report.result.lone_sentences)
    return ngettext(
        "%(num)s lone sentence is not counted", "%(num)s lone sentences are not counted", number
    )


def searched(report: Report) -> str:
    line = _searched(report)
    if count := report.content.searched.get(POOL):
        return f"{line} {gettext('Of these, in the pool: %(n)s.', n=format_decimal(count))}"
    return line


def _searched(report: Report) -> str:
    """Shown wherever the similarity is."""
    total = documents(report.documents_searched)
    if report.check.group and not any(report.content.searched.values()):
        return gettext("Searched no collection, only %(documents)s sent with it.", documents=total)
    if not report.searched:
        return gettext("Searched %(documents)s.", documents=total)
    largest = sorted(report.searched, key=lambda searched: -searched[1])[:MAX_COLLECTIONS_NAMED]
    places = [f"{name} ({format_decimal(size)})" for name, size in largest]
    if others := report.documents_searched - sum(size for _, size in largest):
        places.append(gettext("others (%(n)s)", n=format_decimal(others)))
    return gettext("Searched %(documents)s: %(places)s.", documents=total, places=", ".join(places))


def ugc_level(report: Report) -> str:
    """Empty for a news story."""
    return gettext("UGC level %(level)s", level=report.ugc_level) if report.is_academic else ""


def ugc_basis(report: Report) -> str:
    return gettext(
        "%(share)s without cited quotations, references, contents, preface, acknowledgements, "
        "equations and matches of up to 14 words.",
        share=ugc_share(report.ugc.similarity),
    )


def left_out(report: Report) -> list[str]:
    """A line for each reason why words or matches do not count."""
    result = report.result
    lines = {code: f"{reason(code)}: {words(n)}" for code, n in result.left_out.items()}
    reasons = Counter(code for code in result.excluded if code)
    # One that lies within a counted passage is not left out.
    reasons[LONE_SENTENCE] = len(result.lone_sentences)
    for code, number in (+reasons).items():
        matches = ngettext("%(num)s match", "%(num)s matches", number)
        lines.setdefault(code, f"{reason(code)}: {matches}")
    return list(lines.values())


def cautions(report: Report) -> list[Caution]:
    """What the reader must know before trusting the figure."""
    content = report.content
    by_code: dict[str, list[dict[str, Any]]] = {}
    for entry in (*content.flags, *content.unread, *(content.unjudged or [])):
        by_code.setdefault(entry["code"], []).append(entry)
    found = [_caution(report, code, entries) for code, entries in by_code.items()]
    if scanned := [page["number"] for page in content.pages if page["ocr"]]:
        detail = gettext("Some words may have been misread.")
        found.append(Caution(gettext("Read by OCR"), f"{_pages(scanned)} {detail}"))
    if (scorer := report.check.scorer) != DEFAULT:
        detail = gettext("It is made for Hindi alone, and does not find translations.")
        found.append(Caution(gettext("Judged by the scorer %(name)s", name=scorer), detail))
    for code in dict.fromkeys(report.result.refused + report.ugc.refused * report.is_academic):
        detail = gettext("Leaving them out would remove more than half of the text.")
        found.append(Caution(gettext("%(what)s still count", what=reason(code)), detail))
    return found


def has_warnings(check: Check) -> bool:
    """A trick, or a part that was not checked in full."""
    content = check.content
    entries = (*content.flags, *content.unread, *(content.unjudged or [])) if content else ()
    return any(entry["code"] != CLASS_TEXT for entry in entries)


def _caution(report: Report, code: str, entries: list[dict[str, Any]]) -> Caution:
    pages = [entry.get("page") or report.page_at(entry["start"]) for entry in entries]
    opening = " ".join(report.content.text[entries[0]["start"] : entries[0]["end"]].split()[:8])
    parts = [translated(entries[0]["reason"])]
    if code == CLASS_TEXT:
        parts = [gettext("It still counts: “%(words)s…”", words=opening)]
    elif code in _SHOWN_BY_PLACE:
        parts = [gettext("From “%(words)s…”", words=opening[:80])]
    if len(entries) > 1:
        parts.append(gettext("%(n)s passages in all.", n=len(entries)))
    if any(pages) and code != WEB_INCOMPLETE:
        parts.append(_pages(filter(None, pages)))
    return Caution(warning_title(code), " ".join(parts))


def warning_title(code: str) -> str:
    return str(_WARNINGS.get(code) or gettext("Not checked"))


def _pages(numbers: Iterable[int]) -> str:
    runs: list[list[int]] = []
    for number in sorted(set(numbers)):
        if runs and runs[-1][-1] == number - 1:
            runs[-1][1:] = [number]
        else:
            runs.append([number])
    named = ["–".join(map(str, run)) for run in runs]
    if len(named) > MAX_PAGES_NAMED:
        named[MAX_PAGES_NAMED:] = ["…"]
    return gettext("Pages: %(pages)s.", pages=", ".join(named))


def label_and_score(judged: StoredMatch | StoredPair) -> str:
    score = gettext("score %(score)s of 5", score=f"{judged.score:.1f}")
    return f"{LABELS[judged.label]} ({judged.label}) · {score}"


def judgement(evidence: Evidence) -> str:
    parts = [str(LABELS[evidence.match.label]), words(evidence.words)]
    if evidence.is_counted:
        parts.insert(0, str(GROUPS[evidence.group]))
    if evidence.page:
        parts.append(gettext("page %(page)s", page=evidence.page))
    if evidence.is_class_text:
        parts.append(warning_title(CLASS_TEXT))
    return " · ".join(parts)


def changes(judged: StoredMatch | StoredPair) -> str:
    named = "; ".join(str(CHANGES[change]) for change in judged.changes)
    return gettext("Changed: %(facts)s.", facts=named) if named else ""


def sentence_pairs(pairs: Sequence[StoredPair]) -> str:
    title = ngettext("%(num)s sentence pair", "%(num)s sentence pairs", len(pairs))
    changed = sum(bool(pair.changes) for pair in pairs)
    return f"{title} · {gettext('%(n)s with a changed fact', n=changed)}" if changed else title


def disclaimer() -> str:
    return gettext("A match is evidence, not a verdict. Read the passages before you decide.")
