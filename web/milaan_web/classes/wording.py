"""What an assignment's pages, its CSV and the chat say, in the viewer's language."""

from flask_babel import format_decimal, gettext, lazy_gettext, ngettext

from milaan_store.classes.groups import Group
from milaan_store.classes.models import HandIn
from milaan_store.classes.results import Results
from milaan_web.reports.wording import VERDICTS

FILTERS = {
    "all": lazy_gettext("All files"),
    "awaiting": lazy_gettext("Awaiting a verdict"),
    "classmates": lazy_gettext("Shares text with a classmate"),
    "flagged": lazy_gettext("With a caution"),
    "unreadable": lazy_gettext("Not checked"),
    **VERDICTS,
}


def students(count: int) -> str:
    return ngettext("%(n)s student", "%(n)s students", count, n=format_decimal(count))


def files(count: int) -> str:
    return ngettext("%(n)s file", "%(n)s files", count, n=format_decimal(count))


def source_name(results: Results, key: int) -> str:
    if source := results.sources.get(key):
        return str(source.details.get("title") or source.name)
    return gettext("A source that is deleted or not shared with you")


def group_title(results: Results, group: Group) -> str:
    count = len(group.members)
    if group.source is None:
        return gettext("%(n)s students share text", n=count)
    source = source_name(results, group.source)
    return gettext("%(n)s students used the same source: %(source)s", n=count, source=source)


def delivered(hand_in: HandIn) -> str:
    if hand_in.is_template:
        return gettext("The question paper is set.")
    return gettext(
        "Last upload: %(added)s new, %(unchanged)s already here, %(unreadable)s unreadable.",
        added=hand_in.added,
        unchanged=hand_in.unchanged,
        unreadable=hand_in.unreadable,
    )
