"""A clause that both sentences share and only one of them negates."""

import regex

from milaan_engine.facts.opposites import are_opposites, looks_negative
from milaan_engine.facts.sides import Side
from milaan_engine.text.stems import stem
from milaan_engine.text.word_lists import folded
from milaan_engine.text.words import is_devanagari

# The share of the negated clause's content words that the other sentence must have.
_SHARED = 0.6

NEGATORS = folded("""
नहीं न ना मत nahi nahin not no never cannot nobody nothing none neither nor nowhere
dont doesnt didnt isnt wasnt
""")
# Words that say "not" in their own way: नहीं माना is इनकार किया.
_IMPLICIT = frozenset(
    map(
        stem,
        folded("""
        बिना बगैर इनकार इंकार मना खंडन खारिज नकार असफल विफल नाकाम असमर्थ अभाव कमी वंचित रोक बंद
        प्रतिबंध बचना परहेज़ गैर केवल सिर्फ़ बजाय बाकी शायद without fail refuse deny denied decline
        unable lack hardly barely scarcely rarely seldom little few only stop prevent avoid
        unless until yet instead rather non doubt prohibit ban against oppose खिलाफ विरोध
        """),
    )
)
# Set phrases in which the negator, marked *, denies nothing. They are spelt as folds.
_EMPTY = regex.compile(
    r"\* (?:केवल|सिर्फ|only|just|merely|doubt|matter|wonder|less|fewer|\d)"
    r"|\b(?:इतना ही|यही|या|क्यो|or|why|if) \*"
    r"|\b(\S+) \* \1\b"  # कोई न कोई
    r"|\* जाने (?:क्य|कित|कब|कहा|कैस|कौन)"
    r"|\bजब तक .*\*"
)
_CONTRAST = folded("बल्कि अपितु वरन")
_COMMAND = regex.compile(r"(ो|ना|िए|इए|ओ|े|कर|जा)$")
_AFTER_VOTE = folded("को के से में ने मिले पड़े डाले")
# "I don't think he will" moves the negation out of its clause.
_RAISING = folded("think believe seem suppose want expect लगता लगा सोचता मानता चाहता")
_LIGHT = folded("""
पाया पाई पाए पाता पाती पाते पा सका सकी सके सकेगा सकेगी सकेंगे करेगा करेगी करेंगे करूँगा करो चाहिए
देगा देगी देंगे देता देती देते जाएंगे रहेगा कभी अभी बिल्कुल yet even ever really always longer
""")


def negation_changed(a: Side, b: Side) -> bool:
    in_a, in_b = _negators(a), _negators(b)
    return _only_here(a, in_a, b, in_b) or _only_here(b, in_b, a, in_a)


def _negators(side: Side) -> list[int]:
    return [at for at, word in enumerate(side.folds) if word in NEGATORS or word.endswith("n't")]


def _only_here(side: Side, ours: list[int], other: Side, theirs: list[int]) -> bool:
    theirs = [at for at in theirs if other.folds[at] != "मत" or _denies(other, at)]
    # Translation moves clauses about too freely to say which of two negations is whose.
    if theirs and (
        side.is_hindi != other.is_hindi or not _RAISING.isdisjoint(side.folds + other.folds)
    ):
        return False
    shared = {other.fold(at + 1) for at in theirs} - {""}
    return any(
        _denies(side, at) and _affirmed(side, at, other, theirs)
        for at in ours
        if side.fold(at + 1) not in shared
    )


def _denies(side: Side, at: int) -> bool:
    word, clause = side.folds[at], side.clause_of(at)
    is_last = at == clause[-1]
    if word == "मत":
        # It is also "opinion" and "vote".
        verb = side.fold(at - 1 if is_last else at + 1)
        return bool(_COMMAND.search(verb)) and verb not in _AFTER_VOTE
    if word in ("न", "ना") and is_last:
        return False
    if is_last and side.fold(at + 1) in _CONTRAST:
        return False
    if side.fold(at + 1) == "तो" and at == clause.start:
        return False
    if side.fold(at - 1) == "ही" and (is_last or side.fold(clause.stop) in _CONTRAST):
        return False
    around = range(max(clause.start, at - 10), min(clause.stop, at + 3))
    return not _EMPTY.search(" ".join("*" if i == at else side.folds[i] for i in around))


def _focus(side: Side, at: int) -> int | None:
    """The word that is denied: the verb after the negator, or the word before a light verb."""
    clause = side.clause_of(at)
    after: range = range(at + 1, clause.stop)
    before: range = range(at - 1, clause.start - 1, -1)
    if is_devanagari(side.folds[at]) or side.folds[at].startswith("nah"):
        after = after[:1]
    elif side.content(after):
        before = range(0)
    weighty = (i for i in side.content([*after, *before]) if side.folds[i] not in _LIGHT)
    return next(weighty, None)


def _affirmed(side: Side, at: int, other: Side, theirs: list[int]) -> bool:
    focus = _focus(side, at)
    if focus is None:
        return False
    content = [
        i for i in side.content(side.clause_of(at)) if i != at and side.folds[i] not in _LIGHT
    ]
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
    if not _IMPLICIT.isdisjoint(other.stem(i) for i in new):
        return False
    return not any(are_opposites(other.stem(i), side.stem(j)) for i in new for j in content)
