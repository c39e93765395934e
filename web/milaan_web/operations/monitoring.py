"""/healthz and /metrics."""

import hmac
import time

from flask import Blueprint, Response, g, jsonify, request
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, Histogram
from prometheus_client import generate_latest as exposition
from sqlalchemy.exc import SQLAlchemyError

from milaan_engine import settings
from milaan_engine.errors import MilaanError
from milaan_store.accounts.members import require_administrator
from milaan_store.dashboard.health import live_workers, unserved_lanes
from milaan_store.monitoring.broker import broker_fault
from milaan_store.monitoring.metrics import StoreMetrics
from milaan_web.access import public, token_user
from milaan_web.context import db

blueprint = Blueprint("monitoring", __name__)

REQUESTS = Histogram(
    "milaan_http_request_seconds",
    "Requests that this web process has answered.",
    ["endpoint", "status"],
    buckets=(0.03, 0.1, 0.3, 1, 3, 10),
    registry=None,
)

# First of all, so that refused requests are timed too.
blueprint.record_once(lambda state: state.app.before_request_funcs[None].insert(0, _start_clock))


def _start_clock() -> None:
    g.started = time.monotonic()


@blueprint.after_app_request
def _count(response: Response) -> Response:
    # The endpoint, never the address, which may hold a secret or a search.
    timer = REQUESTS.labels(request.endpoint or "none", response.status_code)
    timer.observe(time.monotonic() - g.get("started", time.monotonic()))
    return response


@blueprint.get("/healthz")
@public
def healthz() -> tuple[Response, int]:
    """Without a broker or a worker Milaan still takes checks, so a balancer should keep it."""
    try:
        database, workers = True, not unserved_lanes(live_workers(db()))
    except SQLAlchemyError:
        database, workers = False, False
    parts = {"database": database, "broker": not broker_fault(), "workers": workers}
    status = "ok" if all(parts.values()) else "degraded" if database else "down"
    passes = status == "ok" or (database and "strict" not in request.args)
    return jsonify(status=status, **parts), 200 if passes else 503


@blueprint.get("/metrics")
@public
def metrics() -> Response:
    if not _has_metrics_token():
        user = token_user() or g.user
        if user is None:
            raise MilaanError("Sign in, or send a valid API token.", "unauthorized")
        require_administrator(user)
    registry = CollectorRegistry()
    registry.register(StoreMetrics(db()))
    registry.register(REQUESTS)
    return Response(exposition(registry), content_type=CONTENT_TYPE_PLAIN_0_0_4)


def _has_metrics_token() -> bool:
    """A token that opens nothing else, as a scraper should not hold an administrator's."""
    token = settings.current().metrics_token
    given = request.headers.get("Authorization", "").encode()
    return bool(token) and hmac.compare_digest(given, f"Bearer {token}".encode())
