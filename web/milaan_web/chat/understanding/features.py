"""What the recogniser sees of a message: hashes of its letters, words, word classes and shape."""

from functools import lru_cache
from itertools import pairwise

import regex

from milaan_engine.text.skeletons import folds, skeleton
from milaan_engine.text.sounds import sound_key
from milaan_web.chat.understanding.questions import is_question
from milaan_web.chat.understanding.vocabulary import Vocabulary, hashed

# Stands for a name of the user's own, which may hold any words.
NAME = "xname"
FULL_STOPS = (".", "।")
GRAM_LENGTHS = (3, 4, 5)
# A denial turns the words near it into their opposites, in whichever order they stand.
DENIALS = set(folds("not no never stop mat nahi nahin nhi nai na मत नहीं न ना"))
# "Stop" is a request itself, and "no" mostly an interjection.
NEGATORS = DENIALS - {"stop", "no"}
DENIAL_REACH = 3
# A denial passes over these, to the verb: "not to be counted", "count mat karo".
_AUXILIARIES = set(
    folds(
        "to be get need want you karo karna karein kare kijiye kro kiya ho hona honi hone hai "
        "करो करना करें कीजिए किया हो हों होना होनी होने है हैं चाहिए chahiye"
    )
)
_CONTRACTED = regex.compile(
    r"(?i)\b(do|does|did|is|are|was|were|has|have|should|must|need|would|could|wo|ca)n['’]?t\b"
    r"|\b(can)not\b"
)
_NUMBER = regex.compile(r"\d+")


@lru_cache(maxsize=1 << 16)
def _of_word(word: str, is_denied: bool) -> tuple[int, ...]:
    """A denied word shares nothing with the plain one, whose opposite it is."""
    padded = f"<{skeleton(word)}>"
    grams = (padded[at : at + n] for n in GRAM_LENGTHS for at in range(len(padded) - n + 1))
    named = (f"word {word}", f"skeleton {padded}", f"sound {sound_key(word)}")
    return tuple(hashed(f"!{one}" if is_denied else one) for one in (*named, *grams))


def plain_words(message: str) -> list[str]:
    """Every "n't" is a "not"."""
    return folds(_CONTRACTED.sub(r"\1\2 not", message))


def _denied(words: list[str]) -> set[int]:
    """The verb after each denial, or else the word before it. A last "na" means "please"."""
    found = set()
    for at, word in enumerate(words):
        is_denial = word in NEGATORS or words[at : at + 2] == ["no", "need"]
        if is_denial and words[at:] not in (["na"], ["ना"]):
            after = (n for n in range(at + 1, len(words)) if words[n] not in _AUXILIARIES)
            is_last = word not in ("not", "no") and _AUXILIARIES.issuperset(words[at + 1 : at + 2])
            found.add(at - 1 if is_last else next(after, at - 1))
    return found


def _shape(words: list[str], heads: list[str], vocabulary: Vocabulary) -> list[str]:
    """How many words no request has, and where: "the ? of ?" is a text's, "? vs ?" a request's."""
    strange = [not vocabulary.is_ordinary(word) and word not in (NAME, "0") for word in words]
    shape = [
        "?" if is_strange else head
        for is_strange, head in zip([0, *strange, 0], heads, strict=True)
    ]
    runs = (shape[at : at + n] for n in (2, 3) for at in range(len(shape) - n + 1))
    found = [f"shape {' '.join(run)}" for run in runs if "?" in run]
    found += [f"strange {n} {copy}" for n in range(min(6, sum(strange))) for copy in range(3)]
    return found + [f"tenths {n}" for n in range(10 * sum(strange) // max(1, len(words)))]


def features(message: str, attached: bool, vocabulary: Vocabulary) -> list[int]:
    words = [_NUMBER.sub("0", word) for word in plain_words(message)]
    denied = _denied(words)
    heads = ["<", *("!" * (at in denied) + skeleton(w)[:5] for at, w in enumerate(words)), ">"]
    others = [f"next {one} {other}" for one, other in pairwise(heads)]
    others += [f"skip {one} {other}" for one, other in zip(heads, heads[2:], strict=False)]
    for at in (at for at, word in enumerate(words, 1) if word in DENIALS):
        near = heads[max(0, at - DENIAL_REACH) : at + DENIAL_REACH + 1]
        others += [f"not {head[:length]} {length}" for head in near for length in (2, 3, 4, 5)]
    others += [f"length {len(words).bit_length()}", f"attached {attached}"]
    # Several times over, so that each weighs as much as a word does.
    others += [f"question {copy}" for copy in range(8 * is_question(message))]
    others += [f"denial {copy}" for copy in range(6 * (not DENIALS.isdisjoint(words)))]
    others += [f"mark {mark}" for mark in "?:" if mark in message]
    others += [f"full stop {copy}" for copy in range(4 * message.rstrip().endswith(FULL_STOPS))]
    for at, word in enumerate(words):
        classes = enumerate(vocabulary.classes(word))
        others += [f"class {at in denied} {level} {one}" for level, one in classes]
    others += _shape(words, heads, vocabulary)
    of_words = (one for at, word in enumerate(words) for one in _of_word(word, at in denied))
    return sorted({*map(hashed, others), *of_words})
