"""The feature vector of Algorithm 1, and the noun and verb features of the conclusion."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from rapidfuzz.distance import Indel
from soundex import Soundex

from milaan_engine.scorers.papers.scorer import TreePair
from milaan_engine.scorers.papers.tokens import Token, Tree
from milaan_engine.text.stems import stem

# Columns: tags, stems, Soundex; stems and Soundex of nouns; stems and Soundex of verbs.
COLUMNS = {
    "plain": [0, 1, 2],
    "nouns": [0, 1, 2, 3, 4],
    "verbs": [0, 1, 2, 5, 6],
    "nouns-verbs": [0, 1, 2, 3, 4, 5, 6],
}
_SOUNDEX = Soundex()


@lru_cache(maxsize=100_000)
def soundex_code(word: str) -> str:
    """Codes are compared as text: the library's `compare` ignores the first letter."""
    return _SOUNDEX.soundex(word) if word else ""


def feature_table(pairs: Sequence[TreePair]) -> np.ndarray:
    # fuzzywuzzy's ratio, which the paper used: Levenshtein with a substitution costing two.
    rows = [list(map(Indel.normalized_similarity, _strings(a), _strings(b))) for a, b in pairs]
    return np.array(rows)


def _strings(tree: Tree) -> list[str]:
    words = [token for token in tree if token.is_word]
    nouns = [token for token in words if token.upos in ("NOUN", "PROPN")]
    verbs = [token for token in words if token.upos == "VERB"]
    tags = " ".join(token.xpos for token in words)
    return [tags, *_stems_and_codes(words), *_stems_and_codes(nouns), *_stems_and_codes(verbs)]


def _stems_and_codes(words: Sequence[Token]) -> tuple[str, str]:
    folds = [token.fold for token in words]
    return " ".join(map(stem, folds)), " ".join(map(soundex_code, folds))
