"""In what the teacher typed in a chat, a code stands for a name until the names are shown again."""

from collections.abc import Iterator

import regex
from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from milaan_engine.reading.authors import names_nobody
from milaan_engine.text.skeletons import folds, skeleton
from milaan_engine.text.stop_words import is_stop_word
from milaan_engine.text.words import split_words
from milaan_store.chat.models import Conversation, Subject, Turn
from milaan_store.classes.models import Assignment, Submission

# In a turn's arguments: for each code, the words that it stands for, in order.
_TYPED = "hidden_names"
_CODE = regex.compile(r"(?<![\w#])#\d+(?!\w)")
_LONGEST_NAME = 6

# A name's folds, or else its skeletons with whether it is typed in Latin letters.
Spelling = tuple[str | bool, ...]


def reword_chats(
    session: Session, assignment: Assignment, names: dict[Submission, list[str]], checks: list[int]
) -> None:
    own = select(Turn).join(Conversation).filter_by(owner_id=assignment.collection.owner_id)
    about = own.with_only_columns(Turn.conversation_id).where(
        or_(
            Turn.arguments["collection_id"].as_integer() == assignment.collection_id,
            Turn.id.in_(select(Subject.turn_id).where(Subject.check_id.in_(checks))),
        )
    )
    codes = {
        spelling: f"#{one.code}"
        for one, known in names.items()
        for name in known
        for part in (*name.split(), name)
        if len(part) > 2 and not names_nobody(part) and part not in assignment.name.split()
        for spelling in _spellings(folds(part), across=True)
    }
    students = {f"#{one.code}": one.student for one in names}
    for turn in session.scalars(own.where(Turn.conversation_id.in_(about.correlate(None)))):
        if turn.said and assignment.names_hidden:
            _hide(turn, turn.said, codes)
        elif turn.said:
            _show(turn, turn.said, students)


def _spellings(words: list[str], *, across: bool = False) -> Iterator[Spelling]:
    yield tuple(words)
    if not all(map(is_stop_word, words)):
        yield "".join(words).isascii() != across, *map(skeleton, words)


def _hide(turn: Turn, said: str, codes: dict[Spelling, str]) -> None:
    typed = {code: list(words) for code, words in turn.arguments.get(_TYPED, {}).items()}
    words, parts, done = split_words(said), [], 0
    for at, first in enumerate(words):
        if first.start < done or said[: first.start].endswith("#"):
            continue
        for end in range(min(at + _LONGEST_NAME, len(words)), at, -1):
            spellings = _spellings([word.fold for word in words[at:end]])
            if code := next(filter(None, map(codes.get, spellings)), None):
                parts += [said[done : first.start], code]
                done = words[end - 1].end
                typed.setdefault(code, []).append(said[first.start : done])
                break
    if parts:
        turn.said, turn.arguments = "".join(parts) + said[done:], turn.arguments | {_TYPED: typed}


def _show(turn: Turn, said: str, students: dict[str, str]) -> None:
    """A code that she typed herself gives way to the student's name."""
    typed = dict(turn.arguments.get(_TYPED, {}))
    words = {code: iter(typed.pop(code, ())) for code in students.keys() & _CODE.findall(said)}
    if words:
        turn.said = _CODE.sub(
            lambda code: next(words[code[0]], students[code[0]]) if code[0] in words else code[0],
            said,
        )
        turn.arguments = turn.arguments | {_TYPED: typed}
