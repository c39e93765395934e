"""The dashboard as plain records, for JSON and for CSV."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import Any

from sqlalchemy import Select
from sqlalchemy.orm import Session

from milaan_engine.report import percent
from milaan_engine.stories.kinds import KINDS
from milaan_engine.stories.times import IST
from milaan_store.checks.models import Check
from milaan_store.dashboard.figures import Figures
from milaan_store.dashboard.health import Health
from milaan_store.dashboard.selection import band_limits
from milaan_store.jobs.models import Status
from milaan_store.reports.models import Review

Rows = list[tuple[Any, ...]]

# Each chart's columns and rows.
TABLES: dict[str, tuple[tuple[str, ...], Callable[[Figures], Rows]]] = {
    "over_time": (
        ("first_day", "last_day", "checks", "over_10_percent"),
        lambda f: [(str(p.first_day), str(p.last_day), p.checks, p.similar) for p in f.periods],
    ),
    "spread": (
        ("band", "from_percent", "to_percent", "checks"),
        lambda f: [(band, *band_limits(band), count) for band, count in enumerate(f.spread)],
    ),
    "sources": (
        ("source", "name", "collection", "checks", "words"),
        lambda f: [
            (one.source.key, one.title, one.source.collection, one.checks, one.words)
            for one in f.sources
        ],
    ),
    "outlets": (
        ("newsroom", "first_outlet", "reusing_outlet", "stories", *KINDS),
        lambda f: [
            (
                *(one.collection_id, one.source_outlet, one.outlet, one.stories),
                *(one.kinds.get(kind, 0) for kind in KINDS),
            )
            for one in f.outlets
        ],
    ),
}
REPORT_COLUMNS = (
    "id",
    "name",
    "created_at",
    "status",
    "similarity_percent",
    "documents_searched",
    "verdict",
    "error",
)


def dashboard_json(figures: Figures, health: Health) -> dict[str, Any]:
    tables = {
        name: [dict(zip(columns, row, strict=True)) for row in rows(figures)]
        for name, (columns, rows) in TABLES.items()
    }
    since = health.waiting_since
    return {
        "checks": figures.checks,
        "failed": figures.failed,
        "awaiting_verdict": figures.awaiting,
        **tables,
        "health": {
            "workers": health.workers,
            "queued": health.checks.queued,
            "running": health.checks.running,
            "waiting_since": since and since.isoformat(timespec="seconds"),
            "queues": [asdict(queue) for queue in health.queues],
        },
    }


def report_rows(session: Session, reports: Select[*tuple[Any, ...]]) -> Iterator[tuple[Any, ...]]:
    """Of a query from `reports_of`, in the order of `REPORT_COLUMNS`."""
    columns = (Check.id, Check.name, Check.created_at, Check.status, Check.similarity)
    plain = reports.with_only_columns(
        *columns, Check.documents_searched, Review.verdict, Check.error
    )
    for id_, name, created_at, status, similarity, *rest in session.execute(plain):
        shown = percent(similarity) if status == Status.DONE and similarity is not None else None
        yield id_, name, created_at.astimezone(IST).isoformat(" ", "seconds"), status, shown, *rest
