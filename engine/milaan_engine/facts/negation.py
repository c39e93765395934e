"""A clause that both sentences share and only one of them negates."""

from milaan_engine.facts.denials import (
    IMPLICIT,
    IMPLICIT_IN_TRANSLATION,
    denies,
    is_idiom,
    negators,
)
from milaan_engine.facts.opposites import are_opposites, looks_negative
from milaan_engine.facts.sides import Side
from milaan_engine.languages import HINDI, language_of_word
from milaan_engine.text.word_lists import folded

# The share of the negated clause's content words that the other sentence must have.
_SHARED = 0.6
_SHARED_IN_TRANSLATION = 0.5

# "I don't think he will" moves the negation out of its clause.
_RAISING = folded("think believe seem suppose want expect लगता लगा सोचता मानता चाहता")
_LIGHT = folded("""
पाया पाई पाए पाता पाती पाते पा सका सकी सके सकेगा सकेगी सकेंगे करेगा करेगी करेंगे करूँगा करो चाहिए
देगा देगी देंगे देता देती देते जाएंगे रहेगा कभी अभी बिल्कुल yet even ever really always longer
""")


def negation_changed(a: Side, b: Side) -> bool:
    in_a, in_b = negators(a), negators(b)
    return _only_here(a, in_a, b, in_b) or _only_here(b, in_b, a, in_a)


def _only_here(side: Side, ours: list[int], other: Side, theirs: list[int]) -> bool:
    theirs = [at for at in theirs if other.folds[at] != "मत" or denies(other, at)]
    if side.language is not other.language:
        # Translation moves clauses about too freely to say which of two negations is whose.
        return not theirs and any(
            denies(side, at)
            and not is_idiom(side, at)
            and _affirmed_in_translation(side, at, other)
            for at in ours
        )
    if theirs and not _RAISING.isdisjoint(side.folds + other.folds):
        return False
    shared = {other.fold(at + 1) for at in theirs} - {""}
    return any(
        denies(side, at) and _affirmed(side, at, other, theirs)
        for at in ours
        if side.fold(at + 1) not in shared
    )


def _focus(side: Side, at: int) -> int | None:
    """The word that is denied: the verb after the negator, or the word before a light verb."""
    clause = side.clause_of(at)
    after: range = range(at + 1, clause.stop)
    before: range = range(at - 1, clause.start - 1, -1)
    if language_of_word(side.folds[at]) is HINDI or side.folds[at].startswith("nah"):
        after = after[:1]
    elif side.content(after):
        before = range(0)
    weighty = (i for i in side.content([*after, *before]) if side.folds[i] not in _LIGHT)
    return next(weighty, None)


def _weighty(side: Side, at: int) -> list[int]:
    """The words that carry the meaning of a negator's clause."""
    return [i for i in side.content(side.clause_of(at)) if i != at and side.folds[i] not in _LIGHT]


def _affirmed(side: Side, at: int, other: Side, theirs: list[int]) -> bool:
    focus = _focus(side, at)
    if focus is None:
        return False
    content = _weighty(side, at)
    if sum(bool(side.partners[i]) for i in content) < _SHARED * len(content):
        return False
    return any(
        _says_so(side, focus, content, other, partner, theirs) for partner in side.partners[focus]
    )


def _says_so(
    side: Side, focus: int, content: list[int], other: Side, partner: int, theirs: list[int]
) -> bool:
    """Whether the clause around the focus's partner is the same clause, and free of any denial."""
    clause = other.clause_of(partner)
    in_clause = [i for i in content if not side.partners[i].isdisjoint(clause)]
    if 2 * len(in_clause) < len(content) or len(in_clause) < min(2, len(content)):
        return False
    rest = side.linked_to(i for i in content if i != focus)
    if any(at in clause or not rest.isdisjoint(other.clause_of(at)) for at in theirs):
        return False
    ours = {side.stem(i) for i in side.clause_of(focus)}
    new = [i for i in other.content(clause) if other.stem(i) not in ours]
    if partner in new and (
        looks_negative(other.folds[partner]) or looks_negative(side.folds[focus])
    ):
        return False
    # A new word in the negator's place may deny by itself: मरीज नहीं था, मरीज नदारद था.
    next_word = other.content(range(partner + 1, clause.stop))[:1]
    is_denied_before = any(at > focus for at in negators(side) if at in side.clause_of(focus))
    if is_denied_before and any(_is_unexplained(other, i) for i in next_word if i in new):
        return False
    if not IMPLICIT.isdisjoint(other.stem(i) for i in new):
        return False
    return not any(are_opposites(other.stem(i), side.stem(j)) for i in new for j in content)


def _is_unexplained(side: Side, at: int) -> bool:
    return not side.partners[at] and side.folds[at] not in _LIGHT


def _affirmed_in_translation(side: Side, at: int, other: Side) -> bool:
    focus, content = _focus(side, at), _weighty(side, at)
    linked = [i for i in content if side.partners[i]]
    if focus is None or len(linked) < _SHARED_IN_TRANSLATION * len(content):
        return False
    theirs = {j for partner in side.linked_to(linked) for j in other.clause_of(partner)}
    # Word vectors miss many verbs, but amid linked words the one left over is the counterpart.
    left_over = [j for j in other.content(theirs) if not other.partners[j]]
    if not side.partners[focus] and (len(linked) < 2 or len(left_over) > 1):
        return False
    return not any(_may_deny(other, j, side, focus, content) for j in theirs)


def _may_deny(other: Side, j: int, side: Side, focus: int, content: list[int]) -> bool:
    """Whether word `j` could stand for the negation, and not for some word beside it."""
    partners = other.partners[j]
    translates = not IMPLICIT_IN_TRANSLATION.isdisjoint(map(side.stem, partners))
    return (
        (other.stem(j) in IMPLICIT_IN_TRANSLATION and not translates)
        or (looks_negative(other.folds[j]) and (not partners or focus in partners))
        or any(are_opposites(other.stem(j), side.stem(i)) for i in content)
    )
