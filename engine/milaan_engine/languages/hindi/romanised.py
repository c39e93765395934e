"""Hindi typed in Latin letters: the words that show it, and how it is spelt."""

import regex

# Frequent words that English does not have.
MARKERS = """
hai hain ka ki ke ko mein aur nahi nahin tha thi yeh ye bhi kya liye kiya gaya hota hoti hote
karna karte karta karne raha rahe rahi apne apni hum hamare hamari hame jo kuch bahut lekin
kyunki isliye iska uska unka sakta sakte chahiye jata jati hua hui wala wale se ne ek h k kr nhi
gya gyi gaye gayi rha rhi rhe kar karke par pe ho hoga diya diye sabhi baad jab yah woh
pr ab wali dwara
"""
NEGATORS = "nahi nahin"
# It is often typed without capitals, and with h for है.
CLOSING_WORDS = """
h hai hain hu tha thi gaya gya gayi gyi gaye kiya diya liya hua hui hue hoga hogi nahi nhi
"""

_SPELLINGS = """
    कk खkh गg घgh ङn चch छch जj झjh ञn टt ठth डd ढdh णn तt थth दd धdh नn पp फf बb भbh मm यy रr लl
    ळl वv शsh षsh सs हh अa आa इi ईi उu ऊu ऋri एe ऐai ओo औau ाa िi ीi ुu ूu ृri ेe ैai ोo ौau ंn ्
"""
_LETTERS = str.maketrans({entry[0]: entry[1:] for entry in _SPELLINGS.split()})
_INHERENT_VOWEL = regex.compile("(?<=[क-ह])(?=[क-हं])")
_HABITS = {"aa": "a", "ee": "i", "oo": "u", "w": "v", "ph": "f", "z": "j", "q": "k", "chh": "ch"}
_HABIT = regex.compile("|".join(_HABITS))
# Spellings that the sounds do not predict.
_TYPED = """
    mein:में me:में m:में hum:हम ki:की the:थे ye:ये to:तो h:है k:के kr:कर pr:पर pe:पर or:और na:न wo:वह
    nhi:नहीं gya:गया gaye:गए gayi:गई gyi:गई aaye:आए rha:रहा rhi:रही rhe:रहे kai:कई
"""
IRREGULAR = dict(entry.split(":") for entry in _TYPED.split())


def in_latin(folded: str) -> str:
    """The plain Latin spelling of a Devanagari word."""
    return _INHERENT_VOWEL.sub("a", folded).translate(_LETTERS)


def plain_spellings(typed: str) -> list[str]:
    """A typed word as `in_latin` would spell it, and then without a final nasal, as folds are."""
    plain = _HABIT.sub(lambda habit: _HABITS[habit[0]], typed)
    return list(dict.fromkeys([plain, regex.sub("(?<=[aeio])n$", "", plain)]))
