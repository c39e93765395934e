"""Which documents a request is about: those last spoken of, or those that it refers to."""

from collections.abc import Sequence

import regex
from flask_babel import gettext

from milaan_engine.errors import MilaanError
from milaan_store.chat.models import Conversation, Subject
from milaan_store.chat.operations import checks_about
from milaan_store.checks.models import Check
from milaan_store.classes.models import Assignment
from milaan_store.classes.progress import progress_of
from milaan_store.classes.roster import submissions_of
from milaan_store.corpus.access import readable_collections
from milaan_web.chat.choosing import class_called, own_classes
from milaan_web.chat.registry import Asked, Request
from milaan_web.chat.understanding.naming import (
    GIVEN,
    Kind,
    means_everyone,
    mentions,
    places_in,
    unusual_words,
    with_another_surname,
    without,
)
from milaan_web.context import db, me
from milaan_web.reports.wording import title

CHOICES_SHOWN = 12
# Whose report a request is for, and whose anything else is.
_REPORT_OF = regex.compile(
    r"""(?ix)\bfor\ (?P<who>\S+(?:\ \S+)?)
    |\b(?:in|from|on)\ (?P<who>(?:\S+\ )?\S+)['’]s\b
    |(?P<who>(?:\S+\ )?\S+)(?:['’]s\ report|\ (?:k[ei]|क[ेी])\ (?:liye|लि[एय]|report|रिपोर्ट))"""
)
_OWNER = regex.compile(r"(?i)(?P<who>\S+)(?:['’]s|\ (?:k[aei]|क[ाेी]))\b")


def documents_of(conversation: Conversation) -> list[Check]:
    """Everything that was sent in this conversation, oldest first."""
    checks = checks_about(db(), me(), conversation.turns)
    return [check for check in checks if check.origin_id is None]


def names_of(checks: Sequence[Check]) -> list[str]:
    """A pasted text is called after its opening words, which name nothing."""
    return ["" if check.name.endswith("…") else title(check) for check in checks]


def turn_to_class(asked: Asked, assignment: Assignment) -> None:
    """Follow-ups such as "who copied most?" are then about this class."""
    checks = [one.check for one in submissions_of(db(), assignment)]
    if {check.id for check in checks} != {one.check_id for one in asked.turn.subjects}:
        asked.turn_to(checks)
        asked.note(sent=True)


def gather_class(asked: Asked) -> bool:
    """Takes in the late files of the class last spoken of. False while it must be waited for."""
    turns = [turn for turn in asked.earlier if turn.request.startswith("class")]
    own = {one.collection_id: one for one in own_classes()} if turns else {}
    turn = next((turn for turn in turns if turn.arguments.get("collection_id") in own), None)
    if turn is None:
        return True
    assignment = own[turn.arguments["collection_id"]]
    if progress_of(db(), assignment).is_settled:
        turn_to_class(Asked(asked.conversation, turn), assignment)
        return True
    return any(one.subjects for one in asked.earlier if one.id >= turn.id and not one.waiting)


def inherit(asked: Asked, request: Request) -> None:
    """A button under an earlier answer is about what that answer was."""
    if request.about == "nothing":
        return
    turns = [turn for turn in asked.earlier if turn.subjects]
    if request.about == "all":
        turns = [turn for turn in turns if turn.arguments.get("sent")]
    else:
        turns = [turn for turn in turns if turn.id == asked.noted("answers")] or turns[:1]
    subjects = {s.check_id: s.with_siblings for turn in turns for s in turn.subjects}
    if subjects != {s.check_id: s.with_siblings for s in asked.turn.subjects}:
        asked.turn_to([])
        del asked.checks
        asked.turn.subjects.extend(
            Subject(check_id=id_, with_siblings=siblings) for id_, siblings in subjects.items()
        )
        db().flush()
    asked.note(had_subjects=bool(subjects))


def follow_references(asked: Asked, request: Request) -> bool:
    """Turns to what the message names. False where two fit, and the answer is to ask which."""
    if request.about == "nothing" or not asked.noted("had_subjects"):
        return True
    _widen(asked, request)
    if request.about == "all":
        return True
    documents, chosen = documents_of(asked.conversation), asked.noted("check_id")
    words = GIVEN.sub(" ", asked.words) if request.name == "verdict-note" else asked.words
    fits = _named(asked, request, words, documents) or _placed(asked, request, words, documents)
    if chosen is not None:
        picked = [check for check in [*documents, *asked.checks] if check.id == chosen][:1]
        if not picked:
            raise MilaanError(gettext("That document is no longer there."), "not-found")
        others = [] if request.is_personal else [fit[:1] for fit in fits if picked[0] not in fit]
        fits = [*others, picked]
    elif request.is_personal:
        # A word that it does not know may be the name of another student.
        is_strange = not fits and bool(unusual_words(words))
        fitting = [check for fit in fits for check in fit]
        if any(with_another_surname(words, name) for name in names_of(fitting)):
            fitting, is_strange = [], True
        # In "fine, because Ravi explained it", she may mean Ravi or the one in hand.
        aside = [check for fit in _named(asked, request, asked.reason, documents) for check in fit]
        in_hand = list(dict.fromkeys([*asked.checks, *aside]))
        fits = [fitting or (documents if is_strange else in_hand)]
    elif request.changes and not fits and _names_a_stranger(asked, request, words):
        fits = [documents] if len(documents) > 1 else []
    if doubtful := next((fit for fit in fits if len(fit) > 1), None):
        doubtful = sorted(doubtful, key=lambda check: -(check.similarity or 0))
        asked.note(which=[check.id for check in doubtful[:CHOICES_SHOWN]])
        return False
    if named := list(dict.fromkeys(check for fit in fits for check in fit)):
        asked.turn_to(named)
        asked.note(named=len(named))
    return True


def _whose(words: str, *patterns: regex.Pattern[str]) -> str:
    return " ".join(found["who"] for pattern in patterns for found in pattern.finditer(words))


def _names_a_stranger(asked: Asked, request: Request, words: str) -> bool:
    """Such as "for Suresh", who has no document here. Those in hand must not stand in for his."""
    owners = (_OWNER,) if request.points_at == "document" else ()
    if request.name == "exclude-own-work" or not (who := _whose(words, _REPORT_OF, *owners)):
        return False
    known = [collection.name for collection in readable_collections(db(), me())]
    if asked.done and request.family == "exclude-source":
        known += [source.name for source in asked.report().sources.values()]
    return bool({*unusual_words(who)} & {*without(who, *known).split()})


def _widen(asked: Asked, request: Request) -> None:
    """To the class that the message names, or to "all the files"."""
    # In "restore all of them", they are sources.
    is_of_documents = request.points_at == "document" or request.name == "exclude-source"
    if request.may_be_of_a_class and (named := class_called(asked.words)):
        documents = documents_of(asked.conversation)
        if own := [check for check in documents if check.collection_id == named.collection_id]:
            asked.turn_to(own)
    elif len(asked.checks) == 1 and is_of_documents and means_everyone(asked.words):
        documents = documents_of(asked.conversation)
        asked.turn_to([c for c in documents if c.collection_id == asked.checks[0].collection_id])


def doubtful_documents(asked: Asked) -> list[Check]:
    known = {check.id: check for check in documents_of(asked.conversation)}
    return [known[id_] for id_ in asked.noted("which") if id_ in known]


def _named(asked: Asked, request: Request, words: str, documents: list[Check]) -> list[list[Check]]:
    def fitting(words: str) -> list[list[Check]]:
        return [[documents[at] for at in fit] for fit in mentions(words, names_of(documents))]

    fits = fitting(words)
    if request.family == "exclude-source":
        if owners := fitting(_whose(words, _REPORT_OF)):
            return owners[-1:]
        # In "leave out Asha as a source", the report is still the one in hand.
        return fits[:1] if len(fits) > 1 or not _is_source(asked, fits) else []
    return fits


def _is_source(asked: Asked, fits: list[list[Check]]) -> bool:
    if not fits or not asked.done:
        return False
    return bool(mentions(asked.words, [one.name for one in asked.report().sources.values()]))


def _placed(
    asked: Asked, request: Request, words: str, documents: list[Check]
) -> list[list[Check]]:
    """A place such as "the second one" is one in the list that was last shown."""
    kinds: list[Kind] = ["document"]
    if request.name == "compare":
        kinds += ["one", None]
    elif one_is_a_document(asked, request):
        kinds.append("one")
    if not (places := places_in(words, *kinds)):
        return []
    lists = (t for t in asked.earlier if t.request == "most" or t.arguments.get("sent"))
    shown = Asked(asked.conversation, next(lists, asked.turn))
    sent = shown.checks if len(shown.checks) > 1 else documents
    ranked = shown.done if len(shown.done) > 1 else sent
    # Files that are sent together stand in two orders: as they were attached, and by similarity.
    orders = [sent, ranked] if request.changes else [sent]
    if shown.turn.request != "check":
        orders = [ranked]
    fits = [
        list(dict.fromkeys(o[at] for o in orders if (at := place.among(len(o))) is not None))
        for place in places
    ]
    return [fit or sent for fit in fits]


def one_is_a_document(asked: Asked, request: Request) -> bool:
    """After a list of sources or passages, "the second one" is one of those."""
    last = asked.earlier[0].request if asked.earlier else ""
    if request.points_at == "document":
        return True
    return (
        not request.changes and last != request.name and len(documents_of(asked.conversation)) > 1
    )
