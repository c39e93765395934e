"""What the report's templates and its PDF need, worked out from a `Report`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from markupsafe import Markup, escape

from milaan_engine.report import Passage
from milaan_engine.report.authors import people_in
from milaan_engine.report.excerpts import Excerpt
from milaan_engine.report.groups import GROUPS
from milaan_engine.report.marking import Piece, mark_up_in_blocks
from milaan_engine.report.parts import part_spans
from milaan_engine.results import LONE_SENTENCE, Span
from milaan_store.reports.building import Report
from milaan_store.reports.evidence import source_span
from milaan_web.reports import wording

LONE = "lone"


class Mark(NamedTuple):
    """A passage or a lone sentence, by its number in `Report.shown`, or text that is set aside."""

    kind: str
    title: str
    number: int | None = None
    # The kind of these very words, where it is not their passage's.
    inner_kind: str | None = None
    part: int = 1
    group: str = GROUPS[0]


def document_blocks(report: Report, cuts: Iterable[int] = ()) -> list[list[Piece[Mark]]]:
    content, result = report.content, report.result
    titles = {code: wording.reason(code) for code in set(result.excluded) if code}
    marks = [
        (match.start, match.end, Mark("excluded", titles[reason]))
        for match, reason in zip(report.matches, result.excluded, strict=True)
        if reason not in (None, LONE_SENTENCE)
    ]
    for entry in (*content.unread, *(content.unjudged or []), *content.flags):
        mark = Mark("flagged", wording.warning_title(entry["code"]))
        marks.append((entry["start"], entry["end"], mark))
    for passage, mark in zip(report.shown, _passage_marks(report), strict=True):
        marks += _marks_within(report, passage, mark)
    return _opened_once(mark_up_in_blocks(content.text, marks, cuts))


def _marks_within(report: Report, passage: Passage, mark: Mark) -> Iterator[tuple[int, int, Mark]]:
    """Each part opens by itself, and a pair of another kind or words that are cited show so."""
    spans = part_spans(report.content.text, Span(passage.start, passage.end))
    for part, (start, end) in enumerate(spans, 1):
        yield start, end, mark._replace(part=part)
        for pair in report.pairs_in(replace(passage, start=start, end=end)):
            if mark.kind not in (pair.kind, LONE):
                inner = mark._replace(part=part, inner_kind=pair.kind)
                yield max(pair.start, start), min(pair.end, end), inner
        is_counted = mark.number and mark.kind != LONE
        for first, last, group in (
            report.grouping.stretches[(mark.number or 0) - 1] if is_counted else ()
        ):
            if group != GROUPS[0] and first < end and start < last:
                yield max(first, start), min(last, end), mark._replace(part=part, group=group)


def _opened_once(blocks: list[list[Piece[Mark]]]) -> list[list[Piece[Mark]]]:
    """A passage has one number and one anchor, however many kinds of words it has."""
    opened = set()
    for block in blocks:
        for at, piece in enumerate(block):
            if piece.mark:
                block[at] = piece._replace(opens=piece.mark.number not in opened)
                opened.add(piece.mark.number)
    return blocks


def source_blocks(report: Report, text: str) -> list[list[Piece[Mark]]]:
    """The text of the one source of a pair, with the passages' counterparts marked."""
    spans = [source_span(report, at + 1) for at in range(len(report.shown))]
    marks = [(*span, mark) for span, mark in zip(spans, _passage_marks(report), strict=True)]
    # The shorter lies on top, or a long stretch would hide it.
    return mark_up_in_blocks(text, sorted(marks, key=lambda marked: marked[0] - marked[1]))


def _passage_marks(report: Report) -> list[Mark]:
    titles = {kind: str(title) for kind, title in wording.KINDS.items()}
    titles[LONE] = wording.lone_title()
    kinds = [report.matches[passage.match].kind for passage in report.result.passages]
    kinds += [LONE] * len(report.result.lone_sentences)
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
            title, pill = f'title="{escape(mark.title)}"', ""
            if mark.part > 1:
                anchor = f'{anchor} data-part="{mark.part}"'
            style = escape(mark.inner_kind or mark.kind)
            if mark.group != GROUPS[0]:
                style = escape(f"{style} {mark.group}")
                anchor = f'{anchor} title="{escape(wording.GROUPS[mark.group])}"'
            if mark.kind == LONE:
                anchor = f"{anchor} {title}"
            elif opens:
                pill = f'<b class="{escape(mark.kind)}" {title}>{mark.number}</b>'
            parts.append(
                f'<a class="passage {style}" {anchor} '
                f'data-passage="{mark.number}" href="{escape(href)}{mark.number}">'
                f"{pill}{escape(text)}</a>"
            )
    return Markup("".join(parts))


def excerpt_html(excerpt: Excerpt) -> Markup:
    titles = wording.link_titles() if any(piece.mark for piece in excerpt.pieces) else {}
    words = "".join(
        f'<mark class="{escape(mark.kind)}{" detail" * mark.is_detail}" data-link="{mark.number}" '
        f'title="{escape(titles[mark.kind])}">{escape(text)}</mark>'
        if mark
        else escape(text)
        for text, mark, _ in excerpt.pieces
    )
    context = Markup('<span class="context">{}</span>')
    return context.format(excerpt.before) + Markup(words) + context.format(excerpt.after)


def passages_by_source(report: Report) -> dict[int, list[Mark]]:
    marks = defaultdict(list)
    for passage, mark in zip(report.result.passages, _passage_marks(report), strict=False):
        marks[report.matches[passage.match].source].append(mark)
    return marks


def passages_by_group(report: Report) -> dict[str, list[Mark]]:
    """The uncited first, and within a group the longest."""
    marks = zip(
        report.result.passages, report.grouping.groups, _passage_marks(report), strict=False
    )
    grouped: dict[str, list[Mark]] = {group: [] for group in GROUPS}
    for _, group, mark in sorted(marks, key=lambda marked: -marked[0].words):
        grouped[group].append(mark)
    return {group: some for group, some in grouped.items() if some}


def authors_of(report: Report) -> list[str]:
    """Of the sources that still count, the best first."""
    sources = (report.sources.get(share.source) for share in report.result.sources)
    return list(dict.fromkeys(name for one in sources if one for name in people_in(one.author)))


def runners_up(report: Report, number: int) -> list[int]:
    """The other sources that hold some of a passage's words, best first."""
    passage = report.shown[number - 1]
    sources = [
        match.source
        for match, reason in zip(report.matches, report.result.excluded, strict=True)
        if not reason and match.start < passage.end and match.end > passage.start
    ]
    return [key for key in dict.fromkeys(sources) if key != report.matches[passage.match].source]
