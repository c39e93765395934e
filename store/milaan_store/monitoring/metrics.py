"""The installation's figures for Prometheus. They come from the database, so that
any web process gives the same ones and a worker needs no port."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

import numpy as np
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from milaan_store.base import now
from milaan_store.checks.models import Check
from milaan_store.corpus.models import Document
from milaan_store.dashboard.health import live_workers
from milaan_store.jobs.models import Status, job_kinds
from milaan_store.monitoring.broker import broker_fault

RECENT = timedelta(minutes=15)
# Bounds the cost of a scrape, as no index orders checks by when they finished.
NEWEST_CHECKS = 20_000
PERCENTILES = (50, 95, 100)


@dataclass(eq=False)
class StoreMetrics(Collector):
    session: Session

    def collect(self) -> Iterator[Metric]:
        sizes = select(func.count(), func.coalesce(func.sum(Document.sentence_count), 0))
        documents, sentences = self.session.execute(sizes).one()
        yield GaugeMetricFamily("milaan_documents", "Documents in all collections.", documents)
        yield GaugeMetricFamily("milaan_sentences", "Sentences in all collections.", sentences)
        yield GaugeMetricFamily("milaan_workers", "Live workers.", len(live_workers(self.session)))
        yield GaugeMetricFamily("milaan_broker_up", "1 if the broker answers.", not broker_fault())
        yield from self._queues()
        yield from self._recent_checks()

    def _queues(self) -> Iterator[Metric]:
        jobs = GaugeMetricFamily("milaan_jobs", "Stored jobs.", labels=["kind", "status"])
        waits = GaugeMetricFamily(
            "milaan_oldest_queued_seconds", "How long a job has been due.", labels=["kind"]
        )
        for name, kind in sorted(job_kinds().items()):
            by_status = select(kind.status, func.count()).group_by(kind.status)
            counts = dict(self.session.execute(by_status).all())
            for status in Status:
                jobs.add_metric([name, status], counts.get(status, 0))
            due = select(func.min(func.coalesce(kind.due_at, kind.created_at)))
            since = self.session.scalar(due.where(kind.status == Status.QUEUED)) or now()
            waits.add_metric([name], max(0, (now() - since).total_seconds()))
        yield from (jobs, waits)

    def _recent_checks(self) -> Iterator[Metric]:
        newest = Check.id > select(func.max(Check.id)).scalar_subquery() - NEWEST_CHECKS
        query = select(Check.error_code, Check.created_at, Check.finished_at)
        rows = self.session.execute(query.where(newest, Check.finished_at > now() - RECENT)).all()
        outcomes = GaugeMetricFamily(
            "milaan_recent_checks", "Checks that ended in the last 15 minutes.", labels=["outcome"]
        )
        codes = [code or "done" for code, _, _ in rows]
        for code in sorted({"done", *codes}):
            outcomes.add_metric([code], codes.count(code))
        times = GaugeMetricFamily(
            "milaan_recent_check_seconds", "From submission to result.", labels=["percentile"]
        )
        if taken := [
            (end - start).total_seconds() for code, start, end in rows if end and not code
        ]:
            for percentile in PERCENTILES:
                times.add_metric([str(percentile)], float(np.percentile(taken, percentile)))
        yield from (outcomes, times)
