"""A report as a file: JSON, one HTML page, or the printout from which the worker sets a PDF."""

import json
from pathlib import Path, PurePosixPath
from typing import Any

import regex
from markupsafe import Markup
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError
from milaan_engine.report.excerpts import Excerpt
from milaan_engine.report.groups import GROUPS
from milaan_store.checks.models import StoredPair
from milaan_store.originals.highlights import marked_stretches, request_page_map
from milaan_store.originals.operations import has_pages, originals_of
from milaan_store.reports.as_json import report_as_json
from milaan_store.reports.building import Report
from milaan_store.reports.evidence import PAIR_CHARACTERS, Evidence, Sides, all_evidence
from milaan_web.language import current_language
from milaan_web.reports import explaining, findings, web_lines, wording
from milaan_web.reports.document import MAP_WIDTH, Pieces, document_map, sections_of
from milaan_web.reports.presenting import Mark, passages_by_source
from milaan_web.reports.templating import render_alone
from milaan_web.translations import format_date, gettext

MEDIA_TYPES = {"pdf": "application/pdf", "html": "text/html", "json": "application/json"}
_STYLES = (
    Path(__file__).parents[1] / "static" / "milaan.css",
    Path(__file__).parent / "static" / "report.css",
)
_OPENING_CHARACTERS = 40
_NOT_FOR_A_FILE_NAME = regex.compile(r"[^\p{L}\p{M}\p{N}]+")


def file_name(document: str, suffix: str) -> str:
    plain = _NOT_FOR_A_FILE_NAME.sub("-", document.removesuffix(PurePosixPath(document).suffix[:6]))
    return f"{plain[:60].strip('-') or 'milaan'}-report.{suffix}"


def as_json(report: Report) -> bytes:
    return json.dumps(report_as_json(report), ensure_ascii=False).encode() + b"\n"


def as_html(session: Session, report: Report) -> bytes:
    """Needs no script and no other file."""
    styles = Markup("\n".join(path.read_text(encoding="utf-8") for path in _STYLES))
    evidence = _uncited_first(session, report)
    return render_alone(
        "reports/export.html", report=report, evidence=evidence, styles=styles
    ).encode()


def _uncited_first(session: Session, report: Report) -> list[Evidence]:
    def rank(item: Evidence) -> int:
        return GROUPS.index(item.group) if item.is_counted else len(GROUPS)

    return sorted(all_evidence(session, report), key=rank)


def printout(session: Session, report: Report) -> dict[str, Any]:
    """Every word of the PDF. The worker only lays them out."""
    return _figures(report) | {
        "document": [
            [role, [[_marked(cell) for cell in row] for row in rows if row]]
            for role, _, rows in sections_of(report)
        ],
        "evidence": [_printed(report, evidence) for evidence in _uncited_first(session, report)],
    }


def pages_printout(session: Session, report: Report) -> dict[str, Any]:
    """The same for the original pages, whose words it has a worker find."""
    if not has_pages(originals_of(session, report.content)):
        raise MilaanError("This check has no original pages to show.", "conflict")
    request_page_map(session, report)
    return _figures(report) | {
        "stretches": marked_stretches(report),
        "unplaced": gettext("Not found on their pages, and shown only in the text"),
    }


def _figures(report: Report) -> dict[str, Any]:
    result, review, marks = report.result, report.review, passages_by_source(report)
    verdict = str(wording.VERDICTS[review.verdict]) if review and review.verdict else ""
    kinds, shares = (
        wording.parts_of(result.similarity, result.shares),
        wording.source_shares(report),
    )
    groups = wording.parts_of(result.similarity, report.grouping.shares)
    excluded, length = findings.exclusion_lines(report), max(len(report.content.text), 1)
    return {
        "language": current_language(),
        "title": wording.title(report.check),
        "subtitle": f"{gettext('Milaan')} · {format_date(report.check.finished_at, 'long')}",
        "total": wording.percent(result.similarity),
        "shares": [
            [kind, share, f"{wording.KINDS[kind]} {kinds[kind]}"]
            for kind, share in result.shares.items()
        ],
        "groups": [[group, f"{wording.GROUPS[group]} {share}"] for group, share in groups.items()],
        "chapters": [
            [title, share, ugc * report.is_academic]
            for title, share, ugc in map(findings.chapter_row, report.chapters)
        ],
        "map": [
            [x / MAP_WIDTH, width / MAP_WIDTH, group] for x, width, group in document_map(report)
        ],
        "chapter_starts": [chapter.start / length for chapter in report.layout.chapters],
        "runs": [
            f"{wording.words(run.words)} · {findings.run_line(report, run)}"
            for run in findings.long_runs(report)
        ],
        "excluded": excluded,
        "before": findings.before_exclusions(report) if excluded else "",
        "lines": [wording.count(report), wording.searched(report)],
        "web": [gettext("Web search"), web_lines.all_lines(report.web)],
        "ugc": [wording.ugc_level(report), wording.ugc_basis(report) * report.is_academic],
        "cautions": [
            [caution.title, caution.detail]
            for caution in findings.cautions(report) + findings.missing_reasons(report)
        ],
        "left_out": wording.left_out(report),
        "verdict": [line for line in (verdict, review and review.note) if line],
        "disclaimer": wording.disclaimer(),
        "sources": [
            {
                "name": wording.source_name(report, share.source),
                "origin": wording.source_origin(report, share.source),
                "address": wording.source_address(report, share.source) or "",
                "share": shares[share.source],
                "passages": [[mark.number, mark.kind] for mark in marks[share.source]],
            }
            for share in result.sources
            if share.words
        ],
        "document": [],
        "evidence": [],
        "headings": {
            "similarity": gettext("Similarity"),
            "left_out": gettext("Left out"),
            "verdict": gettext("Verdict"),
            "chapters": gettext("Chapters"),
            "ugc": gettext("Under the UGC's rules") if report.is_academic else "",
            "runs": gettext("Longest copied runs"),
            "excluded": gettext("Excluded by the reviewer"),
            "sources": gettext("Sources"),
            "document": gettext("This document"),
            "evidence": gettext("Passages beside their sources"),
            "lone": wording.lone_sentences(report),
        },
    }


def _marked(pieces: Pieces) -> list[list[Any]]:
    return [
        [
            text,
            mark and (mark.inner_kind or mark.kind),
            mark and mark.group,
            _pill(mark) if opens else None,
        ]
        for text, mark, opens in pieces
    ]


def _pill(mark: Mark | None) -> list[Any] | None:
    return [mark.number, mark.kind] if mark and mark.number else None


def _printed(report: Report, evidence: Evidence) -> dict[str, Any]:
    match = evidence.match
    pairs = [pair for part in evidence.parts for pair in evidence.pairs(part)]
    return {
        "number": evidence.number if evidence.is_counted else None,
        "kind": match.kind,
        "title": str(wording.KINDS[match.kind]) if evidence.is_counted else wording.lone_title(),
        "judgement": wording.judgement(evidence),
        "score": wording.label_and_score(match),
        "why": explaining.why(evidence),
        "changes": wording.changes(match),
        "source": wording.source_name(report, match.source),
        "parts": [[_runs(side) for side in evidence.sides(part)] for part in evidence.parts],
        "pairs_title": wording.sentence_pairs([pair for pair, _ in pairs]),
        "pairs": [_printed_pair(*pair) for pair in pairs],
    }


def _printed_pair(pair: StoredPair, sides: Sides) -> list[str]:
    """Its opening words are enough to find it above, unless a fact is to be compared."""
    room = PAIR_CHARACTERS if pair.changes else _OPENING_CHARACTERS
    ours, theirs = (side.shortened(room).text if side else "" for side in sides)
    judgement = f"{wording.KINDS[pair.kind]} · {wording.label_and_score(pair)}"
    return [ours, theirs, judgement, wording.changes(pair)]


def _runs(excerpt: Excerpt | None) -> list[list[str]]:
    """Linked neighbours become one run, which makes a thesis much quicker to set."""
    if excerpt is None:
        return []
    runs = [[excerpt.before, "context"]]
    for text, mark, _ in excerpt.pieces:
        style = "plain" if mark is None else "detail" if mark.is_detail else "linked"
        if runs[-1][1] == style or (text.isspace() and len(runs) > 1):
            runs[-1][0] += text
        else:
            runs.append([text, style])
    return [*runs, [excerpt.after, "context"]]
