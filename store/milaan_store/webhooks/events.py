"""Announcements are queued in the transaction that makes them true, so none is lost or early."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from milaan_store.checks.models import Check
from milaan_store.checks.operations import may_read_check
from milaan_store.corpus.access import readable_ids
from milaan_store.corpus.models import Collection
from milaan_store.db import chunks
from milaan_store.jobs.models import Job
from milaan_store.jobs.operations import enqueue
from milaan_store.newsroom.desk import Taking
from milaan_store.newsroom.models import Story
from milaan_store.users.models import User
from milaan_store.webhooks.models import Announcement, Webhook
from milaan_store.webhooks.operations import (
    CHECK_FAILED,
    CHECK_FINISHED,
    STORY_DUPLICATE,
    STORY_LIFTED,
)


def announce_check(session: Session, check: Check) -> None:
    _announce_checks(
        session, CHECK_FINISHED, [check.id], Check.similarity, Check.documents_searched
    )


def announce_failure(session: Session, kind: type[Job], ids: Sequence[int]) -> None:
    """With the cause's code only, since its message may quote the document."""
    if kind is Check:
        _announce_checks(session, CHECK_FAILED, ids, Check.error_code.label("code"))


def _announce_checks(session: Session, event: str, check_ids: Sequence[int], *told: Any) -> None:
    columns = Check.id, Check.name.label("document"), *told, Check.collection_id
    for webhook in _listening(session, event):
        readable = select(*columns).where(may_read_check(webhook.owner)).order_by(Check.id)
        readable = readable.where(Check.expires_at.is_(None))
        for ids in chunks(check_ids):
            for data in session.execute(readable.where(Check.id.in_(ids))).mappings().all():
                _queue(session, webhook, event, dict(data), check_id=data["id"])


def announce_duplicates(session: Session, stories: Sequence[Story]) -> None:
    for webhook, story in product(_listening(session, STORY_DUPLICATE), stories):
        source = session.get_one(Story, story.source_id)
        told = {"share": story.share, "changes": story.changes or []}
        _announce_story(session, webhook, STORY_DUPLICATE, story, source, told)


def announce_lifts(session: Session, lifts: Sequence[Taking]) -> None:
    for webhook, lift in product(_listening(session, STORY_LIFTED), lifts):
        told = {"kind": lift.kind, "share": lift.share, "changes": lift.changes}
        _announce_story(session, webhook, STORY_LIFTED, lift.story, lift.source, told)


def _announce_story(
    session: Session, webhook: Webhook, event: str, story: Story, source: Story, told: dict
) -> None:
    if session.scalar(readable_ids(webhook.owner).where(Collection.id == story.collection_id)):
        place = {"newsroom_id": story.collection_id, "cluster_id": story.cluster_id}
        data = place | {"story": _described(story), "source": _described(source)} | told
        _queue(session, webhook, event, data, story_id=story.id, source_id=source.id)


def _listening(session: Session, event: str) -> list[Webhook]:
    live = select(Webhook).join(User).where(User.is_admin, User.is_active, ~Webhook.is_gone)
    return [webhook for webhook in session.scalars(live) if event in webhook.events]


def _queue(
    session: Session, webhook: Webhook, event: str, data: dict[str, Any], **named: int
) -> None:
    enqueue(session, Announcement(webhook_id=webhook.id, event=event, data=data, **named))


def _described(story: Story) -> dict[str, Any]:
    return {
        "id": story.id,
        "name": story.document.name,
        "outlet": story.outlet or None,
        "url": story.url,
        "published": story.published and story.published.isoformat(),
    }
