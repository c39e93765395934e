"""The peers on the essays and on PAN: python -m benchmarks.peers.passages --data FOLDER

Each peer is tuned on the very set that scores it, and for the essays it searches only the
subjects' own sources; both favour it. Its similarity is the share of a text's words in a hit.
Its setting for the essays catches the most derived texts while at most 1 honest text in 30 is
flagged. For PAN its hits are joined over gaps, and short ones dropped, as PAN's entrants do.
The transformers are Milaan's 8-bit conversions of the peers' models.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from pkgutil import resolve_name

import click
import numpy as np
from benchmarks.checking import DATA, print_table, share
from benchmarks.essays import CAUGHT_FROM, FLAGGED_OVER, SUBJECTS, Essay, essays_of
from benchmarks.pan import KINDS, Figures, PanSample
from benchmarks.peers.peer import PEERS, Hit, Peer, Setting, Texts
from benchmarks.peers.vectors import ConvertedEncoder
from fitting.data import records
from fitting.subjects import source_texts

from milaan_engine.text.words import split_words

HONEST_PER_FLAGGED = 30
# In characters.
GAPS, SHORTEST = (50, 200, 500, 1500), (0, 150, 300)
# Scoring PAN is slow, so it tries one threshold in so many.
_PAN_STEP = 3


def trials(
    peer: Peer, corpus: Texts, texts: Texts, step: int = 1
) -> Iterator[tuple[str, list[Hit]]]:
    """Each setting's name and hits. One search at the lowest threshold serves for the others."""
    for size in peer.sizes:
        lowest = Setting(size, peer.thresholds[0])
        hits = peer.check(peer.add(corpus, lowest), texts, lowest)
        for threshold in peer.thresholds[::step]:
            name = peer.setting.format(size=size, threshold=threshold)
            yield name, [hit for hit in hits if hit.score >= threshold]


def essays_row(peer: Peer, sources: Texts, essays: dict[str, Essay]) -> tuple[str, ...]:
    texts = {name: essay.text for name, essay in essays.items()}
    starts = {name: [word.start for word in split_words(text)] for name, text in texts.items()}
    derived = sum(essay.is_derived for essay in essays.values())
    honest = len(essays) - derived
    outcomes = []
    for setting, hits in trials(peer, sources, texts):
        marks = {name: np.zeros(len(text), bool) for name, text in texts.items()}
        for hit in hits:
            marks[hit.document][hit.start : hit.end] = True
        reported = [
            essay.is_derived
            for name, essay in essays.items()
            if essay.is_reported(marks[name][starts[name]].mean())
        ]
        caught, flagged = reported.count(True), reported.count(False)
        too_many = max(0, flagged - honest // HONEST_PER_FLAGGED)
        outcomes.append((too_many, -caught, flagged, setting))
    _, caught, flagged, setting = min(outcomes)
    return peer.name, setting, share(-caught, derived), share(flagged, honest)


def joined(hits: list[Hit], gap: int) -> list[Hit]:
    """Hits of one source become one if they lie within the gap of each other in both texts."""
    pairs: dict[tuple[str, str], list[Hit]] = defaultdict(list)
    for hit in sorted(hits):
        passages = pairs[hit.document, hit.source]
        for near in [passage for passage in passages if _distance(passage, hit) <= gap]:
            passages.remove(near)
            hit = hit._replace(
                start=min(hit.start, near.start),
                end=max(hit.end, near.end),
                source_start=min(hit.source_start, near.source_start),
                source_end=max(hit.source_end, near.source_end),
            )
        passages.append(hit)
    return [passage for passages in pairs.values() for passage in passages]


def _distance(earlier: Hit, later: Hit) -> int:
    return max(
        later.start - earlier.end,
        later.source_start - earlier.source_end,
        earlier.source_start - later.source_end,
    )


def pan_row(peer: Peer, sample: PanSample) -> tuple[str, ...]:
    paired = {(pair["document"], pair["source"]) for pair in sample.pairs}
    outcomes = {}
    for setting, hits in trials(peer, sample.sources, sample.documents, _PAN_STEP):
        # The scorer ignores the others.
        scored = [hit for hit in hits if (hit.document, hit.source) in paired]
        passages = {gap: joined(scored, gap) for gap in GAPS}
        for gap, shortest in product(GAPS, SHORTEST):
            kept = (hit for hit in passages[gap] if hit.end - hit.start >= shortest)
            outcomes[f"{setting}; gaps to {gap}, passages from {shortest}"] = _score(sample, kept)
    best = max(outcomes, key=lambda setting: outcomes[setting]["all"]["plagdet"])
    return peer.name, best, *_plagdets(outcomes[best])


def _score(sample: PanSample, hits: Iterable[Hit]) -> Figures:
    matches = {name: [] for name in sample.documents}
    for hit in hits:
        matches[hit.document].append(hit._asdict())
    return sample.score([{"document": name, "matches": own} for name, own in matches.items()])


def _plagdets(figures: Figures) -> list[str]:
    return [f"{figures[kind]['plagdet']:.3f}" if kind in figures else "none" for kind in KINDS]


def _peers(names: Iterable[str]) -> Iterator[Peer]:
    for name in names:
        kind = resolve_name(f"benchmarks.peers.{PEERS[name]}")
        yield kind(ConvertedEncoder) if kind.model else kind()


@click.command(help=__doc__)
@DATA
@SUBJECTS
@click.option("--documents", default=30, show_default=True, help="The size of PAN's sample.")
@click.option(
    "--only",
    type=click.Choice(["milaan", *PEERS]),
    multiple=True,
    help="Run this tool alone. May be repeated. Milaan's essays are in benchmarks.essays.",
)
@click.argument("parts", nargs=-1, type=click.Choice(["essays", "pan"]))
def main(
    data: Path, subjects_file: Path, documents: int, only: tuple[str, ...], parts: tuple[str, ...]
) -> None:
    names = [name for name in PEERS if name in (only or PEERS)]
    if not parts or "essays" in parts:
        subjects, texts = list(records(subjects_file)), source_texts(data)
        sources = {subject["source"]: texts[subject["source"]] for subject in subjects}
        essays = essays_of(subjects)
        head = f"Derived, {CAUGHT_FROM:.0%} or more", f"Honest, over {FLAGGED_OVER:.0%}"
        rows = (essays_row(peer, sources, essays) for peer in _peers(names))
        print_table((f"{len(subjects)} subjects", "Setting", *head), rows)
    if not parts or "pan" in parts:
        sample = PanSample(data, documents)
        rows = [pan_row(peer, sample) for peer in _peers(names)]
        if not only or "milaan" in only:
            rows.append(("Milaan", "defaults", *_plagdets(sample.score_milaan())))
        print_table((f"Plagdet: {sample}", "Setting", *map(str.capitalize, KINDS)), rows)


if __name__ == "__main__":
    main()
