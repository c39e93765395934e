"""Finds what a message refers to: by its name in either script, or by its place in a list."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

import regex

from milaan_engine.text.numbers import read_numbers
from milaan_engine.text.skeletons import folds, skeleton
from milaan_engine.text.sounds import sound_key
from milaan_engine.text.words import split_words
from milaan_web.chat.understanding.recogniser import recogniser

# A shorter sound key fits too many words.
MIN_SOUNDS = 4
# The user's own words: a name in quotation marks or after "called", or what follows "note:" or
# "reason:". An essay's "causes of pollution:" is none.
GIVEN = regex.compile(
    r"""["“«](?P<words>[^"”»]{1,300})["”»]
    |(?<=\b(?:called|named)\s+)(?P<words>.{1,150}?)(?=[.\s]*$)
    |(?<=\b(?:note|remark|comment|नोट|टिप्पणी)\b[^:\n]{0,25}?(?::|\b(?:that|saying|ki|कि)\b)\s*)
        (?P<words>[^\s:].*)
    |(?<=(?:^|[,.;।]\s*|\b(?:a|the|my|this|with|(?:हटाने|छो\S{1,2}ने|hatane)\s\S+)\s)
        (?:reason|कारण|वजह|wajah|kaaran|(?<=ka\s)karan)\b[^:\n]{0,40}:\s*)(?P<words>[^\s:].*)""",
    regex.IGNORECASE | regex.VERBOSE | regex.DOTALL,
)
_BEFORE_A_REASON = regex.compile(
    r"(?i)(?<!\S)(?:because|since|as(?= (?:it|that|this|s?he|we|i)\b)|क्योंकि|ky[uo]n?ki)\s"
    r"|(?<=\b(?:reason|कारण|वजह|wajah|kaa?ran)\b[^:\n]{0,40}):"
)
_EVERYONE = regex.compile(
    r"(?i)\b(?:every(?:one|body)|all of (?:them|these)|both of them|(?:whole|entire) class"
    r"|(?:all|every|each|both)(?: \w+){0,2} (?:file|essay|document|student|submission)s?"
    r"|sab(?:hi)? ?k[aeio]|(?:सब|सभी) ?क[ाीेो]|(?:poori|puri|पूरी) (?:class|kaksha|कक्षा|क्लास)"
    r"|(?:sab|sabhi|saa?r[ie]|dono|सब|सभी|सारी|सारे|दोनों) "
    r"(?:file|essay|student|फ\S?ाइल|निबंध|छात्र)\w*)\b"
)
_EXTENSION = regex.compile(r"\.\p{L}{2,4}$")
_VOWEL = regex.compile("[aiu]")
_WITHIN_WORD = regex.compile(r"'s$|(?<=\d)(?=\D)|(?<=\D)(?=\d)")

# "One" is "the second one", and None an ordinal with no noun at all.
Kind = Literal["passage", "source", "document", "one"] | None
KINDS: tuple[Kind, ...] = ("passage", "source", "document", "one", None)
LAST = -1
_NOUNS: dict[Kind, str] = {
    "passage": """passage passages match paragraph para part highlight line sentence hissa hisse
        ansh अंश हिस्सा हिस्से मिलान पैराग्राफ पैरा अनुच्छेद भाग वाक्य पंक्ति पैसेज मैच""",
    "source": "source sources srot strot स्रोत स्त्रोत सोर्स",
    "document": """file files essay essays document documents text student submission paper nibandh
        फ़ाइल फ़ाइलों निबंध दस्तावेज़ पाठ छात्र विद्यार्थी""",
    "one": "one ones wala wale wali vala vale vali वाला वाले वाली",
}
_ORDINALS = {
    1: "first 1st top biggest pehla pehle pehli pahla pahle pahli पहला पहले पहली प्रथम",
    2: "second 2nd dusra dusre dusri doosra doosre doosri दूसरा दूसरे दूसरी",
    3: "third 3rd teesra teesre teesri tisra tisre tisri तीसरा तीसरे तीसरी",
    4: "fourth 4th chautha chauthe chauthi चौथा चौथे चौथी",
    5: "fifth 5th panchva panchve panchvi panchwa पाँचवाँ पाँचवें पाँचवीं",
    6: "sixth 6th chhatha chhathe छठा छठे छठी",
    LAST: "last final aakhri akhri aakhiri antim आख़िरी अंतिम",
}
_KIND_OF = {word: kind for kind, words in _NOUNS.items() for word in folds(words)}
_ORDINAL_OF = {word: number for number, words in _ORDINALS.items() for word in folds(words)}
_NUMBERED = regex.compile(r"(\d{1,4})(?:th|st|nd|rd|वा|वे|वी)")
_NUMBER_SIGNS = set(folds("number no nambar नंबर संख्या क्रमांक"))
_AND = set(folds("and aur और"))
_COUNTED = set(folds("word words shabd day days din शब्द शब्दों दिन"))
_EACH_OTHER = set(folds("ek एक"))
_EXCEPTED = regex.compile(
    r"""\b(?:except|apart\ from|other\ than|(?:all|everyone|everybody)\ but|(?<=,\ |but\ )not)
        \ (?P<words>\S+(?:\ \S+){0,2})
    |(?<!\S)(?P<words>(?:\S+\ )?\S+)\ (?:(?:ke|के)\ (?:alaa?[vw]a|si[vw]a|अलावा|सिवा)
        |(?:ko|को)\ (?:chh?od|छो\S{1,2}?)\ ?(?:ka?r|ke|कर|के)\ (?:sab|baa?ki|सब|बा\S{1,2}ी))""",
    regex.IGNORECASE | regex.VERBOSE,
)


class Place(NamedTuple):
    kind: Kind
    number: int

    def among(self, count: int) -> int | None:
        """Its position in a list of this length."""
        at = count - 1 if self.number == LAST else self.number - 1
        return at if 0 <= at < count else None


def given_words(message: str) -> str | None:
    given = GIVEN.search(message)
    return given["words"].strip() if given else None


def split_reason(message: str) -> tuple[str, str]:
    """The request, and what follows "because" or "reason:"."""
    request, *reason = _BEFORE_A_REASON.split(message, maxsplit=1)
    return request.strip(), "".join(reason).strip()


def means_everyone(message: str) -> bool:
    return bool(_EVERYONE.search(message))


def excepted_words(message: str) -> list[str]:
    """Such as "Ravi" in "everyone except Ravi" and "रवि के अलावा सब"."""
    return [found["words"] for found in _EXCEPTED.finditer(message)]


def _words(text: str) -> list[str]:
    return [part for word in folds(text) for part in _WITHIN_WORD.split(word) if part]


def _keys(word: str) -> set[str]:
    """English spelling hides its vowels: only the consonants of "monsoon" are those of मानसून."""
    if word.isdigit():
        return {word}
    loose = {"~": sound_key(word), "-": _VOWEL.sub("", skeleton(word))}
    return {skeleton(word), *(mark + key for mark, key in loose.items() if len(key) >= MIN_SOUNDS)}


def without(message: str, *names: str) -> str:
    """Its folded words, less those of the names."""
    keys = {key for name in names for word in _words(name) for key in _keys(word)}
    return " ".join(word for word in _words(message) if keys.isdisjoint(_keys(word)))


def _is_telling(word: str) -> bool:
    return not word.isdigit() and not recogniser().vocabulary.is_ordinary(word)


def unusual_words(message: str) -> list[str]:
    return list(filter(_is_telling, _words(message)))


def mentions(message: str, names: Sequence[str], *, in_full: bool = False) -> list[list[int]]:
    """For each name that the message says, the positions of the names that it may stand for.

    A word that any request may hold, such as "essays", tells only as part of a whole name.
    """
    said = _words(message)
    places = defaultdict(set)
    for at, word in enumerate(said):
        for key in _keys(word):
            places[key].add(at)
    fits: dict[frozenset[int], dict[int, bool]] = defaultdict(dict)
    for at, name in enumerate(names):
        found = [set().union(*(places[key] for key in _keys(word))) for word in _words(name)]
        is_whole = all(found[: len(_words(_EXTENSION.sub("", name)))])
        held = frozenset().union(*found)
        is_plain = bool(_EXTENSION.search(name)) and len(held) == 1
        is_told = not in_full and any(_is_telling(said[place]) for place in held)
        if held and (is_told or (is_whole and not is_plain)):
            fits[held][at] = is_whole
    return [
        [at for at, is_whole in fit.items() if is_whole == any(fit.values())]
        for held, fit in sorted(fits.items(), key=lambda item: min(item[0]))
        if not any(held < other for other in fits)
    ]


def with_another_surname(message: str, name: str) -> bool:
    """Such as "Asha Gupta" where the name is "Asha Verma"."""
    said, own = _words(message), {sound_key(word) for word in _words(_EXTENSION.sub("", name))}
    is_own = [sound_key(word) in own for word in said]
    is_partial = sum(is_own) < len(own)
    after = (
        word
        for word, was, still in zip(said[1:], is_own, is_own[1:], strict=False)
        if was and not still
    )
    return is_partial and any(map(_is_telling, after))


def named_in(message: str, names: Sequence[str], *, in_full: bool = False) -> int | None:
    """None if the message names none of them, or leaves a doubt."""
    fitting = [at for mention in mentions(message, names, in_full=in_full) for at in mention]
    return fitting[0] if len(fitting) == 1 else None


def numbers_in(message: str) -> list[int]:
    """Never in words below three: "दो" is also "give", and "one" a pronoun."""
    return [
        int(number.value)
        for number in read_numbers(message, split_words(message))
        if number.value < 10**6 and (number.value > 2 or message[number.start].isdigit())
    ]


def _goes_on(words: list[str], at: int, last: int) -> bool:
    before = [word for word in words[:at] if word not in _AND][-1:]
    return numbers_in(" ".join(before)) == [last] and _COUNTED.isdisjoint(words[at + 1 : at + 2])


def places_in(message: str, *kinds: Kind) -> list[Place]:
    """Such as "passage 3", "the second one" and "तीसरा अंश", of these kinds."""
    words, found = folds(message), []
    for at, word in enumerate(words):
        before = [one for one in words[max(0, at - 2) : at] if one not in _NUMBER_SIGNS]
        after = [_KIND_OF[one] for one in words[at + 1 : at + 4] if one in _KIND_OF]
        following = next((kind for kind in after if kind != "one"), after[0] if after else None)
        numbered = _NUMBERED.fullmatch(word)
        if numbered or (word in _ORDINAL_OF and _EACH_OTHER.isdisjoint(before[-1:])):
            found.append(Place(following, int(numbered[1]) if numbered else _ORDINAL_OF[word]))
        elif number := numbers_in(word):
            if before and _KIND_OF.get(before[-1]) not in (None, "one"):
                found.append(Place(_KIND_OF[before[-1]], number[0]))
            # "Sources 1, 2 and 4", but not "source 1 and 10 words".
            elif found and _goes_on(words, at, found[-1].number):
                found.append(Place(found[-1].kind, number[0]))
            elif not _NUMBER_SIGNS.isdisjoint(words[max(0, at - 1) : at + 2]):
                found.append(Place(following or "one", number[0]))
    return [place for place in found if place.kind in kinds]
