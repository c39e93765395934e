"""English. Its rules also serve any other word in Latin letters."""

import re
from pathlib import Path

import regex

from milaan_engine.languages.english.numbers import NUMBERS
from milaan_engine.languages.language import Language

_FOLDER = Path(__file__).parent

_STOP_WORDS = """
a an the and or but if so as of to in on at by for with from into onto about than then that this
these those there here it its it's is are was were be been being am has have had having do does
did will would shall should can could may might must i me my we us our you your he him his she
her they them their who whom whose which what when where while also too such some any just
"""

_ENDING = re.compile(r"(?<=...)(?:'s|ies|ied|ings?|ed|es|(?<![su])s|ly|e|y)$")
_DOUBLED = regex.compile(r"(?<=..([^aeiouls\d]))\1$")

_SOUNDS = {
    "tion": "sn", "sion": "sn", "chr": "kr", "sch": "sk", "ch": "c", "ck": "k", "ce": "s",
    "ci": "s", "cy": "s", "c": "k", "q": "k", "x": "ks", "z": "j", "f": "p", "w": "v",
    "ow": "", "aw": "v", "ight": "t", "m": "n",
}  # fmt: skip
_SPELLING = re.compile("|".join(_SOUNDS))


def _stem(folded: str) -> str:
    stem = _ENDING.sub("", folded, count=1)
    return _DOUBLED.sub("", stem) if stem[-1:] == stem[-2:-1] else stem


def _sounds(folded: str) -> str:
    return _SPELLING.sub(lambda letters: _SOUNDS[letters[0]], folded)


ENGLISH = Language(
    code="en",
    number=0,
    in_script=str.isascii,
    stem=_stem,
    sounds=_sounds,
    stop_words=_STOP_WORDS,
    negators="""not no never cannot nobody nothing none neither nor nowhere
    dont doesnt didnt isnt wasnt""",
    numbers=NUMBERS,
    abbreviations="""mr mrs ms dr prof sr jr st rs vs vol pp fig smt shri lt col gen capt rev hon mt
    approx jan feb aug sept oct nov dec""",
    speech_tag="[a-z]",
    form_labels="""
        name class roll no number section date subject school college university teacher student id
        course semester session department topic title assignment by to email phone mobile year naam
    """,
    life_events="born birth died death",
    stock_phrases=(_FOLDER / "formulas.txt", _FOLDER / "sayings.txt"),
    synonyms=_FOLDER / "synonyms.txt",
)
