"""What `milaan doctor` examines. Each finding that is not ok names its remedy."""

import os
import shutil
import socket
import tempfile
from collections.abc import Callable, Iterator
from datetime import timedelta
from difflib import get_close_matches
from pathlib import Path
from typing import Literal

from sqlalchemy import Connection, func, select
from sqlalchemy.exc import DBAPIError

from milaan_cli.terminal import counted
from milaan_engine.errors import MilaanError
from milaan_engine.paths import cache_folder
from milaan_engine.settings import PREFIX, VARIABLES, current
from milaan_store import db, schema, settings
from milaan_store.base import now
from milaan_store.checks.models import Check
from milaan_store.dashboard.health import live_workers, unserved_lanes
from milaan_store.errors import outage
from milaan_store.jobs.broker import celery_app
from milaan_store.jobs.models import Heartbeat, Status
from milaan_store.monitoring.broker import broker_fault

Findings = Iterator[tuple[Literal["ok", "warning", "fault"], str]]

LITTLE_SPACE_BYTES = 2**30
# By OpenSSL's code in the error.
_REDIS_REMEDIES = {
    "CERTIFICATE_VERIFY_FAILED": "In MILAAN_BROKER_URL, use the certificate's host name, and name "
    "its authority with ssl_ca_certs=FILE.",
    "CERTIFICATE_REQUIRED": "In MILAAN_BROKER_URL, give ssl_certfile and ssl_keyfile.",
    "": "Start Redis, or correct MILAAN_BROKER_URL.",
}


def _settings() -> Findings:
    given = sorted(name for name in os.environ if name.startswith(PREFIX))
    unknown = [name for name in given if name not in VARIABLES]
    for name in unknown:
        nearest = get_close_matches(name, VARIABLES, 1, cutoff=0.8)
        hint = f" Did you mean {nearest[0]}?" if nearest else ""
        yield "warning", f"{name} is no setting, and has no effect.{hint}"
    current()
    if not unknown:
        yield "ok", ", ".join(given) or "all are at their defaults"


def _home() -> Findings:
    home = settings.home()
    try:
        with tempfile.TemporaryFile(dir=home, buffering=0) as probe:
            probe.write(bytes(4096))
    except OSError as error:
        yield "fault", f"Cannot write in {home}: {error.strerror}. Mend it, or set MILAAN_HOME."
        return
    free = shutil.disk_usage(home).free
    space = f"{home} has {free / 2**30:.1f} GB free"
    if free < LITTLE_SPACE_BYTES:
        yield "warning", f"{space}. Make room, or move MILAAN_HOME."
    else:
        yield "ok", space
    if home.stat().st_mode & 0o055:
        yield "warning", f"Other users of this machine may read MILAAN_HOME: chmod 700 {home}"


def _is_new() -> bool:
    """Connecting would create the file."""
    url = db.engine().url
    return url.get_backend_name() == "sqlite" and not Path(url.database or "").exists()


def _database() -> Findings:
    url = db.engine().url
    if _is_new():
        yield "warning", f"{url} is not there yet. If you expect data, check {_database_setting()}."
        return
    with db.engine().connect() as connection:
        revision = schema.revision_of(connection)
        if revision == schema.revisions()[-1]:
            yield "ok", f"{url} has schema {revision}"
        else:
            yield "warning", f"{url} is empty or of an earlier release. Run `milaan migrate`."
        if connection.dialect.name == "postgresql":
            yield from _postgresql(connection)


def _database_setting() -> str:
    return "MILAAN_DATABASE_URL" if current().database_url else "MILAAN_HOME"


def _postgresql(connection: Connection) -> Findings:
    from milaan_store import postgresql

    options = postgresql.options_of(settings.database_url())
    if not postgresql.is_local(options) and options["sslmode"] not in ("verify-full", "verify-ca"):
        yield (
            "warning",
            f"sslmode={options['sslmode']} trusts any server. Give verify-full.",
        )
    try:
        db.require_recent_sqlite()
    except MilaanError as error:
        yield "warning", error.message
    encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
    if encoding != "UTF8":
        yield "fault", f"Its encoding is {encoding}. Point MILAAN_DATABASE_URL at one in UTF8."
    drift = abs(connection.scalars(select(func.clock_timestamp())).one() - now())
    if drift > timedelta(seconds=settings.lease_seconds() / 4):
        seconds = f"{drift.total_seconds():.0f} s"
        yield "fault", f"Its clock is {seconds} from ours. Run NTP, or raise MILAAN_LEASE_SECONDS."


def _broker() -> Findings:
    if settings.broker_url() is None:
        yield "ok", "embedded, so `milaan serve` runs the worker"
        return
    celery_app()
    if fault := broker_fault():
        remedy = next(remedy for sign, remedy in _REDIS_REMEDIES.items() if sign in fault)
        yield "fault", f"{fault} {remedy}"
    else:
        yield "ok", "Redis answers"
    if not current().database_url:
        yield "warning", "Only workers with this MILAAN_HOME see its jobs: set MILAAN_DATABASE_URL."


def _model() -> Findings:
    from milaan_engine.model.encoder import load_labse, load_minilm
    from milaan_engine.model.setup import (
        LABSE,
        MINILM,
        ensure_model,
        model_version,
        published_weights,
    )
    from milaan_engine.scorers.registry import load_scorer

    named = current().model
    is_named = named and (Path(named) / model_version()).exists()
    if named and not is_named:
        # Raises unless the folder holds the models as they were published.
        published_weights(LABSE)
        published_weights(MINILM)
    if not is_named and not (cache_folder() / model_version()).exists():
        yield "warning", "Not set up yet. Run `milaan setup`, or set MILAAN_MODEL."
        return
    hindi, english, other = "नदी पहाड़ से बहती है", "The river flows from the hill", "Pay the tax"
    for name, load in (("LaBSE", load_labse), ("MiniLM", load_minilm)):
        try:
            a, b, c = load().encode([tuple(text.split()) for text in (hindi, english, other)])
            works = a.sentence @ b.sentence > a.sentence @ c.sentence + 0.3
        except Exception:
            works = False
        if not works:
            remedy = "Delete it and run `milaan setup`, or correct MILAAN_MODEL and MILAAN_THREADS."
            yield "fault", f"{name} in {ensure_model()} does not run. {remedy}"
            return
    (pair,) = load_scorer().compare([(hindi, english)])
    if pair.links:
        yield "ok", f"LaBSE and MiniLM in {ensure_model()} run, and align Hindi with English"
    else:
        yield "fault", f"{ensure_model()} aligns nothing. Delete it and run `milaan setup`."


def _ocr() -> Findings:
    from milaan_engine.reading.ocr_data import CHECKSUMS, ensure_ocr_data

    is_fetched = all((cache_folder() / "tessdata" / name).is_file() for name in CHECKSUMS)
    if is_fetched or current().ocr_data:
        yield "ok", f"{ensure_ocr_data()} has Hindi and English"
    else:
        yield "warning", "No data for scans yet. Run `milaan setup`, or set MILAAN_OCR_DATA."


def _queue() -> tuple[list[Heartbeat], int]:
    """The live workers, and how many checks wait."""
    if _is_new():
        return [], 0
    with db.transaction() as session:
        if schema.revision_of(session.connection()) != schema.revisions()[-1]:
            return [], 0
        waiting = select(func.count()).where(Check.status == Status.QUEUED)
        return live_workers(session), session.scalars(waiting).one()


def _workers() -> Findings:
    workers, waiting = _queue()
    state = f"{len(workers)} alive, {counted(waiting, 'check')} waiting"
    unserved = unserved_lanes(workers)
    if workers and unserved and settings.broker_url():
        options = " ".join(f"--lane {lane}" for lane in unserved)
        yield "fault", f"{state}, but a lane has none. Start `milaan worker {options}`."
    elif workers:
        yield "ok", state
    elif settings.broker_url():
        remedy = "Start `milaan worker` with this MILAAN_DATABASE_URL and MILAAN_BROKER_URL."
        yield "fault", f"{state}. {remedy}"
    elif waiting:
        yield "fault", f"{state}. Start `milaan serve` with this {_database_setting()}."
    else:
        yield "ok", f"{state}; `milaan serve` starts one"


def _local_worker() -> Findings:
    host = socket.gethostname()
    if any(beat.worker.endswith(f"@{host}") for beat in _queue()[0]):
        yield "ok", f"alive on {host}"
    else:
        yield "fault", f"None is alive on {host}. Start `milaan worker`."


PARTS: dict[str, Callable[[], Findings]] = {
    "settings": _settings,
    "home": _home,
    "database": _database,
    "broker": _broker,
    "model": _model,
    "ocr": _ocr,
    "workers": _workers,
    "local-worker": _local_worker,
}
USUAL_PARTS = [part for part in PARTS if part != "local-worker"]


def examine(part: str) -> Findings:
    """A fault in one part does not keep the others from being examined."""
    try:
        yield from PARTS[part]()
    except MilaanError as error:
        yield "fault", error.message
    except DBAPIError as error:
        cause = str(outage(error) or error.orig).rstrip(".")
        yield "fault", f"{cause}. Start or restore the database, or correct {_database_setting()}."
