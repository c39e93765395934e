"""Which language a text is in, and which of its passages Milaan cannot judge in full.

A sentence with a function word of Hindi or English passes at once. Only stretches without any are
looked at more closely, so ordinary text costs little and a detector's slips cannot touch it.
The detector takes a second and 100 MB to load, so it is asked last.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, Literal

import regex

from milaan_engine.languages.hindi.romanised import MARKERS
from milaan_engine.results import Span, Unchecked
from milaan_engine.text import spelling

Language = Literal[
    "hindi", "english", "romanised-hindi", "marathi", "nepali", "sanskrit", "legacy-font", "foreign"
]


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


# Frequent words that each language does not share with those it could be taken for.
_HINDI = _words("है हैं में से और था थे थी के नहीं लिए गया किया यह कि भी इस हुआ हुई हुए रहा रहे गए")
_ENGLISH = _words(
    """the and that with this from which have has were been it its they their you she his would
    there what when who can our for not"""
)
# Frequent in English, but words of Dutch, French or romanised Hindi too.
_ENGLISH_TOO = _words(
    """of to is are we be by or but had in a an as at on it i he was her him so no my me if do all
    one up out will into than then them these more some such only other about"""
)
_ANY_ENGLISH = _ENGLISH | _ENGLISH_TOO
_ROMANISED = _words(MARKERS)
# The keys that type है, हैं, के, की, में, और, से … in Kruti Dev and DevLys. Case matters.
_KRUTI_DEV = _words(
    """gS gSa gSaA gSA gS] gSa] ds dh dk dks esa eas vkSj ls ij us fd Hkh ;g ,d Fkk Fkh Fks FkkA
    FkhA FksA ugha fy, fd;k x;k bl tks dj gks gh rks ,oa rFkk og ;k vius viuh jgk jgs djus }kjk ge
    gksrk gksrh tkrk tkrh ldrk x;kA fd;kA gq, gqvk mu ml mls bu tc dqN cgqr lkFk ckn"""
)
# The same words in Chanakya and Shusha, which Milaan recognises but does not convert.
_OTHER_LEGACY = _words(
    """ãñ ãñ´ ãñÐ ãñ´Ð ·¤æ ·¤è ·Ô¤ ·ð¤ ·¤ô ·¤æð ×ð´ ¥õÚU ¥æñÚU âð Ùð ÂÚU Öè ç·¤ °·¤
    hO hOM hO. hOM. kI kao maoM AaOr sao nao BaI ik yah Aqavaa qaa nahIM ilae"""
)
# The detector takes Hindi lists of names for these languages, so their own words must agree.
_NEIGHBOURS: dict[str, tuple[Language, regex.Pattern[str]]] = {
    "mr": ("marathi", regex.compile("आहे.?|आणि|नाही|केल[ाेी]|झाल.+|हे|त्या.+|.+च्या|.+ाच[ेाी]|.+ांन[ाी]")),
    "ne": ("nepali", regex.compile("छ|छन्?|र|पनि|थियो|गर्.+|.+(ेको|एको|हरू|हरु|लाई|[नद]्?छ|छन्)")),
    "sa": ("sanskrit", regex.compile("च|[अइ]ति|अस्ति|एव|अपि|.+(ः|म्|ेषु|स्य|न्ति)")),
}
# With Nigerian Pidgin, the detector's near miss for English.
_JUDGED = {"hi", "en", "pcm"}

_COPYING_ONLY = "Checked for copying only: rewording and translation are not judged in {}."
_VERDICTS: dict[Language, tuple[str, str]] = {
    "romanised-hindi": (
        "copying-only",
        "Romanised Hindi is checked for copying, but only roughly for rewording.",
    ),
    "marathi": ("copying-only", _COPYING_ONLY.format("Marathi")),
    "nepali": ("copying-only", _COPYING_ONLY.format("Nepali")),
    "sanskrit": ("copying-only", _COPYING_ONLY.format("Sanskrit")),
    "legacy-font": ("legacy-font", "Typed in a legacy Hindi font; convert it to Unicode."),
    "foreign": ("foreign", "Written in a language other than Hindi or English."),
}

_WORD = regex.compile(r"[\p{L}\p{M}]+")
_DEVANAGARI = regex.compile(r"\p{Devanagari}")
_LATIN = regex.compile(r"\p{Latin}")
_SMALL_WORD = regex.compile(r"\b\p{Ll}{2}")
_FEWEST_WORDS = 8
_SAMPLE = 20_000


def language_of(text: str) -> Language:
    """The main language. A text that shows no sign of another counts as its script's."""
    words = _WORD.findall(text[:_SAMPLE])
    other = None if _is_ordinary(words, share=0.08) else _other_language(text[:_SAMPLE])
    devanagari = sum(1 for word in words if _DEVANAGARI.match(word))
    return other or ("hindi" if 2 * devanagari >= len(words) else "english")


def marks_romanised(word: str) -> bool:
    return word.lower() in _ROMANISED


def is_romanised(words: Sequence[str]) -> bool:
    """Of one sentence, which may be too short for `language_of` to be sure."""
    lower = [word.lower() for word in words]
    hindi = sum(word in _ROMANISED for word in lower)
    return hindi >= 2 and hindi > sum(word in _ENGLISH or word in _HINDI for word in lower)


def unjudged_passages(text: str, sentences: Sequence[Span]) -> list[Unchecked]:
    """The stretches of `sentences` that are in neither Hindi nor English."""
    passages = []
    for start, end in _doubtful_stretches(text, sentences):
        if language := _other_language(text[start:end]):
            passages.append(Unchecked(start, end, *_VERDICTS[language]))
    return passages


def kruti_dev_share(text: str, kinds: int = 2) -> float:
    """The share of tokens that are Hindi function words as Kruti Dev types them.

    Prose in that font has about 0.3; English and romanised Hindi have next to none. Fewer than
    `kinds` different ones count as none: one token over and over is a unit or a variable.
    """
    return _share(text, _KRUTI_DEV, kinds)


def is_legacy(text: str) -> bool:
    return kruti_dev_share(text) >= 0.12 or _share(text, _OTHER_LEGACY, kinds=3) >= 0.1


def english_share(text: str) -> float:
    """The share of tokens that are English function words: about 0.4 in English prose."""
    tokens = text.lower().split()
    return sum(map(_ANY_ENGLISH.__contains__, tokens)) / max(len(tokens), 1)


def _share(text: str, markers: frozenset[str], kinds: int) -> float:
    tokens = text.split()
    found = markers.intersection(tokens)
    return sum(token in found for token in tokens) / len(tokens) if len(found) >= kinds else 0.0


def _doubtful_stretches(text: str, sentences: Sequence[Span]) -> Iterator[Span]:
    stretch: Span | None = None
    for start, end in sentences:
        if not _is_ordinary(_WORD.findall(text, int(start), int(end)), share=0.05):
            stretch = Span(stretch[0] if stretch else int(start), int(end))
        elif stretch:
            yield stretch
            stretch = None
    if stretch:
        yield stretch


def _is_ordinary(words: list[str], share: float) -> bool:
    lower = [word.lower() for word in words]
    own = sum(word in _HINDI or word in _ENGLISH for word in lower)
    # "the" is a word of romanised Hindi too.
    return own > share * len(words) and own >= sum(word in _ROMANISED for word in lower)


@cache
def _detector() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def _other_language(passage: str) -> Language | None:
    words = _WORD.findall(passage.lower())
    if is_legacy(passage):
        return "legacy-font"
    unknown_script = [w for w in words if not (_DEVANAGARI.match(w) or _LATIN.match(w))]
    # Counted in letters, since Chinese and Thai put no spaces between words.
    if len("".join(unknown_script)) > max(10, len("".join(words)) / 2):
        return "foreign"
    romanised = [word for word in words if word in _ROMANISED]
    if len(set(romanised)) >= 3 and len(romanised) >= 0.15 * len(words):
        return "romanised-hindi"
    if len(words) < _FEWEST_WORDS:
        return None
    neighbours = {
        code: language
        for code, (language, own_word) in _NEIGHBOURS.items()
        if sum(1 for word in words if own_word.fullmatch(word)) >= max(2, len(words) / 12)
    }
    # Names and references, which are mostly capitalised, are in no language.
    is_prose = len(_SMALL_WORD.findall(passage)) > 0.45 * len(words)
    may_be_foreign = is_prose and not _looks_english(passage)
    if not (neighbours or may_be_foreign):
        return None
    code, probability = _detector().classify(" ".join(words))
    if probability < 0.5 or code in _JUDGED:
        return None
    return neighbours.get(code) if code in _NEIGHBOURS or not may_be_foreign else "foreign"


def _looks_english(passage: str) -> bool:
    surprise = spelling.bits_a_letter(spelling.ENGLISH.words(passage), spelling.ENGLISH)
    return surprise - 2 * english_share(passage) < 3
