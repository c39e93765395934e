"""Redis's address, read once for Celery, the rate limits and the health check."""

import os
import ssl
from typing import Any
from urllib.parse import quote

from redis import ConnectionPool
from redis.backoff import NoBackoff
from redis.connection import SSLConnection, parse_url
from redis.retry import Retry

from milaan_engine.errors import MilaanError

TIMEOUTS: dict[str, Any] = {"socket_connect_timeout": 2, "socket_timeout": 5}
# An acknowledgement that Redis must hear can fail, and the worker then takes no further message.
# The sweeper sends again what a worker took and dropped.
_TRANSPORT = {"ack_emulation": False, "max_retries": 0, "socket_keepalive": True}
_PLACE = {"host", "port", "path", "db", "username", "password", "connection_class"}
_TLS = {"ssl_cert_reqs", "ssl_check_hostname", "ssl_ca_certs", "ssl_certfile", "ssl_keyfile"}


def options_of(address: str) -> dict[str, Any]:
    """redis-py's keywords. Celery's spellings of a socket and of `ssl_cert_reqs` count too."""
    try:
        options = parse_url(address.replace("redis+socket://", "unix://", 1))
        if "virtual_host" in options:
            options["db"] = int(options.pop("virtual_host"))
        is_encrypted = options.get("connection_class") is SSLConnection
        if is_encrypted:
            wanted = options.get("ssl_cert_reqs", "required").upper().removeprefix("CERT_")
            options["ssl_cert_reqs"] = ssl.VerifyMode[f"CERT_{wanted}"]
            options.setdefault("ssl_check_hostname", wanted != "NONE")
    except (ValueError, KeyError):
        # The library's message may quote the password.
        raise MilaanError(
            "MILAAN_BROKER_URL must be a redis://, rediss:// or unix:// address", "setting"
        ) from None
    if unknown := options.keys() - _PLACE - (_TLS if is_encrypted else set()):
        raise MilaanError(
            f"MILAAN_BROKER_URL has an option that does not apply: {min(unknown)}", "setting"
        )
    for name in ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile"):
        if name in options and not os.access(options[name], os.R_OK):
            raise MilaanError(f"MILAAN_BROKER_URL: the file in {name} cannot be read", "setting")
    return options


def connection_pool(address: str) -> ConnectionPool:
    """It never waits long, and never tries twice."""
    return ConnectionPool(retry=Retry(NoBackoff(), 0), **TIMEOUTS, **options_of(address))


def celery_settings(address: str) -> dict[str, Any]:
    """Left to read the address itself, Celery would take any certificate."""
    options = options_of(address)
    login = ":".join(quote(options.get(part, ""), safe="") for part in ("username", "password"))
    host, db = options.get("host", "localhost"), options.get("db", 0)
    if "path" in options:
        url = f"redis+socket://{login}@{quote(options['path'])}?virtual_host={db}"
    else:
        host = f"[{host}]" if ":" in host else host
        url = f"redis://{login}@{host}:{options.get('port', 6379)}/{db}"
    return {
        "broker_url": url,
        "broker_use_ssl": {name: options[name] for name in _TLS & options.keys()},
        "broker_transport_options": TIMEOUTS | _TRANSPORT,
    }
