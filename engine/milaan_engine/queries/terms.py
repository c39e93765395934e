"""How well each word of a text would lead to its source. A rewriter keeps names and terms."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import regex

from milaan_engine import fitted
from milaan_engine.fitted.network import Network
from milaan_engine.languages import HINDI, LANGUAGES
from milaan_engine.model.frequencies import RAREST, STEPS, hashes, rarity
from milaan_engine.queries.prose import Sentence
from milaan_engine.text.folds import fold
from milaan_engine.text.stems import stem
from milaan_engine.text.stop_words import is_stop_word
from milaan_engine.text.word_lists import folded
from milaan_engine.text.words import written_words

# In bits: a word's rarity among pages, if the table lacks it, and how far that lies below its
# rarity in running text.
RAREST_IN_PAGES = 13.5
PAGE_BITS = 7.5
# Repeats count within so many sentences either way.
NEAR = 5

_INFLECTED = regex.compile(r"(?:[ेूु]ं?ग[ाी]|कर|[तन][ाी]|ा(?:ई|या|ए)|[ोओे]|[ाुि](?:ए|या)|ed|ing|ly)$")
_OPTIONAL_MARK = regex.compile("[़ँ]")
_AFTER_NOUN = folded("ने का के की में से को पर of")


@dataclass(frozen=True)
class Terms:
    """The distinct words that a query may hold. Each array has a column for each."""

    words: list[str]
    # A row for each sentence.
    places: np.ndarray
    # -log2 of the share of pages that have the word.
    bits: np.ndarray
    # log2 of the most sentences near each other that have it.
    repeats: np.ndarray
    # The log odds that the source of a rewrite has it.
    kept: np.ndarray

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> "Terms":
        words, places, features = term_features(sentences)
        kept = Network.load("term_kept").odds(features)
        return cls(words, places, features["bits"], features["repeats"], kept)


def stems_of(text: str) -> set[str]:
    folds = map(fold, set(written_words(text)))
    return {stem(one) for one in folds if not is_stop_word(one)}


def term_features(
    sentences: Sequence[Sentence],
) -> tuple[list[str], np.ndarray, dict[str, np.ndarray]]:
    uses = defaultdict(list)
    for row, sentence in enumerate(sentences):
        folds = list(map(fold, sentence.words))
        rarities = rarity(hashes(folds)).tolist()
        for place, term in sentence.terms.items():
            uses[term].append((row, _setting(sentence.words, folds, rarities, place)))
    words = list(uses)
    places = np.zeros((len(sentences), len(words)), bool)
    for column, word in enumerate(words):
        places[[row for row, _ in uses[word]], column] = True
    settings = np.array([np.mean([one for _, one in uses[word]], axis=0) for word in words])
    folds = list(map(fold, words))
    forms = Counter(map(stem, folds))
    in_text = rarity(hashes(folds))
    bits, burst = _in_pages(words, in_text)
    features = {
        "bits": bits,
        "burst": burst,
        "rarity": in_text,
        "unknown": in_text >= RAREST,
        "repeats": np.log2([_most_near(row for row, _ in uses[word]) for word in words]),
        "other_forms": [forms[stem(one)] > 1 for one in folds],
        "inflected": [bool(_INFLECTED.search(one)) for one in folds],
        "has_synonym": [stem(one) in _with_synonyms() for one in folds],
        "optional_mark": [bool(_OPTIONAL_MARK.search(word)) for word in words],
        "conjunct": ["्" in word for word in words],
        "length": np.log2(list(map(len, words))),
        "number": [word.isdigit() for word in words],
        "hindi": list(map(HINDI.in_script, folds)),
        **dict(zip(_SETTING, settings.T, strict=True)),
    }
    return words, places, {name: np.asarray(one, np.float32) for name, one in features.items()}


_SETTING = ("capital", "before", "after", "before_case", "before_verb", "to_end", "around")


def _setting(words: list[str], folds: list[str], rarities: list[float], at: int) -> list[float]:
    following = folds[at + 1] if at + 1 < len(folds) else ""
    return [
        at > 0 and words[at][0].isupper(),
        rarities[at - 1] if at else 0,
        rarities[at + 1] if following else 0,
        following in _AFTER_NOUN,
        following not in _AFTER_NOUN and is_stop_word(following),
        min(len(words) - at, 5),
        sum(rarities) / len(rarities),
    ]


def _most_near(rows: Iterable[int]) -> int:
    ordered = np.fromiter(rows, int)
    ends = np.searchsorted(ordered, ordered + 2 * NEAR, "right")
    return int((ends - np.arange(len(ordered))).max())


def _in_pages(words: list[str], in_text: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As spelt, since a search engine may fold nothing. Burst: log2 of its uses in such a page."""
    table, keys = fitted.load("page_frequencies"), hashes(words)
    rows = np.searchsorted(table["hashes"][:-1], keys)
    is_known = table["hashes"][rows] == keys
    is_hindi = np.array(list(map(HINDI.in_script, words)))
    guessed = np.where(is_hindi, RAREST_IN_PAGES, np.clip(in_text - PAGE_BITS, 1, RAREST_IN_PAGES))
    return (
        np.where(is_known, table["bits"][rows] / STEPS, guessed),
        np.where(is_known, table["burst"][rows] / STEPS, 0.5),
    )


@cache
def _with_synonyms() -> set[str]:
    return stems_of(" ".join(language.synonyms.read_text("utf-8") for language in LANGUAGES))
