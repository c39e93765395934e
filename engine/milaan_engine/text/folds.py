"""Spelling folds: one form for all the ways in which a word is typed or disguised."""

import unicodedata
from functools import lru_cache

import regex

INVISIBLE = r"\p{Cf}\p{Default_Ignorable_Code_Point}"

# Cyrillic and Greek letters that are drawn like Latin ones.
LOOK_ALIKES = str.maketrans(
    "аеорсухіјѕԁһԛԝӏАВЕКМНОРСТХУІЈЅοανικρυΑΒΕΖΗΙΚΜΝΟΡΤΥΧıɑɡ",
    "aeopcyxijsdhqwlABEKMHOPCTXYIJSoavikpuABEZHIKMNOPTYXiag",
)

_DEVANAGARI = 0x900
# Bengali, Gurmukhi and Gujarati are laid out like Devanagari, and many letters look the same.
_SISTER_SCRIPTS = {
    block + offset: _DEVANAGARI + offset
    for block in (0x980, 0xA00, 0xA80)
    for offset in range(0x70)
}
_CLEAN = LOOK_ALIKES | _SISTER_SCRIPTS
_INVISIBLE = regex.compile(f"[{INVISIBLE}]")

_LETTERS = str.maketrans(
    "०१२३४५६७८९ँॉऑॅऍॆॊऎऒ’", "0123456789ंाआेएेोएओ'", "़ऽ," + "".join(map(chr, range(0x300, 0x370)))
)
_TYPED_APART = {"अा": "आ", "अो": "ओ", "अौ": "औ", "ाे": "ो", "ाै": "ौ", "एे": "ऐ", "आे": "ओ", "आै": "औ"}
_GLIDES = {"यी": "ई", "ये": "ए", "यि": "इ"}
_RESPELT = {"अाे": "ओ", "अाै": "औ"} | _TYPED_APART | _GLIDES
_VARIANT = regex.compile(
    "अाे|अाै|" + "|".join(_TYPED_APART) + r"|(?<=[^्])य[ीेि]|[ङञणन]्(?=[क-घच-झट-ढत-धशषस])|म्(?=[प-भ])"
)
_SLIP = regex.compile(r"([ंा-्])\1+|(ं)([ा-ौ])")


def clean(word: str) -> str:
    """The word as it looks on the page: no invisible characters, no look-alike letters."""
    if "\n" in word:
        word = "".join(word.replace("-", "").split())
    if word.isascii():
        return word
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", word)).translate(_CLEAN)


def fold_letters(word: str) -> str:
    """The folds that also hold for a part of a word."""
    if word.isascii():
        return clean(word).lower().replace(",", "")
    folded = unicodedata.normalize("NFD", clean(word)).lower().translate(_LETTERS)
    folded = _SLIP.sub(lambda slip: slip[1] or slip[3] + slip[2], folded)
    return _VARIANT.sub(lambda variant: _RESPELT.get(variant[0], "ं"), folded)


@lru_cache(maxsize=1 << 17)
def fold(word: str) -> str:
    # A final nasal, visarga or halant is the mark that typists drop most: नहीं, अतः, भगवान्.
    return fold_letters(word).rstrip("ंः्") or word
