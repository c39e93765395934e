"""The chat's words and cues, matched with the engine's folds, stems and sound keys."""

import tomllib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import OSA

from milaan_engine.text.sounds import sound_key
from milaan_engine.text.stems import stem
from milaan_engine.text.stop_words import is_stop_word
from milaan_engine.text.words import split_words

# A shorter sound key fits too many words.
MIN_SOUNDS = 4
# Short English words lie a letter or a vowel from one another: think and thank, street and start.
MIN_LATIN_LETTERS = 7


@dataclass(frozen=True)
class Cue:
    request: str
    ideas: frozenset[str]
    weight: int


class Vocabulary:
    def __init__(self, path: Path) -> None:
        source = tomllib.loads(path.read_text(encoding="utf-8"))
        self.cues = [
            Cue(request, frozenset(cue.replace("?", "").split()), len(cue.split()) - cue.count("?"))
            for request, cues in source["cues"].items()
            for cue in cues
        ]
        self.filler = set(folds(source["filler"]["words"]))
        self._by_fold = _ideas_by(str, source["ideas"])
        self._by_stem = _ideas_by(stem, source["ideas"])
        self._by_sound = _ideas_by(sound_key, source["ideas"])

    def ideas(self, word: str) -> set[str] | None:
        """What a folded word can stand for; None for a word that is foreign to the chat."""
        if word in self._by_fold:
            return self._by_fold[word]
        if word in self.filler or is_stop_word(word) or word.isdigit():
            return set()
        if stem(word) in self._by_stem:
            return self._by_stem[stem(word)]
        if word.isascii():
            if len(word.removesuffix("ing")) < MIN_LATIN_LETTERS:
                return None
            stems = list(self._by_stem)
            if near := process.extractOne(stem(word), stems, scorer=OSA.distance, score_cutoff=1):
                return self._by_stem[near[0]]
        sounds = sound_key(word)
        return self._by_sound.get(sounds) if len(sounds) >= MIN_SOUNDS else None

    def best_cue(self, ideas: set[str]) -> Cue | None:
        held = [cue for cue in self.cues if cue.ideas <= ideas]
        return max(held, key=lambda cue: cue.weight, default=None)


def folds(text: str) -> list[str]:
    return [word.fold for word in split_words(text)]


def _ideas_by(key: Callable[[str], str], ideas: dict[str, str]) -> dict[str, set[str]]:
    table = defaultdict(set)
    for idea, words in ideas.items():
        for word in folds(words):
            table[key(word)].add(idea)
    return dict(table)


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary(Path(__file__).with_name("vocabulary.toml"))
