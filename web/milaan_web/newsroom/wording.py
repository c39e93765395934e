"""The words for kinds of reuse, agencies and times."""

from datetime import datetime, timedelta

from milaan_engine.stories.times import Published
from milaan_store.newsroom.browsing import ORIGINAL
from milaan_store.newsroom.desk import AGENCY, CREDITED, UNCREDITED, UNORDERED
from milaan_web.translations import (
    format_date,
    format_datetime,
    format_decimal,
    gettext,
    lazy_gettext,
    ngettext,
)

KINDS = {
    ORIGINAL: lazy_gettext("No match found"),
    "duplicate": lazy_gettext("Duplicate"),
    "rewrite": lazy_gettext("Rewrite"),
    "translation": lazy_gettext("Translation"),
    "partial": lazy_gettext("Partial reuse"),
}
# The colours that a report gives to the same things.
COLOURS = {"duplicate": "copied", "rewrite": "reworded", "translation": "translated"}
CHANGES = {
    "number": lazy_gettext("A number differs"),
    "name": lazy_gettext("A name differs"),
    "negation": lazy_gettext("A negation differs"),
    "roles": lazy_gettext("Roles are swapped"),
}
QUESTIONS = {
    "lifted": lazy_gettext("Our stories that others reused"),
    "leaning": lazy_gettext("Our stories and drafts that lean on others'"),
}
TERMS = {
    UNCREDITED: lazy_gettext("No credit found"),
    UNORDERED: lazy_gettext("Order not known"),
    CREDITED: lazy_gettext("Credited"),
    AGENCY: lazy_gettext("Subscribed agency copy"),
}
_ZONES = {"+0530": "IST", "+0000": "UTC"}
_AGENCIES = {
    "Bhasha": lazy_gettext("Bhasha"),
    "Varta": lazy_gettext("Varta"),
    "Hindusthan Samachar": lazy_gettext("Hindusthan Samachar"),
    "Agencies": lazy_gettext("Unnamed agency"),
}


def stories(count: int) -> str:
    return ngettext("%(n)s story", "%(n)s stories", count, n=format_decimal(count))


def agency(tag: str) -> str:
    return str(_AGENCIES.get(tag, tag))


def zoned(time: Published) -> str:
    """In the zone that the outlet gave, whatever the viewer's."""
    if not isinstance(time, datetime):
        return gettext("%(day)s, no time given", day=format_date(time, "d MMM y"))
    offset = time.strftime("%z")
    zone = _ZONES.get(offset, f"UTC{offset[:3]}:{offset[3:5]}")
    return f"{format_datetime(time.replace(tzinfo=None), 'd MMM y, HH:mm')} {zone}"


def delay(elapsed: timedelta) -> str:
    minutes = int(elapsed.total_seconds() // 60)
    if minutes < 1:
        return gettext("at the same time")
    if minutes < 120:
        return gettext("%(num)s min later", num=minutes)
    if minutes < 48 * 60:
        return gettext("%(num)s hours later", num=minutes // 60)
    return gettext("%(num)s days later", num=minutes // (24 * 60))
