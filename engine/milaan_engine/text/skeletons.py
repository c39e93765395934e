"""One spelling for a word in Devanagari and in Latin letters, so that the two share all else."""

from functools import lru_cache

import regex

from milaan_engine.text.words import split_words

_CONSONANTS = dict(
    zip(
        "कखगघङचछजझञटठडढणतथदधनपफबभमयरलळवशषसह",
        "k kh g gh n ch chh j jh n t th d dh n t th d dh n p ph b bh m y r l l v sh sh s h".split(),  # noqa: SIM905
        strict=True,
    )
)
_VOWELS = "aa i ee u oo ri e ai o au".split()  # noqa: SIM905
_SIGNS = dict(zip("ािीुूृेैोौ्", [*_VOWELS, ""], strict=True))
_LETTERS = dict(zip("आइईउऊऋएऐओऔअंः", [*_VOWELS, "a", "n", ""], strict=True))
_SYLLABLE = regex.compile(f"([{''.join(_CONSONANTS)}])([{''.join(_SIGNS)}])?|(.)")
# The inherent vowel is silent at a word's end, unless two consonants come before it.
_SILENT = regex.compile(r"(?<=[aeiouA](?:[^aeiouA]h{0,2}|n[^aeiouA]h?))A$")
# And between two syllables that have theirs: नकली is nakli.
_SKIPPED = regex.compile(r"(?r)(?<=[aeiouA][^aeiouA]h?)A(?=[^aeiouA]h?[aeiouA])")
# What people spell in several ways.
_ALIKE = {
    "chh": "c", "ch": "c", "ck": "k", "c": "k", "ph": "f", "sh": "s", "w": "v", "z": "j", "q": "k",
    "x": "ks", "ai": "i", "ei": "i", "e": "i", "au": "u", "o": "u", "iy": "i", "nh": "ng",
}  # fmt: skip
_VARIANT = regex.compile("|".join(_ALIKE))
_UNSTABLE = regex.compile(r"(?<=.)a(?=.)|(?<=[kgjtdb])h")
_DOUBLE = regex.compile(r"([a-z])\1+")


def folds(text: str) -> list[str]:
    return [word.fold for word in split_words(text)]


def romanised(fold: str) -> str:
    def latin(syllable: regex.Match[str]) -> str:
        consonant, sign, other = syllable.groups()
        if consonant:
            return _CONSONANTS[consonant] + (_SIGNS[sign] if sign else "A")
        return _LETTERS.get(other, other)

    if fold.isascii():
        return fold
    return _SKIPPED.sub("", _SILENT.sub("", _SYLLABLE.sub(latin, fold))).lower()


@lru_cache(maxsize=1 << 16)
def skeleton(fold: str) -> str:
    """रवि and Ravi give `rvi`. A last vowel stays, or Karan would be "karna"."""
    plain = _VARIANT.sub(lambda letters: _ALIKE[letters[0]], _DOUBLE.sub(r"\1", romanised(fold)))
    return _DOUBLE.sub(r"\1", _UNSTABLE.sub("", plain))
