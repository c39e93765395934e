"""Telling of lifted stories. Only an administrator decides which addresses the server writes to."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta

from sqlalchemy import ColumnElement, Select, delete, func, select
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError
from milaan_engine.stories.times import IST
from milaan_store.accounts.members import require_administrator
from milaan_store.audit.models import Action
from milaan_store.audit.recording import record
from milaan_store.base import now
from milaan_store.corpus.access import readable_ids
from milaan_store.corpus.models import Collection
from milaan_store.db import upsert
from milaan_store.jobs.models import Status
from milaan_store.jobs.operations import enqueue
from milaan_store.lookup import by_id
from milaan_store.mailing import ADDRESS, mail_server
from milaan_store.newsroom.desk import UNCREDITED, Taking, desk_of, takings
from milaan_store.newsroom.models import Alert, Lift, Mailing, Story
from milaan_store.users.models import User

DAILY_AT = time(8, tzinfo=IST)
LANGUAGES = ("en", "hi")


def alerts_of(user: User, newsroom: Collection) -> Select[Alert]:
    """For administrators, and for the newsroom's owner, who may stop them."""
    if newsroom.owner_id != user.id:
        require_administrator(user)
    return select(Alert).filter_by(collection_id=newsroom.id).order_by(Alert.id)


def get_alert(session: Session, user: User, alert_id: int, *, to_stop: bool = False) -> Alert:
    known: ColumnElement[bool] = Alert.collection_id.in_(readable_ids(user))
    if to_stop:
        known = known | (Alert.owner_id == user.id)
    alert = by_id(session, select(Alert).where(known), alert_id, "such alert")
    if not (to_stop and user.id in (alert.owner_id, alert.collection.owner_id)):
        require_administrator(user)
    return alert


def add_alert(
    session: Session,
    user: User,
    newsroom: Collection,
    address: str,
    daily: bool = False,
    language: str = "en",
) -> Alert:
    """It hears of what is found from now on. A known address takes the new settings."""
    require_administrator(user)
    if not ADDRESS.fullmatch(address := address.strip()):
        raise MilaanError("Give one e-mail address, such as desk@example.org.", "invalid")
    mail_server()
    chosen = {"owner_id": user.id, "daily": daily, "language": language}
    told_until = session.scalar(select(func.max(Lift.id))) or 0
    new = upsert(session, Alert).values(
        collection_id=newsroom.id, address=address, told_until=told_until, **chosen
    )
    stored = new.on_conflict_do_update(index_elements=["collection_id", "address"], set_=chosen)
    alert_id = session.scalars(stored.returning(Alert.id)).one()
    record(session, Action.CREATE, "alert", [alert_id])
    return session.get_one(Alert, alert_id, populate_existing=True)


def remove_alert(session: Session, alert: Alert) -> None:
    session.execute(delete(Alert).filter_by(id=alert.id))


def send_test(session: Session, alert: Alert) -> Mailing:
    return enqueue(session, Mailing(alert_id=alert.id, is_test=True))


def note_lifts(session: Session, collection_id: int, story_ids: Sequence[int]) -> list[Taking]:
    """Returns those among these stories that are new, and queues the e-mails about them."""
    desk = desk_of(session, collection_id)
    rows = session.execute(takings(desk, "lifted", UNCREDITED, story_ids)) if desk.outlets else ()
    new = [lift for lift in map(Taking._make, list(rows)) if _is_new(session, lift)]
    alerts = session.scalars(select(Alert).filter_by(collection_id=collection_id)) if new else ()
    for alert in list(alerts):
        due_at = _next_morning() if alert.daily else None
        waiting = select(Mailing.id).filter_by(
            alert_id=alert.id, status=Status.QUEUED, is_test=False
        )
        if not session.scalar(waiting if due_at else waiting.filter_by(due_at=None)):
            enqueue(session, Mailing(alert_id=alert.id, due_at=due_at))
    return new


def _is_new(session: Session, lift: Taking) -> bool:
    row = upsert(session, Lift).values(story_id=lift.story.id, source_id=lift.source.id)
    return session.scalar(row.on_conflict_do_nothing().returning(Lift.id)) is not None


def _next_morning() -> datetime:
    today = datetime.combine(now().astimezone(IST).date(), DAILY_AT)
    return today if today > now() else today + timedelta(days=1)


def untold(session: Session, alert: Alert) -> tuple[list[Taking], int]:
    """Those that still stand, the latest first; and the alert's `told_until` once it has them."""
    new = (
        select(Lift.story_id, Lift.source_id, Lift.id)
        .join(Story, Story.id == Lift.story_id)
        .where(Story.collection_id == alert.collection_id, Lift.id > alert.told_until)
    )
    noted = {(story, source): id_ for story, source, id_ in session.execute(new)}
    desk, stories = desk_of(session, alert.collection_id), new.with_only_columns(Lift.story_id)
    standing = map(Taking._make, session.execute(takings(desk, "lifted", UNCREDITED, stories)))
    lifts = [lift for lift in standing if (lift.story.id, lift.source.id) in noted]
    return lifts, max(noted.values(), default=alert.told_until)
