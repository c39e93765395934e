"""The ways in which one Hindi word is spelt, typed or disguised."""

import re

from milaan_engine.languages.language import Folds

_DEVANAGARI = 0x900
# Bengali, Gurmukhi and Gujarati are laid out like Devanagari, and many letters look the same.
_SISTER_SCRIPTS = {
    block + offset: _DEVANAGARI + offset
    for block in (0x980, 0xA00, 0xA80)
    for offset in range(0x70)
}

_TYPED_APART = {"अा": "आ", "अो": "ओ", "अौ": "औ", "ाे": "ो", "ाै": "ौ", "एे": "ऐ", "आे": "ओ", "आै": "औ"}
_GLIDES = {"यी": "ई", "ये": "ए", "यि": "इ"}
_RESPELT = {"अाे": "ओ", "अाै": "औ"} | _TYPED_APART | _GLIDES
_VARIANT = re.compile(
    "अाे|अाै|" + "|".join(_TYPED_APART) + r"|(?<=[^्])य[ीेि]|[ङञणन]्(?=[क-घच-झट-ढत-धशषस])|म्(?=[प-भ])"
)
_SLIP = re.compile(r"([ंा-्])\1+|(ं)([ा-ौ])")


def _respell(word: str) -> str:
    word = _SLIP.sub(lambda slip: slip[1] or slip[3] + slip[2], word)
    return _VARIANT.sub(lambda variant: _RESPELT.get(variant[0], "ं"), word)


FOLDS = Folds(
    look_alikes=_SISTER_SCRIPTS,
    letters=str.maketrans("०१२३४५६७८९ँॉऑॅऍॆॊऎऒ", "0123456789ंाआेएेोएओ", "़ऽ"),
    respell=_respell,
    # A final nasal, visarga or halant is the mark that typists drop most: नहीं, अतः, भगवान्.
    final_marks="ंः्",
    written_out={"ं": "[ङञणनम]्"}
    | {
        letter: "|".join(typed for typed, plain in _RESPELT.items() if plain == letter)
        for letter in _RESPELT.values()
    },
)
