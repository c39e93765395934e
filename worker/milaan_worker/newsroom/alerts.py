"""An alert's e-mail. It has headlines, times and addresses, never a story's text."""

from datetime import datetime

from sqlalchemy import delete, func, select, update

from milaan_engine import settings
from milaan_engine.errors import MilaanError
from milaan_store.db import transaction
from milaan_store.jobs.models import Status
from milaan_store.jobs.operations import UNFINISHED
from milaan_store.mailing import send_mail
from milaan_store.newsroom.alerts import untold
from milaan_store.newsroom.desk import Taking
from milaan_store.newsroom.feeds import may_send
from milaan_store.newsroom.models import Alert, Mailing, Story
from milaan_worker.attempt import Attempt, TryLater

LISTED = 50
_WORDS = {
    "en": {
        "one": "{outlet} reused “{headline}”",
        "many": "{count} stories reuse yours without credit",
        "test": "Alerts reach this address.",
        "ours": "Ours",
        "theirs": "Theirs",
        "unnamed": "An unnamed outlet",
        "share": "{kind}; {share:.0%} of it is in ours. No credit was found.",
        "more": "And {count} more.",
        "foot": "This is evidence, not a verdict. Alerts are set on the newsroom's pages.",
        "duplicate": "Duplicate",
        "rewrite": "Rewrite",
        "translation": "Translation",
        "partial": "Partial reuse",
    },
    "hi": {
        "one": "{outlet} ने “{headline}” का इस्तेमाल किया",
        "many": "{count} ख़बरों में आपकी ख़बरों का बिना श्रेय इस्तेमाल",
        "test": "सूचनाएँ इस पते पर पहुँचती हैं।",
        "ours": "हमारी",
        "theirs": "उनकी",
        "unnamed": "एक अनाम प्रकाशन",
        "share": "{kind}; इसका {share:.0%} हमारी ख़बर में है। श्रेय नहीं मिला।",
        "more": "और {count} ख़बरें।",
        "foot": "यह सबूत है, फ़ैसला नहीं। सूचनाएँ न्यूज़रूम के पन्नों पर तय होती हैं।",
        "duplicate": "प्रतिलिपि",
        "rewrite": "पुनर्लेखन",
        "translation": "अनुवाद",
        "partial": "आंशिक उपयोग",
    },
}


def mail(attempt: Attempt[Mailing]) -> None:
    job = attempt.job
    with transaction() as session:
        running = select(func.min(Mailing.id)).filter_by(
            alert_id=job.alert_id, status=Status.RUNNING
        )
        is_first = session.scalar(running) == job.id
        alert = session.get_one(Alert, job.alert_id)
        if not may_send(session, alert.owner, alert.collection_id):
            raise MilaanError("Whoever set it may no longer do so for this newsroom.", "forbidden")
        lifts, told_until = ([], alert.told_until) if job.is_test else untold(session, alert)
        subject, body = _compose(alert, lifts)
    if not is_first:
        attempt.defer(1)
        return
    if lifts or job.is_test:
        try:
            send_mail(alert.address, subject, body)
        except MilaanError as error:
            raise TryLater(error.message, error.code) from error
    with attempt.finish() as (session, mailing):
        session.execute(update(Alert).filter_by(id=alert.id).values(told_until=told_until))
        if lifts or job.is_test:
            others = delete(Mailing).where(Mailing.alert_id == alert.id, Mailing.id != job.id)
            session.execute(others.where(Mailing.status.not_in(UNFINISHED)))
        else:
            session.delete(mailing)


def _compose(alert: Alert, lifts: list[Taking]) -> tuple[str, str]:
    words = _WORDS[alert.language]
    subject = words["many"].format(count=len(lifts)) if lifts else words["test"]
    if len(lifts) == 1:
        outlet = lifts[0].story.outlet or words["unnamed"]
        subject = words["one"].format(outlet=outlet, headline=lifts[0].source.headline)
    parts = [_paragraph(lift, words) for lift in lifts[:LISTED]] or [subject]
    if rest := lifts[LISTED:]:
        parts.append(words["more"].format(count=len(rest)))
    return f"[{alert.collection.name}] {subject}", "\n\n".join([*parts, words["foot"]])


def _paragraph(lift: Taking, words: dict[str, str]) -> str:
    lines = [
        f"{words['ours']}: {_described(lift.source)}",
        f"{words['theirs']}: {_described(lift.story)}",
        words["share"].format(kind=words[lift.kind], share=lift.share),
    ]
    if site := settings.current().public_url:
        lines.append(f"{site.rstrip('/')}/stories/{lift.story.id}?source={lift.source.id}")
    return "\n".join(lines)


def _described(story: Story) -> str:
    time = story.published
    written = time.isoformat(" ", "minutes") if isinstance(time, datetime) else str(time or "")
    return " · ".join(filter(None, [story.headline, story.outlet, written, story.url]))
