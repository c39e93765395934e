"""A check: search, align, judge the passages, score their sentence pairs."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from milaan_engine.align.joining import join_pieces
from milaan_engine.errors import MilaanError
from milaan_engine.evidence import Evidence, gather
from milaan_engine.judge.counting import counted_and_ranked
from milaan_engine.pieces import judged_pieces
from milaan_engine.results import Findings, Span
from milaan_engine.scorers import Scorer
from milaan_engine.scorers.default import DefaultScorer
from milaan_engine.search.scope import Scope
from milaan_engine.search.sources import Sources, SourceTexts

__all__ = ["Scope", "check"]


def check(
    texts: Sequence[str],
    scopes: Sequence[Sequence[Scope]],
    source_texts: SourceTexts,
    scorer: Scorer | None = None,
    sentences: Sequence[list[Span]] | None = None,
) -> list[Findings | MilaanError]:
    """Check each text against its own scopes. Keys must be distinct over a text's scopes.

    `sentences` are each text's, where it has been split already.
    """
    sources = Sources(source_texts)
    outcomes: list[Future[Findings] | MilaanError] = []
    # The transformers let go of the interpreter, so one text is judged while the next is searched.
    with ThreadPoolExecutor(1) as judge:
        for at, (text, own) in enumerate(zip(texts, scopes, strict=True)):
            try:
                evidence = gather(text, own, sources, sentences[at] if sentences else None)
            except MilaanError as error:
                outcomes.append(error)
            else:
                outcomes.append(judge.submit(_findings, evidence, scorer or DefaultScorer()))
    return [each if isinstance(each, MilaanError) else each.result() for each in outcomes]


def _findings(evidence: Evidence, scorer: Scorer) -> Findings:
    matches = join_pieces(evidence.document.text, judged_pieces(evidence, scorer))
    matches = counted_and_ranked(evidence.document, matches, evidence.copies, evidence.peers)
    return Findings(matches, evidence.unchecked)
