"""Who does what to whom, read from Hindi postpositions and English word order without a parser."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from milaan_engine.facts.sides import Side
from milaan_engine.languages import ENGLISH, HINDI
from milaan_engine.text.folds import fold
from milaan_engine.text.stop_words import is_stop_word
from milaan_engine.text.word_lists import folded

AGENT, PATIENT = "agent", "patient"
_PHRASE_WORDS = 6


@dataclass(slots=True)
class Frame:
    """A predicate and the words in each of its roles."""

    predicate: list[int] = field(default_factory=list)
    roles: dict[str, list[int]] = field(default_factory=dict)
    # Roles that only word order suggests. In Hindi, order is weak evidence.
    guessed: set[str] = field(default_factory=set)
    # Whether the roles tell the direction whatever the verb: ने … को, from … to.
    marked: bool = False


_POSTPOSITIONS = {
    fold(word): role
    for word, role in {
        "ने": AGENT, "द्वारा": AGENT, "को": PATIENT, "से": "from", "पर": "on", "में": "in",
        "तक": "to", "लिए": "for", "खिलाफ": "against",
    }.items()
}  # fmt: skip
# Each pronoun with its forms as agent, as patient, with से, and bare.
_PRONOUN_FORMS = {
    "I": ("मैंने", "मुझे मुझको", "मुझसे", "मैं मुझ मेरे मेरी i me"),
    "we": ("हमने", "हमें हमको", "हमसे", "हम हमारे हमारी we us"),
    "you": ("तुमने आपने तूने", "तुम्हें तुमको आपको तुझे", "तुमसे आपसे तुझसे", "तुम आप तू तुम्हारी आपकी you"),
    "he": ("उसने", "उसे उसको", "उससे", "वह उसके उसकी he him"),
    "she": ("", "", "", "she her"),
    "they": ("उन्होंने", "उन्हें उनको", "उनसे", "वे उनके उनकी they them"),
}
PRONOUNS = {
    word: person for person, forms in _PRONOUN_FORMS.items() for word in folded(" ".join(forms))
}
_FUSED = {
    word: role
    for forms in _PRONOUN_FORMS.values()
    for words, role in zip(forms, (AGENT, PATIENT, "from"), strict=False)
    for word in folded(words)
}
# These close a phrase whose role is of no use here.
_ASIDES = folded("साथ बाद दौरान मुताबिक अनुसार बावजूद")
_GENITIVES = folded("का के की")
_COPULAS = folded("है हैं था थी थे हूँ")

_PREPOSITIONS = {
    "to": "to", "from": "from", "than": "from", "on": "on", "at": "on", "in": "in", "into": "in",
    "for": "for", "against": "against", "over": "over", "after": "after", "behind": "behind",
}  # fmt: skip
_BE = folded("is are was were be been being am got")
_AUXILIARIES = _BE | folded("""
has have had do does did will would shall should can could may might must not never also just
don't doesn't didn't won't can't isn't wasn't
""")
_WITHIN_PHRASE = folded("a an the of this these those his its their our my your some")
_IRREGULAR = folded("""
beat bit bitten bought brought caught cut drove driven ate eaten fed fought found gave given held
hit hurt kept knew known led left lent lost made paid put ran saw seen sent shot sold stole stolen
struck taught threw thrown told took taken won wrote written heard owe love hate like need help eat
""")


def frames(side: Side) -> list[Frame]:
    """A language whose grammar is not read here has none."""
    read = {ENGLISH: _english_frames, HINDI: _hindi_frames}.get(side.language)
    return [frame for clause in side.clauses for frame in read(side, clause)] if read else []


def _nouns(side: Side, positions: Sequence[int]) -> list[int]:
    return [
        at for at in positions if side.folds[at] in PRONOUNS or not is_stop_word(side.folds[at])
    ]


def _hindi_frames(side: Side, clause: range) -> Iterator[Frame]:
    phrases: list[tuple[str, list[int]]] = []
    opening: list[int] = []
    start = clause.start
    for at in clause:
        word = side.folds[at]
        role = _POSTPOSITIONS.get(word) or _FUSED.get(word)
        if word in _ASIDES:
            start = at + 1
        if not role:
            continue
        phrase = _nouns(side, range(start, at + (word in _FUSED)))[-_PHRASE_WORDS:]
        if role == AGENT and AGENT in dict(phrases):
            yield Frame(roles=dict(phrases), marked=True)
            phrases, opening = [], []
        if not phrases and (role != AGENT or word == "द्वारा"):
            opening, phrase = _split_subject(side, phrase)
        if phrase:
            phrases.append((role, phrase))
        if word == "से" and phrase:
            goal = side.content(range(at + 1, min(at + 3, clause.stop)))
            yield Frame(roles={"from": phrase[-1:], "to": goal}, marked=True)
        start = at + 1
    # Where a postposition comes twice, either phrase may be the verb's own.
    first, last = dict(reversed(phrases)), dict(phrases)
    for roles in [first] if first == last else [first, last]:
        yield _close(side, Frame(roles=roles), opening, range(start, clause.stop))


def _split_subject(side: Side, phrase: list[int]) -> tuple[list[int], list[int]]:
    """A subject has no postposition, so राम श्याम को reads as one phrase until it is cut."""
    cut = len(phrase) - 1
    while cut > 0 and side.folds[phrase[cut] - 1] in _GENITIVES:
        cut -= 1
    return phrase[:cut], phrase[cut:]


def _close(side: Side, frame: Frame, opening: list[int], tail: range) -> Frame:
    """Gives the words without a postposition the role that is still open."""
    frame.predicate = [at for at in tail if side.folds[at] not in _COPULAS]
    frame.marked = AGENT in frame.roles
    bare = opening or _nouns(side, frame.predicate[:-1])[:2]
    if not frame.marked:
        frame.roles[AGENT] = bare
        frame.guessed.add(AGENT)
    elif PATIENT not in frame.roles:
        frame.roles[PATIENT] = bare
    return frame


def _english_frames(side: Side, clause: range) -> Iterator[Frame]:
    for at in clause:
        if side.folds[at] == "from":
            origin = _phrase(side, range(at + 1, clause.stop))
            if origin and side.fold(origin[-1] + 1) == "to":
                goal = _phrase(side, range(origin[-1] + 2, clause.stop))
                yield Frame(roles={"from": origin, "to": goal}, marked=True)
        elif at > clause.start and _may_be_predicate(side, at):
            yield _english_frame(side, at, clause)


def _may_be_predicate(side: Side, at: int) -> bool:
    word, before = side.folds[at], side.folds[at - 1]
    if is_stop_word(word) or word in _AUXILIARIES or before in _WITHIN_PHRASE:
        return False
    if before in _AUXILIARIES or before in PRONOUNS or word in _IRREGULAR:
        return True
    is_name = side.text[side.words[at].start].isupper()
    return (
        word.endswith("ed") or (word.endswith("s") and not is_name) or side.fold(at + 1) == "than"
    )


def _english_frame(side: Side, verb: int, clause: range) -> Frame:
    last = verb - 1
    while last > clause.start and (
        side.folds[last] in _AUXILIARIES or side.folds[last].endswith("ly")
    ):
        last -= 1
    subject = _phrase(side, range(last, clause.start - 1, -1))
    frame = Frame([verb])
    role, at = PATIENT, verb + 1
    after_be = not _BE.isdisjoint(side.folds[last + 1 : verb])
    word = side.folds[verb]
    passive = after_be and (word.endswith(("ed", "en")) or word in _IRREGULAR)
    while at < clause.stop:
        word = side.folds[at]
        if word in _PREPOSITIONS or word == "by":
            role = _PREPOSITIONS.get(word, AGENT if passive else "by")
            at += 1
        phrase = _phrase(side, range(at, clause.stop))
        if phrase:
            frame.roles.setdefault(role, phrase)
            at = phrase[-1] + 1
        if side.fold(at) not in _PREPOSITIONS and side.fold(at) != "by":
            break
    frame.roles[PATIENT if passive else AGENT] = subject
    return frame


def _phrase(side: Side, positions: range) -> list[int]:
    """The nouns of the phrase that begins at the first position, read in either direction."""
    phrase: list[int] = []
    for at in positions[:_PHRASE_WORDS]:
        word = side.folds[at]
        if word in PRONOUNS:
            return phrase or [at]
        if word in _WITHIN_PHRASE:
            continue
        if is_stop_word(word) or word in _PREPOSITIONS:
            break
        phrase.append(at)
    return phrase
