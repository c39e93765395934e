"""The analysed form of a document: what is stored, indexed and searched with."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from milaan_engine import fitted
from milaan_engine.model.lexicon import DIMENSIONS, Entries, load_lexicon
from milaan_engine.model.pieces import unit
from milaan_engine.model.sentence import is_mostly_devanagari
from milaan_engine.model.setup import model_version
from milaan_engine.text.sentences import split_sentences
from milaan_engine.text.words import WORD

# Every second run of five words is indexed, so any six copied words are found.
RUN_WORDS = 5
RUN_STEP = 2
VECTOR_SCALE = 400
_SOUND_CONSONANTS = 3
# Raise this when words, sentences, folds or stems change.
_FORMAT = 2


def analysis_version() -> str:
    return f"{_FORMAT}-{model_version()}-{fitted.fingerprint('whitening')}"


@dataclass(frozen=True, slots=True)
class Analysis:
    spans: np.ndarray
    vectors: np.ndarray
    devanagari: np.ndarray
    term_counts: np.ndarray
    terms: np.ndarray
    runs: np.ndarray

    def to_bytes(self) -> bytes:
        sizes = np.array([len(self.spans), len(self.terms)], "<u4")
        parts = (self.spans, self.term_counts, self.terms, self.vectors, self.devanagari, self.runs)
        return b"".join(part.tobytes() for part in (sizes, *parts))

    @classmethod
    def from_bytes(cls, data: bytes) -> "Analysis":
        at = 0

        def take(dtype: str, count: int) -> np.ndarray:
            nonlocal at
            part = np.frombuffer(data, dtype, count, at)
            at += part.nbytes
            return part

        sentences, terms = take("<u4", 2).tolist()
        return cls(
            spans=take("<i4", 2 * sentences).reshape(-1, 2),
            term_counts=take("<u4", sentences),
            terms=take("<u4", terms),
            vectors=take("i1", DIMENSIONS * sentences).reshape(-1, DIMENSIONS),
            devanagari=take("?", sentences),
            runs=take("<u4", -1),
        )


def analyse(texts: Sequence[str]) -> list[Analysis]:
    spans = [split_sentences(text) for text in texts]
    words = [
        WORD.findall(text[start:end])
        for text, sentences in zip(texts, spans, strict=True)
        for start, end in sentences
    ]
    entries = load_lexicon().look_up(list(chain.from_iterable(words)))
    bounds = np.cumsum([0, *map(len, words)])
    scaled = np.rint(sentence_vectors(entries, bounds) * VECTOR_SCALE)
    vectors = np.clip(scaled, -127, 127).astype(np.int8)
    devanagari = mostly_devanagari(entries.traits, bounds)
    owners, terms, _ = sentence_terms(entries.traits, bounds)
    term_bounds = np.searchsorted(owners, np.arange(len(words) + 1))

    analyses, first = [], 0
    for sentences in spans:
        last = first + len(sentences)
        analyses.append(
            Analysis(
                spans=np.array(sentences, "<i4").reshape(-1, 2),
                vectors=vectors[first:last],
                devanagari=devanagari[first:last],
                term_counts=np.diff(term_bounds[first : last + 1]).astype("<u4"),
                terms=terms[term_bounds[first] : term_bounds[last]],
                runs=run_hashes(entries.traits["fold"][bounds[first] : bounds[last]])[::RUN_STEP],
            )
        )
        first = last
    return analyses


def sentence_vectors(entries: Entries, bounds: np.ndarray) -> np.ndarray:
    """Unit vectors of the sentences whose words lie between consecutive bounds."""
    from scipy.sparse import csr_array

    shape = (len(bounds) - 1, len(entries.table))
    weights = csr_array((entries.pulls, entries.rows, bounds), shape)
    return unit(weights @ entries.table)


def mostly_devanagari(traits: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    running = np.concatenate([[0], np.cumsum(traits["devanagari"])])
    return is_mostly_devanagari(np.diff(running[bounds]), np.diff(bounds))


def sentence_terms(
    traits: np.ndarray, bounds: np.ndarray, *, asking: bool = False
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each sentence's distinct stems and sounds: sentence numbers, terms and weights.

    A sound is filed under its script and asked for under the other one.
    """
    owners = np.repeat(np.arange(len(bounds) - 1, dtype=np.uint64), np.diff(bounds)) << 32
    content = ~traits["stop"]
    sounding = content & (traits["consonants"] >= _SOUND_CONSONANTS)
    sounds = traits["sound"] + 1 + (traits["devanagari"] ^ asking)
    pairs = np.concatenate([(owners | traits["stem"])[content], (owners | sounds)[sounding]])
    weights = np.concatenate([traits["weight"][content], traits["weight"][sounding]])
    pairs, first = np.unique(pairs, return_index=True)
    return (pairs >> 32).astype(np.int64), pairs.astype("<u4"), weights[first]


def run_hashes(folds: np.ndarray) -> np.ndarray:
    """A hash of the run of words that starts at each position."""
    count = max(0, len(folds) - RUN_WORDS + 1)
    mixed = np.zeros(count, np.uint64)
    for offset in range(RUN_WORDS):
        mixed = (mixed + folds[offset : offset + count]) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed >> 32).astype("<u4")
