"""Run the web app and, unless a broker is set, a worker."""

import gc
import logging
from contextlib import nullcontext
from typing import Any

import click
from waitress import create_server

from milaan_cli.running import start_up
from milaan_cli.terminal import note
from milaan_engine.errors import MilaanError
from milaan_engine.model.setup import ensure_model
from milaan_engine.settings import current
from milaan_store import settings
from milaan_store.accounts.members import first_start_link
from milaan_store.db import transaction
from milaan_store.jobs.lanes import Lane
from milaan_web.app import create_app
from milaan_worker.supervisor import supervising

THREADS = 16
CONNECTIONS = 1000


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 opens it to all.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(1, 65535))
def command(host: str, port: int) -> None:
    """Migrate, then run the web app and, unless MILAAN_BROKER_URL is set, a worker."""
    start_up()
    try:
        server = create_server(
            create_app(),
            host=host,
            port=port,
            threads=THREADS,
            connection_limit=CONNECTIONS,
            asyncore_use_poll=True,
            max_request_body_size=2 * settings.max_upload_bytes(),
            ident="Milaan",
            **_proxy_options(),
        )
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise MilaanError(f"Cannot listen on {host}:{port}: {cause}", "setting") from error
    # A burst of requests that waits for a thread is no fault.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    embedded = settings.broker_url() is None
    if embedded:
        ensure_model()
    # A long report sets off full collections, which then need not walk the whole app.
    gc.freeze()
    with supervising(Lane, current().workers) if embedded else nullcontext():
        _greet(host, port)
        server.run()


def _proxy_options() -> dict[str, Any]:
    """Behind a proxy, its headers say who the client is and whether it came by HTTPS."""
    proxy = current().trusted_proxy
    headers = {"x-forwarded-for", "x-forwarded-proto", "x-forwarded-host"}
    return {"trusted_proxy": proxy, "trusted_proxy_headers": headers} if proxy else {}


def _greet(host: str, port: int) -> None:
    host = "localhost" if host in ("0.0.0.0", "::", "*") else host
    address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    with transaction() as session:
        link = first_start_link(session, current().public_url or address)
    if link:
        note(f"Open this one-time link to create the administrator: {link}")
    note(f"Milaan is at {address}/")
