"""A restore must not let in anyone who was shut out after the backup was made."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Row, delete, select, update
from sqlalchemy.orm import Session

from milaan_store.accounts.models import Ticket
from milaan_store.college.models import Case
from milaan_store.corpus.models import Collection, Opening, OpeningState
from milaan_store.db import chunks
from milaan_store.hand_in.models import ClassLink
from milaan_store.lti.models import LinkedAccount, Platform, Visit
from milaan_store.reports.models import ShareLink
from milaan_store.users.models import ApiToken, User

_SECRETS = (ApiToken, Ticket, ShareLink, Visit)


@contextmanager
def _reviving_nothing_pooled(session: Session) -> Iterator[None]:
    """What its owner has withdrawn or closed stays so. An empty database leaves the pool whole."""
    collections = select(Collection.id, Collection.created_at)
    outside = set(session.execute(collections.filter_by(pool_course=None)))
    openings = select(Opening.id, Opening.created_at).filter_by(state=OpeningState.OPENED)
    opened = set(session.execute(openings))
    yield
    pooled = set(session.execute(collections.where(Collection.pool_course.is_not(None))))
    for ids in chunks(row.id for row in pooled & outside):
        session.execute(update(Collection).where(Collection.id.in_(ids)).values(pool_course=None))
    for ids in chunks(row.id for row in set(session.execute(openings)) - opened):
        session.execute(delete(Opening).where(Opening.id.in_(ids)))


_LINKS = select(LinkedAccount.platform_id, LinkedAccount.subject, LinkedAccount.user_id)


def _revive_no_platform(
    session: Session, platforms: Sequence[Row[Any]], links: set[Row[int, str, int]]
) -> None:
    """Registrations and linked accounts stay as they were just before."""
    before = {(row.id, row.created_at): row for row in platforms}
    for id_, created_at in session.execute(select(Platform.id, Platform.created_at)).all():
        later = before.get((id_, created_at))
        change = update(Platform).values(later._asdict()) if later else delete(Platform)
        session.execute(change.filter_by(id=id_))
    for link in set(session.execute(_LINKS)) - links:
        session.execute(delete(LinkedAccount).filter_by(**link._asdict()))


@contextmanager
def reviving_no_access(session: Session) -> Iterator[None]:
    """Of the secrets that the block restores, only those stay that were good before it.

    An empty database cannot say which were revoked, so none stays there.
    """
    alive = {model: set(session.scalars(select(model.digest))) for model in _SECRETS}
    columns = User.id, User.created_at, User.password_hash, User.is_active
    roles = User.is_admin, User.is_head, User.is_officer
    ways_in = User.email, User.issuer, User.subject
    accounts = {
        (row.id, row.created_at): row for row in session.execute(select(*columns, *roles, *ways_in))
    }
    open_links = session.scalars(select(ClassLink.secret).filter_by(is_open=True)).all()
    reply_links = session.scalars(select(Case.digest).where(Case.digest.is_not(None))).all()
    platforms = session.execute(select(Platform.__table__)).all()
    linked = set(session.execute(_LINKS))
    with _reviving_nothing_pooled(session):
        yield
    session.execute(update(Case).where(Case.digest.not_in(reply_links)).values(digest=None))
    closed = update(ClassLink).where(ClassLink.secret.not_in(open_links))
    session.execute(closed.values(is_open=False))
    for model, digests in alive.items():
        for revoked in chunks(set(session.scalars(select(model.digest))) - digests):
            session.execute(delete(model).where(model.digest.in_(revoked)))

    users = session.scalars(select(User).order_by(User.id)).all()
    if not any((user.id, user.created_at) in accounts for user in users):
        # The backup is another installation's.
        return
    _revive_no_platform(session, platforms, linked)
    administrators = [user for user in users if user.is_admin and user.is_active]
    # Cleared first, since two members may have swapped theirs.
    session.execute(update(User).values(dict.fromkeys(column.key for column in ways_in)))
    for user in users:
        later = accounts.get((user.id, user.created_at))
        user.is_active = user.is_active and later is not None and later.is_active
        if later:
            user.email, user.issuer, user.subject = later.email, later.issuer, later.subject
            user.password_hash = later.password_hash or user.password_hash
            for role in (column.key for column in roles):
                setattr(user, role, getattr(user, role) and getattr(later, role))
    if administrators and not any(user.is_admin and user.is_active for user in users):
        # Its successor is not in the backup. Whoever restores it sets this one a new password.
        first = administrators[0]
        first.is_admin, first.is_active, first.password_hash = True, True, None
        for model in (ApiToken, Ticket):
            session.execute(delete(model).filter_by(user_id=first.id))
