"""Two participants that have changed places: राम ने श्याम को against श्याम ने राम को."""

from collections import defaultdict
from itertools import combinations, product

from milaan_engine.facts.frames import AGENT, PATIENT, PRONOUNS, Frame, frames
from milaan_engine.facts.opposites import are_opposites
from milaan_engine.facts.sides import Side
from milaan_engine.languages import HINDI
from milaan_engine.text.stems import stem
from milaan_engine.text.word_lists import folded

# If one does this to the other, the other does it too.
_MUTUAL = frozenset(
    map(
        stem,
        folded("""
        मुलाकात भेंट मिला मिलाया शादी विवाह निकाह सगाई बातचीत बात वार्ता चर्चा समझौता गठबंधन दोस्ती
        मुकाबला भिड़ा टकराया टक्कर अलग दूर दूरी जुड़ा सटा तुलना संबंध meet met marry married wed
        resemble equal match face play join border date differ different far separate compare
        call called name named know known become became mean means
        """),
    )
)
# Languages disagree on how an object is marked: पर हमला किया is "attacked".
_OBJECTS = {PATIENT, "on", "from", "to", "against"}


def roles_changed(a: Side, b: Side) -> bool:
    ours = _usable(a)
    if not ours:
        return False
    pairs = list(product(ours, _usable(b)))
    swapped, kept = set(), set()
    for x, y in pairs:
        for one, two, other_one, other_two in _role_pairs(a, x, b, y):
            straight = _ties(a, x, one, b, y, other_one), _ties(a, x, two, b, y, other_two)
            crossed = _ties(a, x, one, b, y, other_two), _ties(a, x, two, b, y, other_one)
            if all(straight):
                kept |= straight[0] | straight[1]
            elif all(crossed) and not any(straight) and _same_event(a, x, b, y, (one, two)):
                swapped.add(frozenset(crossed[0] | crossed[1]))
    # A sentence may tell both directions, in either order.
    kept_a, kept_b = {i for i, _ in kept}, {j for _, j in kept}
    return any(not all(i in kept_a or j in kept_b for i, j in ties) for ties in swapped)


def _usable(side: Side) -> list[Frame]:
    usable = []
    for frame in frames(side):
        # In भारतीय टीम ने चीनी टीम को, the word that both phrases have tells nothing.
        roles_of = defaultdict(set)
        for role, words in frame.roles.items():
            for at in words:
                roles_of[_identity(side, at)].add(role)
        telling = {
            role: [at for at in words if len(roles_of[_identity(side, at)]) == 1]
            for role, words in frame.roles.items()
        }
        frame.roles = {role: words for role, words in telling.items() if words}
        if len(frame.roles) > 1 and not _is_mutual(side, frame):
            usable.append(frame)
    return usable


def _is_mutual(side: Side, frame: Frame) -> bool:
    if side.language is HINDI and AGENT not in frame.guessed and "from" not in frame.roles:
        return False
    return not _MUTUAL.isdisjoint(map(side.stem, frame.predicate))


def _identity(side: Side, at: int) -> str:
    return PRONOUNS.get(side.folds[at]) or side.stem(at)


def _role_pairs(a: Side, x: Frame, b: Side, y: Frame) -> list[tuple[str, str, str, str]]:
    """Two roles of one frame, then the two that answer to them in the other."""
    shared = sorted(x.roles.keys() & y.roles.keys())
    pairs = [(*two, *two) for two in combinations(shared, 2) if AGENT in two or "from" in two]
    if a.language is not b.language and AGENT in shared:
        objects = product(_OBJECTS & x.roles.keys(), _OBJECTS & y.roles.keys())
        pairs += [(AGENT, p, AGENT, q) for p, q in objects if p != q and PATIENT in (p, q)]
    return pairs


def _ties(a: Side, x: Frame, role: str, b: Side, y: Frame, other: str) -> set[tuple[int, int]]:
    """The words that two phrases share, if the head of either is among them."""
    ours, theirs = x.roles[role], y.roles[other]
    ties = {(i, j) for i in ours for j in theirs if _same_referent(a, i, b, j)}
    # A Hindi phrase ends in its head, but may begin with stray words: इस बीच राम ने.
    in_hindi = a.language is b.language is HINDI
    if in_hindi and not any(i == ours[-1] or j == theirs[-1] for i, j in ties):
        return set()
    return ties


def _same_referent(a: Side, i: int, b: Side, j: int) -> bool:
    if a.folds[i] in PRONOUNS or b.folds[j] in PRONOUNS:
        persons = {PRONOUNS.get(a.folds[i]), PRONOUNS.get(b.folds[j])}
        return len(persons) == 1 or (persons == {"he", "she"} and a.language is not b.language)
    # Near vectors link "man" to "woman", so a word that both sides have stands for itself alone.
    if a.stem(i) in b.stems or b.stem(j) in a.stems:
        return a.stem(i) == b.stem(j)
    return j in a.partners[i]


def _same_event(a: Side, x: Frame, b: Side, y: Frame, roles: tuple[str, str]) -> bool:
    verbs = [(a.stem(i), b.stem(j), j in a.partners[i]) for i in x.predicate for j in y.predicate]
    # "A is bigger than B" is "B is smaller than A".
    if any(are_opposites(one, other) for one, other, _ in verbs):
        return False
    if not (x.guessed | y.guessed).isdisjoint(roles):
        return _verb(a, x) == _verb(b, y) != set()
    if x.marked and y.marked:
        return True
    if "from" in roles and a.language is b.language:
        return any(one == other for one, other, _ in verbs)
    return any(linked or one == other for one, other, linked in verbs)


def _verb(side: Side, frame: Frame) -> set[str]:
    """The last word of the predicate that carries meaning, or failing that its last word."""
    in_roles = {at for words in frame.roles.values() for at in words}
    words = side.content(at for at in frame.predicate if at not in in_roles)
    return {side.stem(at) for at in (words or frame.predicate)[-1:]}
