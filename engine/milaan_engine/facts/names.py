"""A name that stands where the other sentence has another name."""

from rapidfuzz.distance import Levenshtein

from milaan_engine.facts.known_names import KNOWN_NAMES, is_description
from milaan_engine.facts.sides import Side
from milaan_engine.languages import HINDI, language_of_word
from milaan_engine.text.sounds import sound_key
from milaan_engine.text.stop_words import is_stop_word
from milaan_engine.text.word_lists import folded

_SPELLING_LIKENESS = 0.7
_BEFORE_NAME = folded("श्री श्रीमती सुश्री डॉ पंडित")
_AFTER_NAME = folded("कुमार कुमारी सिंह शर्मा वर्मा यादव गुप्ता मिश्रा")
_POSTPOSITIONS = folded("ने को से में का के की")
_TIMES = ("day", "month")
_PLACE_ENDINGS = ("पुर", "ाबाद", "गंज", "गढ")
# Capitalised, but free to give way to a synonym.
_TITLES = folded("""
mr mrs ms dr sir president prime minister chief chairman secretary government state states united
court police general king queen god lord university company inc corp co party department ministry
national north south east west not no
""")


def name_changed(a: Side, b: Side) -> bool:
    ours, theirs = _new_names(a, b), _new_names(b, a)
    return (
        any(_same_kind(a, i, b, j) and _same_slot(a, i, b, j) for i in ours for j in theirs)
        or any(_gave_way(a, i, b) for i in ours)
        or any(_gave_way(b, j, a) for j in theirs)
    )


def _gave_way(side: Side, at: int, other: Side) -> bool:
    """Whether an unlisted Hindi word has taken a name's place amid the very same words."""
    if side.fold(at + 1) not in _POSTPOSITIONS or _kind(side.folds[at]) in _TIMES:
        return False
    frame = [side.fold(at + step) for step in (-1, 1, 2)]
    return any(
        [other.fold(j + step) for step in (-1, 1, 2)] == frame
        and not is_description(other.folds[j])
        and other.folds[j] not in KNOWN_NAMES
        and not other.text[other.words[j].start : other.words[j].end].endswith("ों")
        and other.stem(j) not in side.stems
        and not _same_name(side.folds[at], other.folds[j])
        for j in other.content(range(len(other.words)))
    )


def _new_names(side: Side, other: Side) -> list[int]:
    return [
        at
        for at, word in enumerate(side.folds)
        if side.stem(at) not in other.stems
        and _is_name(side, at)
        and not any(_same_name(word, theirs) for theirs in other.folds)
    ]


def _is_name(side: Side, at: int) -> bool:
    word = side.folds[at]
    if is_stop_word(word) or word in _TITLES or is_description(word):
        return False
    if language_of_word(word) is HINDI:
        return (
            word in KNOWN_NAMES
            or (len(word) > 5 and word.endswith(_PLACE_ENDINGS))
            or side.fold(at - 1) in _BEFORE_NAME
            or (side.fold(at + 1) in _AFTER_NAME and side.gap_before(at + 1) == " ")
        )
    written = side.text[side.words[at].start : side.words[at].end]
    if word.removesuffix("'s") in KNOWN_NAMES:
        return written[0].isupper()
    # A capital says nothing at the start, in an abbreviation or in a headline.
    opens = not at or side.gap_before(at).strip() not in ("", ",", "-")
    return (
        len(word) > 2
        and written[0].isupper()
        and written[1].islower()
        and not (opens or _is_headline(side))
    )


def _is_headline(side: Side) -> bool:
    initials = [side.text[side.words[at].start] for at in side.content(range(len(side.words)))]
    return sum(map(str.isupper, initials)) > 0.75 * len(initials)


def _same_name(one: str, other: str) -> bool:
    one, other = one.removesuffix("'s"), other.removesuffix("'s")
    if one in KNOWN_NAMES and other in KNOWN_NAMES:
        return KNOWN_NAMES[one] == KNOWN_NAMES[other]
    if is_stop_word(other):
        return False
    if language_of_word(one) is not language_of_word(other):
        return Levenshtein.normalized_similarity(sound_key(one), sound_key(other)) >= 0.6
    return (
        sound_key(one) == sound_key(other)
        or (len(other) > 2 and (one in other or other in one))
        or Levenshtein.normalized_similarity(one, other) >= _SPELLING_LIKENESS
    )


def _kind(word: str) -> str | None:
    return KNOWN_NAMES[word][0] if word in KNOWN_NAMES else None


def _same_kind(a: Side, i: int, b: Side, j: int) -> bool:
    kinds = {_kind(a.folds[i]), _kind(b.folds[j])}
    return len(kinds) == 1 or (None in kinds and kinds.isdisjoint(_TIMES))


def _same_slot(a: Side, i: int, b: Side, j: int) -> bool:
    (before_a, after_a), (before_b, after_b) = a.neighbours(i, i, 1), b.neighbours(j, j, 1)
    if a.language is not b.language:
        # Word order differs, so any neighbour will do, or the link between the two names.
        near = a.linked_to(before_a + after_a)
        return j in a.partners[i] or not near.isdisjoint(before_b + after_b)
    before = not a.linked_to(before_a).isdisjoint(before_b)
    after = not a.linked_to(after_a).isdisjoint(after_b)
    # One neighbour is enough if the words that touch the names agree as well: … ने, in ….
    touching = a.fold(i - 1) == b.fold(j - 1) or a.fold(i + 1) == b.fold(j + 1)
    return (before and after) or (touching and (before or after or j in a.partners[i]))
