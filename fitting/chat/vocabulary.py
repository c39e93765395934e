"""The words of the example messages, and the classes through which other words are known."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from sklearn.cluster import MiniBatchKMeans

from fitting.chat.examples import Pattern, name_words, with_manners
from fitting.chat.lessons import spellings
from milaan_engine.model.lexicon import load_lexicon
from milaan_engine.model.pieces import unit
from milaan_engine.text.skeletons import folds
from milaan_web.chat.understanding.features import NAME
from milaan_web.chat.understanding.recogniser import TEXT
from milaan_web.chat.understanding.vocabulary import Vocabulary, hashed, romanised_key

MOSTLY = 12
HINDI, BORROWED, ENGLISH = 3.0, -0.4, -1.5
WORDS = 40_000
# A word of the Hindi messages that the texts have this often is English too, such as "report".
ENGLISH_TOO = 20
CLUSTERS = (150, 700, 2500)


class RequestWords(NamedTuple):
    # For each word but names, how strongly it shows a message to be Hindi.
    leanings: dict[str, float]
    # Those of several patterns. The rest stay strange, as a few words of any real message are.
    ordinary: set[str]


def request_words(patterns: Sequence[Pattern], random: Random) -> RequestWords:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    holders: dict[str, set[Pattern]] = defaultdict(set)
    names = {NAME, *name_words()}
    for pattern in (one for one in patterns if one.label != TEXT or "aside" in one.text):
        for _ in range(spellings(pattern)):
            for word in {*folds(with_manners(pattern, random, names=False))} - names:
                counts[word][pattern.language] += 1
                holders[word].add(pattern)
    leanings = {word: _leaning(count) for word, count in sorted(counts.items())}
    return RequestWords(leanings, {word for word in counts if len(holders[word]) > 1})


def _leaning(count: Counter[str]) -> float:
    """Hindi speakers borrow any English word, so one of those says little, and never "Hindi"."""
    if count["hi"] > MOSTLY * count["en"]:
        return HINDI
    return ENGLISH if count["en"] > MOSTLY * count["hi"] else BORROWED


def fit_vocabulary(texts: Iterable[str], asked: RequestWords) -> Vocabulary:
    return Vocabulary(
        {
            "words": np.array(list(map(hashed, asked.leanings)), np.uint32),
            "hindi": np.array(list(asked.leanings.values()), np.float32),
            "ordinary": np.array(sorted(map(hashed, asked.ordinary)), np.uint32),
            **_classes(texts, asked.leanings),
        }
    )


def _classes(texts: Iterable[str], leanings: dict[str, float]) -> dict[str, np.ndarray]:
    counts = Counter(word for text in texts for word in folds(text) if not word[0].isdigit())
    # The vectors know nothing of romanised Hindi, which takes the class of its Devanagari form.
    romanised = {
        word
        for word, hindi in leanings.items()
        if word.isascii() and hindi > 0 and counts[word] <= ENGLISH_TOO
    }
    common = (word for word, _ in counts.most_common(WORDS))
    words = [word for word in dict.fromkeys([*leanings, *common]) if word not in romanised]
    vectors = load_lexicon().look_up(words).vectors
    classes = np.transpose([_clusters(vectors, count) for count in CLUSTERS])
    rows = {hashed(word): row for row, word in enumerate(words)}
    for row in sorted(range(len(words)), key=lambda row: counts[words[row]]):
        if not words[row].isascii():
            rows[romanised_key(words[row])] = row
    return {
        "classed": np.array(list(rows), np.uint32),
        "classes": np.ascontiguousarray(classes[list(rows.values())], np.uint16),
    }


def _clusters(vectors: np.ndarray, count: int) -> np.ndarray:
    means = MiniBatchKMeans(
        count, init="random", n_init=1, batch_size=8192, max_iter=10, random_state=0
    )
    # By angle: by distance, one vague centre near the origin would take most words.
    return (vectors @ unit(means.fit(vectors).cluster_centers_).T).argmax(axis=1)
