"""Which member a platform's teacher is. No name or address says so: she links it herself."""

from itertools import count

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError
from milaan_store.accounts import members
from milaan_store.audit.models import Action
from milaan_store.audit.recording import record
from milaan_store.lti.launches import Role
from milaan_store.lti.models import LinkedAccount
from milaan_store.lti.visits import Visitor
from milaan_store.users.models import User


def is_staff(visitor: Visitor) -> bool:
    return visitor.launch.role in (Role.TEACHER, Role.ASSISTANT)


def accounts_of(user: User) -> Select[LinkedAccount]:
    return select(LinkedAccount).filter_by(user_id=user.id).order_by(LinkedAccount.id)


def member_of(session: Session, visitor: Visitor) -> User | None:
    if not is_staff(visitor):
        raise MilaanError("Only the course's teachers may do this.", "forbidden")
    linked = select(LinkedAccount).filter_by(
        platform_id=visitor.platform.id, subject=visitor.launch.subject
    )
    account = session.scalar(linked)
    if account and not account.user.is_active:
        raise MilaanError("This account is suspended. Ask an administrator.", "forbidden")
    return account.user if account else None


def link(session: Session, user: User, visitor: Visitor) -> None:
    """For a member who is signed in, in the browser that holds the visit."""
    if (linked := member_of(session, visitor)) == user:
        return
    if linked:
        raise MilaanError("That sign-in belongs to another member.", "forbidden")
    platform = visitor.platform
    session.add(LinkedAccount(platform=platform, subject=visitor.launch.subject, user=user))
    record(session, Action.SET_PASSWORD, "user", [user.id], f"linked to {platform.issuer}")


def may_join(visitor: Visitor) -> bool:
    """An assistant is often a student, and needs an invitation."""
    return visitor.platform.admits_teachers and visitor.launch.role == Role.TEACHER


def join(session: Session, visitor: Visitor) -> None:
    """Makes her an account, with no password and no address."""
    if member_of(session, visitor):
        return
    if not may_join(visitor):
        raise MilaanError("You have not been invited. Ask an administrator.", "forbidden")
    stem = members.normal_name(visitor.launch.shown_name)[: members.MAX_NAME_LENGTH - 10]
    names = (stem if number == 1 else f"{stem} {number}" for number in count(1))
    free = next(name for name in names if not members.find_member(session, name))
    link(session, members.add_member(session, free), visitor)


def is_signed_in_by_launch(user: User) -> bool:
    """A platform's administrator can act as any of its users. That must not reach others' work."""
    return not (user.is_admin or user.is_officer)
