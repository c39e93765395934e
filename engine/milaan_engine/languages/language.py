"""What a language tells the engine.

Word lists are strings, spelt as people write and parted by spaces; `text` folds them.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True, slots=True, kw_only=True)
class Folds:
    """How the spellings of a word become one, in the order of use.

    A disguised word mixes scripts, so these run on every word that is not ASCII, and must leave
    the words of other languages alone.
    """

    # For `str.translate`: other scripts' letters that pass for ours, then our own variants.
    look_alikes: Mapping[int, int] = field(default_factory=dict)
    letters: Mapping[int, int | None] = field(default_factory=dict)
    respell: Callable[[str], str] | None = None
    # Marks that are dropped at a word's end.
    final_marks: str = ""
    # For searching: what `respell` turns into each letter, as a regular expression.
    written_out: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True, kw_only=True)
class NumberWords:
    """Slashes join the spellings of one number, where a word's place gives its value."""

    # From zero, from first and from twenty. Tens are those that a digit's word may follow.
    cardinals: str
    ordinals: str
    tens: str = ""
    # The endings that make an ordinal of a cardinal, and the least cardinal that takes them.
    ordinal_endings: str = ""
    first_regular_ordinal: int = 1
    fractions: Mapping[str, float]
    # Words that add to the number after them.
    shifts: Mapping[str, float] = field(default_factory=dict)
    scales: Mapping[str, float]
    # Words that are scales only after a number.
    bound_scales: Mapping[str, float]
    # The words for each unit, under a name that all languages share.
    units: Mapping[str, str]
    # More often an article, a pronoun or a linking word than a count.
    doubtful: str
    # Numbers that are also verbs, each with the words before it and after it that show the verb.
    verbs: Mapping[str, tuple[str, str]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class Language:
    code: str
    # Its position in `LANGUAGES`, and so its row in the fitted tables.
    number: int

    # These three take a folded word. `sounds` writes its consonants in the letters
    # bcdgjklnprstv, which all languages share; any other letter counts for nothing.
    in_script: Callable[[str], bool]
    stem: Callable[[str], str]
    sounds: Callable[[str], str]
    folds: Folds = field(default_factory=Folds)

    # Function words, which carry grammar rather than content. Negators are content.
    stop_words: str
    negators: str
    numbers: NumberWords
    # Words that agree in gender or number but are too short to stem, each with its plain form.
    agreeing: Mapping[str, str] = field(default_factory=dict)

    # A full stop after an abbreviation ends no sentence; after a closing word it always does.
    abbreviations: str
    closing_words: str = ""
    # A pattern for what carries a sentence on after a closing quotation mark.
    speech_tag: str

    # What stands before a name, a class or a date at the top of an essay.
    form_labels: str
    # With a date, one of these makes a fact that every textbook states in the same words.
    life_events: str
    stock_phrases: tuple[Path, ...]
    synonyms: Path

    def __repr__(self) -> str:
        return f"<Language {self.code}>"
