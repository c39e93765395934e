"""What the report's templates and its PDF need, worked out from a `Report`."""

from collections import defaultdict
from typing import Any, NamedTuple

from markupsafe import Markup, escape

from milaan_store.reports.building import Report
from milaan_store.reports.choices import match_key
from milaan_store.reports.evidence import source_span
from milaan_store.reports.marking import Piece, mark_up_in_blocks
from milaan_web.reports import wording


class Mark(NamedTuple):
    """A numbered passage of some kind or, with no number, text that is set aside."""

    kind: str
    title: str
    number: int | None = None


def document_blocks(report: Report) -> list[list[Piece[Mark]]]:
    content, result = report.content, report.result
    titles = {code: wording.reason(code) for code in set(result.excluded) if code}
    marks = [
        (match.start, match.end, Mark("excluded", titles[reason]))
        for match, reason in zip(report.matches, result.excluded, strict=True)
        if reason
    ]
    for entry in (*content.unread, *(content.unjudged or []), *content.flags):
        mark = Mark("flagged", wording.warning_title(entry["code"]))
        marks.append((entry["start"], entry["end"], mark))
    for passage, mark in zip(result.passages, _passage_marks(report), strict=True):
        marks.append((passage.start, passage.end, mark))
    return mark_up_in_blocks(content.text, marks)


def source_blocks(report: Report, text: str) -> list[list[Piece[Mark]]]:
    """The text of the one source of a pair, with the passages' counterparts marked."""
    spans = [source_span(report, at + 1) for at in range(len(report.result.passages))]
    marks = zip(spans, _passage_marks(report), strict=True)
    return mark_up_in_blocks(text, [(*span, mark) for span, mark in marks])


def _passage_marks(report: Report) -> list[Mark]:
    titles = {kind: str(title) for kind, title in wording.KINDS.items()}
    kinds = [report.matches[passage.match].kind for passage in report.result.passages]
    return [Mark(kind, titles[kind], number) for number, kind in enumerate(kinds, 1)]


def block_html(block: list[Piece[Mark]], href: str, prefix: str = "p") -> Markup:
    """`href` and a passage's number make its link. A thesis has too many pieces for a template."""
    parts = []
    for text, mark, opens in block:
        if mark is None:
            parts.append(f"{escape(text)}")
        elif mark.number is None:
            parts.append(
                f'<span class="{mark.kind}" title="{escape(mark.title)}">{escape(text)}</span>'
            )
        else:
            anchor = f'id="{prefix}{mark.number}"' if opens else 'tabindex="-1"'
            number = f'<b title="{escape(mark.title)}">{mark.number}</b>' if opens else ""
            parts.append(
                f'<a class="passage {escape(mark.kind)}" {anchor} data-passage="{mark.number}" '
                f'href="{escape(href)}{mark.number}">{number}{escape(text)}</a>'
            )
    return Markup("".join(parts))


def passages_by_source(report: Report) -> dict[int, list[Mark]]:
    marks = defaultdict(list)
    for passage, mark in zip(report.result.passages, _passage_marks(report), strict=True):
        marks[report.matches[passage.match].source].append(mark)
    return marks


def runners_up(report: Report, number: int) -> list[int]:
    """The other sources that hold some of a passage's words, best first."""
    passage = report.result.passages[number - 1]
    sources = [
        match.source
        for match, reason in zip(report.matches, report.result.excluded, strict=True)
        if not reason and match.start < passage.end and match.end > passage.start
    ]
    return [key for key in dict.fromkeys(sources) if key != report.matches[passage.match].source]


def dismissed(report: Report) -> list[tuple[str, str]]:
    """The key and the words of each match that the reviewer excluded."""
    keys = set(report.choices.matches)
    matches = [match for match in report.matches if match_key(match) in keys] if keys else []
    return [(match_key(match), report.content.text[match.start : match.end]) for match in matches]


def template_helpers() -> dict[str, Any]:
    helpers = (document_blocks, block_html, passages_by_source, runners_up, dismissed, match_key)
    return {"wording": wording, **{helper.__name__: helper for helper in helpers}}
