"""What is stored and indexed of a document: offsets, hashes and vectors, and no text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from milaan_engine import fitted
from milaan_engine.document import Document, read_documents
from milaan_engine.languages import LANGUAGES
from milaan_engine.model.lexicon import DIMENSIONS
from milaan_engine.model.pieces import unit
from milaan_engine.model.sentence import main_languages
from milaan_engine.model.setup import model_version

# Every second run of five words is indexed, so any six copied words are found.
RUN_STEP = 2
VECTOR_SCALE = 400
_SOUND_CONSONANTS = 3
# Raise this when words, sentences, windows, folds or stems change.
_FORMAT = 3

# In the order of the stored bytes: each field's type, and the shape of one row.
_LAYOUT: dict[str, tuple[str, tuple[int, ...]]] = {
    "spans": ("<i4", (2,)),
    "term_counts": ("<u4", ()),
    "terms": ("<u4", ()),
    "runs": ("<u4", ()),
    "window_sizes": ("<u4", ()),
    "vectors": ("i1", (DIMENSIONS,)),
    "window_vectors": ("i1", (DIMENSIONS,)),
    "languages": ("u1", ()),
    "window_languages": ("u1", ()),
}


def analysis_version() -> str:
    return f"{_FORMAT}-{model_version()}-{fitted.fingerprint('whitening')}"


@dataclass(frozen=True, slots=True)
class Analysis:
    # A sentence each.
    spans: np.ndarray
    vectors: np.ndarray
    languages: np.ndarray
    term_counts: np.ndarray
    # A window each; its size is in sentences.
    window_sizes: np.ndarray
    window_vectors: np.ndarray
    window_languages: np.ndarray
    terms: np.ndarray
    runs: np.ndarray

    def to_bytes(self) -> bytes:
        parts = [np.asarray(getattr(self, name), dtype) for name, (dtype, _) in _LAYOUT.items()]
        sizes = np.array([part.size for part in parts], "<u4")
        return b"".join(part.tobytes() for part in (sizes, *parts))

    @classmethod
    def from_bytes(cls, data: bytes) -> "Analysis":
        sizes = np.frombuffer(data, "<u4", len(_LAYOUT))
        parts, at = {}, sizes.nbytes
        for (name, (dtype, row)), size in zip(_LAYOUT.items(), sizes.tolist(), strict=True):
            parts[name] = np.frombuffer(data, dtype, size, at).reshape(-1, *row)
            at += parts[name].nbytes
        return cls(**parts)


def analyse(texts: Sequence[str]) -> list[Analysis]:
    return analyses_of(read_documents(texts))


def analyses_of(documents: Sequence[Document]) -> list[Analysis]:
    """All in one pass, since most documents are too short for numpy to pay."""
    if not documents:
        return []
    whole = Document.chained(documents)
    sentences = np.cumsum([0, *map(len, documents)])
    windows = np.cumsum([0, *(len(document.windows) - 1 for document in documents)])
    starts = [d.windows[:-1] + first for d, first in zip(documents, sentences, strict=False)]
    window_bounds = np.concatenate([*starts, [len(whole)]])
    sizes = np.diff(window_bounds)
    vectors = _packed(whole.vectors)
    window_vectors = _packed(unit(whole.entries.sums(whole.bounds[window_bounds])))
    window_languages = main_languages(whole.traits, whole.bounds[window_bounds])
    owners, terms, _ = terms_of(whole.traits, whole.bounds)
    term_bounds = np.searchsorted(owners, np.arange(len(whole) + 1))
    term_counts = np.diff(term_bounds)
    analyses = []
    for number, document in enumerate(documents):
        own, own_windows = (slice(*at[number : number + 2]) for at in (sentences, windows))
        analyses.append(
            Analysis(
                spans=np.array(document.spans, "<i4").reshape(-1, 2),
                vectors=vectors[own],
                languages=whole.languages[own],
                term_counts=term_counts[own],
                window_sizes=sizes[own_windows],
                window_vectors=window_vectors[own_windows],
                window_languages=window_languages[own_windows],
                terms=terms[term_bounds[own.start] : term_bounds[own.stop]],
                runs=document.runs[::RUN_STEP],
            )
        )
    return analyses


def _packed(vectors: np.ndarray) -> np.ndarray:
    return np.clip(np.rint(vectors * VECTOR_SCALE), -127, 127).astype(np.int8)


def terms_of(
    traits: np.ndarray, bounds: np.ndarray, *, asking: bool = False
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct stems and sounds between consecutive bounds: owners, terms and weights.

    A sound is filed under its language and asked for under the others.
    """
    owners = np.repeat(np.arange(len(bounds) - 1, dtype=np.uint64), np.diff(bounds)) << 32
    content = ~traits["stop"]
    sounding = content & (traits["consonants"] >= _SOUND_CONSONANTS)
    pairs, weights = [(owners | traits["stem"])[content]], [traits["weight"][content]]
    for step in range(1, len(LANGUAGES)) if asking else [0]:
        sounds = traits["sound"] + 1 + (traits["language"] + step) % len(LANGUAGES)
        pairs.append((owners | sounds)[sounding])
        weights.append(traits["weight"][sounding])
    distinct, first = np.unique(np.concatenate(pairs), return_index=True)
    return (distinct >> 32).astype(np.int64), distinct.astype("<u4"), np.concatenate(weights)[first]
