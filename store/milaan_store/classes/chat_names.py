"""In what the teacher typed in a chat, a code stands for a name until the names are shown again."""

from collections.abc import Iterator

import regex
from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from milaan_engine.reading.authors import names_nobody
from milaan_engine.text.skeletons import skeleton
from milaan_engine.text.sounds import sound_key
from milaan_engine.text.stop_words import is_stop_word
from milaan_engine.text.words import Word, split_words
from milaan_store.chat.models import Conversation, Subject, Turn
from milaan_store.classes.models import Assignment, Submission

_CODE = regex.compile(r"(?<![\w#])#\d+(?!\w)")
_LONGEST_NAME = 6

# A name's folds, or else its sounds with whether it is typed in Latin letters.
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
        for spelling in _spellings(_words(part), across=True)
    }
    students = {f"#{one.code}": one.student for one in names}
    # In a turn's arguments: for each code, the words that it stands for, in order.
    key = f"hidden_names:{assignment.id}"
    for turn in session.scalars(own.where(Turn.conversation_id.in_(about.correlate(None)))):
        if turn.said and assignment.names_hidden:
            _hide(turn, turn.said, key, codes)
        elif turn.said:
            _show(turn, turn.said, key, students)


def _words(text: str) -> list[Word]:
    """The name in "Ravi's" is a word."""
    return split_words(regex.sub("['’]", " ", text))


def _spellings(words: list[Word], *, across: bool = False) -> Iterator[Spelling]:
    folds = [word.fold for word in words]
    yield tuple(folds)
    if not all(map(is_stop_word, folds)):
        # One word's consonants alone would fit many ordinary words.
        sounds = map(sound_key if len(folds) > 1 else skeleton, folds)
        yield "".join(folds).isascii() != across, *sounds


def _hide(turn: Turn, said: str, key: str, codes: dict[Spelling, str]) -> None:
    typed = {code: list(words) for code, words in turn.arguments.get(key, {}).items()}
    words, parts, done = _words(said), [], 0
    for at, first in enumerate(words):
        if first.start < done or said.endswith("#", 0, first.start):
            continue
        for end in range(min(at + _LONGEST_NAME, len(words)), at, -1):
            if code := next(filter(None, map(codes.get, _spellings(words[at:end]))), None):
                parts += [said[done : first.start], code]
                done = words[end - 1].end
                typed.setdefault(code, []).append(said[first.start : done])
                break
    if parts:
        turn.said, turn.arguments = "".join(parts) + said[done:], turn.arguments | {key: typed}


def _show(turn: Turn, said: str, key: str, students: dict[str, str]) -> None:
    """A code that she typed herself gives way to the student's name."""
    typed = {code: iter(words) for code, words in turn.arguments.get(key, {}).items()}

    def restored(code: regex.Match[str]) -> str:
        return next(typed.get(code[0], iter(())), students.get(code[0], code[0]))

    turn.said = _CODE.sub(restored, said)
    turn.arguments = {name: value for name, value in turn.arguments.items() if name != key}
