"""Inviting members, and what an administrator may do to an account."""

import unicodedata

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_store.accounts import tickets
from milaan_store.accounts.passwords import set_password
from milaan_store.accounts.tickets import Purpose
from milaan_store.audit.models import Action
from milaan_store.audit.recording import act_as_holder, record
from milaan_store.db import upsert
from milaan_store.errors import not_found
from milaan_store.lookup import by_id
from milaan_store.mailing import ADDRESS
from milaan_store.users.models import User
from milaan_store.users.operations import administrator

MAX_NAME_LENGTH = 100
WELCOME_PATH = "/welcome"


def normal_name(name: str) -> str:
    """Phones capitalise the first letter and add a space; neither makes another user."""
    visible = "".join(char for char in name if unicodedata.category(char) != "Cf")
    return " ".join(unicodedata.normalize("NFKC", visible).lower().split())


def _valid_name(name: str) -> str:
    name = normal_name(name)
    if not (0 < len(name) <= MAX_NAME_LENGTH and name.isprintable()):
        raise MilaanError(
            Worded("A user name has 1 to {most} printable characters.", most=MAX_NAME_LENGTH),
            "invalid",
        )
    return name


def _taken(name: str) -> MilaanError:
    return MilaanError(Worded("There is already a member named {name!r}.", name=name), "conflict")


def all_members() -> Select[User]:
    return select(User).order_by(User.name)


def find_member(session: Session, name: str) -> User | None:
    return session.scalar(select(User).where(User.name == normal_name(name)))


def member_named(session: Session, name: str) -> User:
    if user := find_member(session, name):
        return user
    raise not_found(f"member named {name!r}")


def require_administrator(user: User) -> None:
    if not user.is_admin:
        raise MilaanError("Only an administrator may do this.", "forbidden")


def member_to_manage(session: Session, manager: User, user_id: int) -> User:
    """Never oneself, so that an installation cannot lose its last administrator."""
    require_administrator(manager)
    user = by_id(session, select(User), user_id, "such member")
    if user.id == manager.id:
        raise MilaanError("Ask another administrator to change your own account.", "forbidden")
    return user


def valid_address(address: str) -> str:
    if not ADDRESS.fullmatch(address := address.strip().lower()):
        raise MilaanError("That is no e-mail address.", "invalid")
    return address


def free_address(session: Session, address: str) -> str:
    if session.scalar(select(User.id).filter_by(email=valid_address(address))):
        raise MilaanError("A member has that e-mail address already.", "conflict")
    return valid_address(address)


def set_address(session: Session, user: User, address: str) -> None:
    """Whoever reads that mailbox can take the account."""
    user.email = free_address(session, address)
    record(session, Action.RENAME, "user", [user.id], "e-mail address")


def departments(session: Session) -> list[str]:
    return sorted(filter(None, session.scalars(select(User.department).distinct())))


def department_named(session: Session, name: str) -> str | None:
    """A department exists while it has a member. "hindi" is the department "Hindi"."""
    name = " ".join(name.split())[:MAX_NAME_LENGTH]
    alike = (one for one in departments(session) if one.casefold() == name.casefold())
    return next(alike, name or None)


def invite(
    session: Session, manager: User, name: str, *, is_admin: bool = False, email: str = ""
) -> User:
    """The member has no password until they follow a `password_link`."""
    require_administrator(manager)
    return add_member(session, name, is_admin=is_admin, email=email)


def add_member(session: Session, name: str, *, is_admin: bool = False, email: str = "") -> User:
    address = free_address(session, email) if email.strip() else None
    new = upsert(session, User).values(name=_valid_name(name), is_admin=is_admin, email=address)
    user_id = session.scalar(new.on_conflict_do_nothing().returning(User.id))
    if user_id is None:
        raise _taken(name)
    record(session, Action.INVITE, "user", [user_id], _role(is_admin))
    return session.get_one(User, user_id)


def _role(is_admin: bool) -> str:
    return "administrator" if is_admin else "member"


def set_role(session: Session, user: User, is_admin: bool) -> None:
    if is_admin != user.is_admin:
        record(session, Action.SET_ROLE, "user", [user.id], _role(is_admin))
    user.is_admin = is_admin


def set_active(session: Session, user: User, is_active: bool) -> None:
    if is_active != user.is_active:
        record(session, Action.REINSTATE if is_active else Action.SUSPEND, "user", [user.id])
    user.is_active = is_active
    if not is_active:
        tickets.withdraw_all(session, user, *Purpose)


def password_link(session: Session, user: User, site: str) -> str:
    """Replaces the user's earlier links. `site` is the address at which people reach Milaan."""
    tickets.withdraw_all(session, user, Purpose.PASSWORD)
    record(session, Action.PASSWORD_LINK, "user", [user.id])
    return _link(session, user, site)


def first_start_link(session: Session, site: str) -> str | None:
    """None once the administrator has a password. Until then every link printed stays good."""
    user = administrator(session)
    return None if user.is_claimed else _link(session, user, site)


def _link(session: Session, user: User, site: str) -> str:
    return f"{site.rstrip('/')}{WELCOME_PATH}/{tickets.issue(session, user, Purpose.PASSWORD)}"


def link_holder(session: Session, secret: str) -> User:
    if user := tickets.holder(session, secret, Purpose.PASSWORD):
        return user
    raise _dead_link()


def _dead_link() -> MilaanError:
    return MilaanError("This link has been used or has expired: ask for a new one.", "gone")


def claim(session: Session, secret: str, name: str, password: str) -> User:
    """Follows a password link. Only a new member chooses a name: the audit log goes by it."""
    user = link_holder(session, secret)
    if not tickets.withdraw(session, secret):
        raise _dead_link()
    act_as_holder(session, user.id)
    if not user.is_claimed and _valid_name(name) != user.name:
        if find_member(session, name):
            raise _taken(name)
        record(session, Action.RENAME, "user", [user.id], f"was {user.name}")
        user.name = _valid_name(name)
    set_password(session, user, password)
    return user
