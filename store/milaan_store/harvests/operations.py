from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import Select, delete, func, select, update
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_store.base import now
from milaan_store.corpus.access import get_collection
from milaan_store.corpus.documents import refuse_assignment
from milaan_store.corpus.models import Collection
from milaan_store.fetching import parse_address
from milaan_store.harvests.models import Harvest, Kind
from milaan_store.imports.models import Import
from milaan_store.jobs import operations as jobs
from milaan_store.jobs.models import Priority, Status
from milaan_store.lookup import by_id
from milaan_store.users.models import User

MAX_PAGES = 100_000
MAX_MINUTES = 7 * 24 * 60
MAX_REFRESH_DAYS = 365
MAX_SET_LENGTH = 200
MAX_PER_COLLECTION = 50


@dataclass(frozen=True, slots=True)
class Limits:
    max_pages: int = 1000
    max_minutes: int = 120
    refresh_days: int | None = None

    def __post_init__(self) -> None:
        days = 1 if self.refresh_days is None else self.refresh_days
        if not (
            0 < self.max_pages <= MAX_PAGES
            and 0 < self.max_minutes <= MAX_MINUTES
            and 0 < days <= MAX_REFRESH_DAYS
        ):
            wording = Worded(
                "Give 1 to {pages:,} pages, 1 to {minutes:,} minutes and 1 to {days} days.",
                pages=MAX_PAGES,
                minutes=MAX_MINUTES,
                days=MAX_REFRESH_DAYS,
            )
            raise MilaanError(wording, "invalid")


def submit_harvest(
    session: Session,
    user: User,
    collection: Collection,
    kind: Kind,
    url: str,
    set_spec: str = "",
    **limits: Any,
) -> Harvest:
    """The same address again runs the same harvest again. `limits` change those of `Limits`."""
    get_collection(session, user, collection.id, to_change=True)
    refuse_assignment(collection)
    url, set_spec = parse_address(url.strip())._replace(fragment=None).url, set_spec.strip()
    if kind == Kind.OAI and "verb=" in url:
        # People paste the address of a request, such as ?verb=Identify.
        url = url.partition("?")[0]
    if set_spec and (kind != Kind.OAI or len(set_spec) > MAX_SET_LENGTH):
        raise MilaanError("Only a repository has sets, and their names are short.", "invalid")
    same = {"collection_id": collection.id, "kind": kind, "url": url, "set_spec": set_spec}
    if harvest := session.scalar(select(Harvest).filter_by(**same)):
        kept = {name: getattr(harvest, name) for name in asdict(Limits())}
        for name, value in asdict(Limits(**kept | limits)).items():
            setattr(harvest, name, value)
        run_again(session, harvest)
        return harvest
    if len(session.scalars(harvests_of(collection)).all()) >= MAX_PER_COLLECTION:
        wording = Worded(
            "A collection follows at most {most} sites and repositories.", most=MAX_PER_COLLECTION
        )
        raise MilaanError(wording, "too-large")
    return jobs.enqueue(
        session, Harvest(priority=Priority.BULK, **same, **asdict(Limits(**limits)))
    )


def harvests_of(collection: Collection) -> Select[Harvest]:
    return select(Harvest).filter_by(collection_id=collection.id).order_by(Harvest.id.desc())


def get_harvest(session: Session, user: User, harvest_id: int) -> Harvest:
    """Only the collection's owner sees its harvests."""
    own = select(Harvest).join(Collection).where(Collection.owner_id == user.id)
    return by_id(session, own.execution_options(populate_existing=True), harvest_id, "such import")


def run_again(session: Session, harvest: Harvest) -> None:
    """Goes on with what is left, or else looks for what has changed. Not if it is running."""
    session.flush()
    counts = dict.fromkeys(
        ("progress", "seconds", "waits", "silences", "unchanged", "deleted", "failed"), 0
    )
    ended = update(Harvest).filter_by(id=harvest.id).where(Harvest.status.not_in(jobs.UNFINISHED))
    if session.scalar(ended.values(robots={}, failures=[], **counts).returning(Harvest.id)):
        own = Import.harvest_id == harvest.id
        session.execute(delete(Import).where(own, Import.status == Status.DONE))
        session.execute(update(Import).where(own).values(harvest_id=None))
        jobs.retry(session, harvest)


def delete_harvest(session: Session, harvest: Harvest) -> None:
    """What it has added stays."""
    session.execute(delete(Harvest).filter_by(id=harvest.id))


def queue_refreshes(session: Session) -> None:
    """One that was stopped by hand stays stopped."""
    scheduled = select(Harvest).join(Collection).join(User).where(User.is_active)
    for harvest in session.scalars(scheduled.where(Harvest.refresh_days.is_not(None))).all():
        period = timedelta(days=harvest.refresh_days or MAX_REFRESH_DAYS)
        is_due = harvest.finished_at and harvest.finished_at + period < now()
        if is_due and harvest.error_code != "cancelled":
            run_again(session, harvest)


def tally_of(session: Session, harvest: Harvest) -> dict[str, int]:
    """What came of the present run, with what its imports have done."""
    counts = (Import.added, Import.replaced, Import.unchanged)
    sums = [func.coalesce(func.sum(one), 0) for one in counts]
    unread = func.count().filter((Import.failed > 0) | (Import.status == Status.FAILED))
    own = select(sums[0], sums[1], sums[2], unread).where(Import.harvest_id == harvest.id)
    added, replaced, unchanged, failed = session.execute(own).one()
    return {
        "added": added,
        "replaced": replaced,
        "unchanged": unchanged + harvest.unchanged,
        "deleted": harvest.deleted,
        "failed": failed + harvest.failed,
    }
