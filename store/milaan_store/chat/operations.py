"""Finding, extending and deleting conversations."""

from collections.abc import Iterable

from sqlalchemy import ColumnElement, Select, delete, func, or_, select, update
from sqlalchemy.orm import Session, selectinload

from milaan_engine.errors import MilaanError
from milaan_store.base import now
from milaan_store.chat.models import Conversation, Subject, Turn
from milaan_store.checks.models import Check, CheckContent
from milaan_store.checks.operations import delete_checks, may_read_check
from milaan_store.lookup import by_id
from milaan_store.users.models import User

MAX_TURNS = 300


def start_conversation(session: Session, user: User) -> Conversation:
    conversation = Conversation(owner_id=user.id)
    session.add(conversation)
    session.flush()
    return conversation


def get_conversation(session: Session, user: User, conversation_id: int) -> Conversation:
    query = select(Conversation).filter_by(owner_id=user.id)
    query = query.options(selectinload(Conversation.turns).selectinload(Turn.subjects))
    return by_id(session, query, conversation_id, "such conversation")


def conversations_of(user: User) -> Select:
    """Rows of id, title and time, newest first. The title is the first document's name."""
    in_it = Turn.conversation_id == Conversation.id
    document = select(Check.name).join(Subject).join(Turn).where(in_it, may_read_check(user))
    said = select(Turn.said).where(in_it, Turn.said.is_not(None))
    title = func.coalesce(
        document.order_by(Turn.id, Check.id).limit(1).scalar_subquery(),
        said.order_by(Turn.id).limit(1).scalar_subquery(),
    )
    return (
        select(Conversation.id, title.label("title"), Conversation.updated_at)
        .where(Conversation.owner_id == user.id)
        .order_by(Conversation.updated_at.desc(), Conversation.id.desc())
    )


def add_turn(session: Session, conversation: Conversation, turn: Turn) -> Turn:
    if len(conversation.turns) >= MAX_TURNS:
        raise MilaanError("This chat is full. Start a new one.", "conflict")
    conversation.turns.append(turn)
    conversation.updated_at = now()
    session.flush()
    return turn


def conversation_with(
    session: Session, user: User, idempotency_key: str, conversation_id: int | None
) -> int | None:
    """The one that has taken this message already. A first message knows no conversation yet."""
    # Writing the user's row makes two requests with one key take turns.
    session.execute(update(User).where(User.id == user.id).values(is_active=User.is_active))
    same = select(Conversation.id).filter_by(owner_id=user.id)
    if conversation_id is not None:
        same = same.filter_by(id=conversation_id)
    return session.scalar(same.join(Turn).where(Turn.idempotency_key == idempotency_key).limit(1))


def claim_waiting(session: Session, turn: Turn) -> bool:
    """True for only one of the requests that find this turn waiting."""
    claim = update(Turn).filter_by(id=turn.id, waiting=True).values(waiting=False)
    return session.scalar(claim.returning(Turn.id)) is not None


def _is_subject(turns: Iterable[Turn]) -> ColumnElement[bool]:
    subjects = select(Subject.check_id).where(Subject.turn_id.in_([turn.id for turn in turns]))
    return or_(Check.id.in_(subjects), Check.parent_id.in_(subjects.where(Subject.with_siblings)))


def checks_about(session: Session, user: User, turns: Iterable[Turn]) -> list[Check]:
    """What is left of the turns' checks, oldest first."""
    query = select(Check).where(_is_subject(turns), may_read_check(user)).order_by(Check.id)
    without_text = selectinload(Check.content).defer(CheckContent.text).defer(CheckContent.pages)
    return list(session.scalars(query.options(without_text)))


def goes_with(user: User, conversation: Conversation) -> ColumnElement[bool]:
    """Whether a check is deleted with it. What was added to a collection stays there."""
    is_own = (Check.owner_id == user.id) & Check.collection_id.is_(None)
    return _is_subject(conversation.turns) & may_read_check(user) & is_own


def delete_conversation(session: Session, user: User, conversation: Conversation) -> None:
    own = session.scalars(select(Check.id).where(goes_with(user, conversation))).all()
    session.execute(delete(Conversation).filter_by(id=conversation.id))
    delete_checks(session, own)
