"""Print who read, shared, changed or deleted what."""

from dataclasses import asdict
from datetime import datetime
from typing import Any

import click

from milaan_cli.session import as_administrator
from milaan_cli.terminal import one_line, print_json
from milaan_store.administration.audit_log import Entry, entries, events
from milaan_store.audit.models import Action
from milaan_store.base import LARGEST_ID

DAY = click.DateTime(["%Y-%m-%d"])


@click.command("audit")
@click.option("--user", help="Only what this member did.")
@click.option("--action", type=click.Choice([action.value for action in Action]))
@click.option("--kind", help="Only this kind of object, such as check or document.")
@click.option("--id", "object_id", type=click.IntRange(1, LARGEST_ID), help="Only this object.")
@click.option("--since", type=DAY, help="From this day on, in UTC.")
@click.option("--until", type=DAY, help="Up to and including this day.")
@click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")
def command(since: datetime | None, until: datetime | None, as_json: bool, **only: Any) -> None:
    """Print the audit log, the newest entry first."""
    with as_administrator() as (session, user):
        days: dict[str, Any] = {"since": since and since.date(), "until": until and until.date()}
        query = events(user, **days, **only).execution_options(yield_per=500)
        for some in session.scalars(query).partitions():
            for entry in entries(session, user, some):
                if as_json:
                    print_json(asdict(entry) | {"at": entry.at.isoformat(timespec="seconds")})
                else:
                    click.echo(_line(entry))


def _line(entry: Entry) -> str:
    what = " ".join(str(part) for part in (entry.kind, entry.object_id, entry.name) if part)
    time = f"{entry.at:%Y-%m-%d %H:%M:%S}Z"
    columns = (time, entry.user or "-", entry.via, entry.action, what, entry.detail or "")
    return "\t".join(map(one_line, columns)).rstrip()
