"""Inviting a list of members, and password links by e-mail."""

import csv
from dataclasses import dataclass
from typing import IO

from sqlalchemy import delete, or_, select
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.reading.causes import DAMAGE, damaged
from milaan_engine.reading.spreadsheet import plain_rows
from milaan_engine.settings import current
from milaan_store.accounts import members
from milaan_store.accounts.models import PasswordMail
from milaan_store.jobs.operations import enqueue
from milaan_store.mailing import mail_server
from milaan_store.users.models import User

MAX_ROWS = 1000
MAX_BYTES = 2**20
_HEADINGS = {
    "name": ("name", "username", "fullname", "नाम"),
    "email": ("email", "emailaddress", "emailid", "ईमेल"),
    "department": ("department", "विभाग"),
}


@dataclass(slots=True)
class Invitation:
    """With neither a link nor an error, it goes by e-mail."""

    name: str
    email: str
    link: str | None = None
    error: MilaanError | None = None


def can_mail() -> bool:
    """A link never takes its host from the request, which anyone could have sent."""
    try:
        return bool(mail_server() and current().public_url)
    except MilaanError:
        return False


def send_link(session: Session, user: User, site: str) -> str | None:
    """Returns the link if it cannot go by e-mail."""
    if user.email and can_mail():
        _queue_mail(session, user)
        return None
    return members.password_link(session, user, site)


def _queue_mail(session: Session, user: User) -> None:
    session.execute(delete(PasswordMail).filter_by(owner_id=user.id))
    enqueue(session, PasswordMail(owner_id=user.id))


def remind(session: Session, name_or_address: str) -> None:
    """Says nothing of whether there is such a member."""
    typed = members.normal_name(name_or_address)
    for user in session.scalars(select(User).where(or_(User.name == typed, User.email == typed))):
        # A password would let her in after the provider has shut her out.
        has_only_a_provider = user.subject and not user.password_hash
        if user.email and user.is_active and not has_only_a_provider:
            _queue_mail(session, user)


def invite_list(session: Session, manager: User, file: IO[bytes], site: str) -> list[Invitation]:
    """A row that is wrong, or whose member exists, changes nothing and stops no other."""
    members.require_administrator(manager)
    invitations = []
    for row in _rows(file):
        one = Invitation(row.get("name") or row.get("email", ""), row.get("email", ""))
        invitations.append(one)
        try:
            user = members.invite(session, manager, one.name, email=one.email)
        except MilaanError as error:
            one.error = error
        else:
            user.department = members.department_named(session, row.get("department", ""))
            one.link = send_link(session, user, site)
    return invitations


def _rows(file: IO[bytes]) -> list[dict[str, str]]:
    data = file.read(MAX_BYTES + 1)
    try:
        rows = [row for row in plain_rows(data[:MAX_BYTES]) if "".join(row).strip()]
    except (csv.Error, *DAMAGE) as error:
        raise damaged() from error
    if len(data) > MAX_BYTES or len(rows) > MAX_ROWS + 1:
        raise MilaanError(Worded("Invite at most {most:,} at once.", most=MAX_ROWS), "too-large")
    columns = {
        column: at
        for at, cell in enumerate(rows[0] if rows else [])
        for column, headings in _HEADINGS.items()
        if "".join(cell.lower().replace("-", " ").replace("_", " ").split()) in headings
    }
    if not columns.keys() & {"name", "email"}:
        raise MilaanError('Head the first row\'s columns "Name" and "Email".', "invalid")
    return [
        {column: row[at].strip() for column, at in columns.items() if at < len(row)}
        for row in rows[1:]
    ]
