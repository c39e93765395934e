"""What the reader's doubts take back from a check's findings."""

from bisect import bisect_left
from collections.abc import Sequence

from milaan_engine.results import Findings, Match, SentencePair, Unchecked


def allow_for(findings: Findings, unsure: Sequence[int], unread: Sequence[Unchecked]) -> None:
    """A misread word is no changed fact, and what was listed as unread is not listed again.

    `unsure` holds, in order, where the words start that OCR was not sure of.
    """
    for match in findings.matches:
        had_changes = [pair for pair in match.pairs if pair.changes]
        parts: Sequence[Match | SentencePair] = had_changes or [match]
        for part in parts:
            if part.changes and _has_misread_word(part, unsure):
                part.changes = []
        if had_changes:
            match.changes = [c for c in match.changes if any(c in p.changes for p in match.pairs)]
    findings.unchecked = [
        passage
        for passage in findings.unchecked
        if 2 * shared_length(passage, unread) <= passage.end - passage.start
    ]


def shared_length(one: Unchecked, others: Sequence[Unchecked]) -> int:
    return sum(max(0, min(one.end, other.end) - max(one.start, other.start)) for other in others)


def _has_misread_word(part: Match | SentencePair, unsure: Sequence[int]) -> bool:
    """One that is not the source's word. Its first letter may follow a quotation mark."""
    same = {link.a[0] for link in part.links if link.kind in ("same", "spelling")}
    inside = unsure[bisect_left(unsure, part.start - 1) : bisect_left(unsure, part.end)]
    return any(start not in same and start + 1 not in same for start in inside)
