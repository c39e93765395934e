"""Connecting to PostgreSQL: libpq reads the address, and what that leaves open is made safe."""

import os
import re
import ssl
import time
from collections.abc import Generator
from ipaddress import ip_address
from pathlib import Path
from typing import Any

import certifi
import psycopg
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy import URL

from milaan_engine.errors import MilaanError

CONNECT_SECONDS = 5
# A statement may take hours, so after this much silence the server is only asked if it is there.
SILENCE_SECONDS = 5

Options = dict[str, Any]


def options_of(address: str) -> Options:
    """libpq's keywords. The address goes first, then libpq's own variables, then our defaults."""
    try:
        # SQLAlchemy's addresses may name a driver.
        options: Options = conninfo_to_dict(re.sub(r"^(postgres\w*)\+\w+:", r"\1:", address))
    except (psycopg.Error, UnicodeError):
        # libpq's message may quote the password.
        raise MilaanError(
            "MILAAN_DATABASE_URL must be a sqlite:// address, or a postgresql:// address that "
            "libpq takes: check its options' names, and percent-encode the password",
            "setting",
        ) from None
    for name in ("host", "hostaddr", "service", "sslmode", "sslrootcert", "connect_timeout"):
        if value := os.environ.get(f"PG{name.upper()}"):
            options.setdefault(name, value)
    options.setdefault("connect_timeout", CONNECT_SECONDS)
    if not is_local(options) or options.get("sslrootcert") == "system":
        # libpq would take any certificate, or fall back to plain text.
        options.setdefault("sslmode", "verify-full")
    if options.get("sslmode") == "verify-full" and _wants_public_roots(options):
        # The OpenSSL inside psycopg's wheel does not know where this system keeps them.
        options["sslrootcert"] = ssl.get_default_verify_paths().cafile or certifi.where()
    return options | {"client_encoding": "utf8"}


def is_local(options: Options) -> bool:
    """Whether the connection stays on this machine. A service's file may name any host."""
    hosts = f"{options.get('host', '')},{options.get('hostaddr', '')}".split(",")
    return "service" not in options and all(map(_is_this_machine, hosts))


def _is_this_machine(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host in ("", "localhost") or host.startswith(("/", "@"))


def _wants_public_roots(options: Options) -> bool:
    if "sslrootcert" in options:
        return options["sslrootcert"] == "system"
    return "service" not in options and not (Path.home() / ".postgresql" / "root.crt").exists()


def shown_url(options: Options) -> URL:
    """Chooses SQLAlchemy's dialect, and names the database in messages. It holds no secret."""
    place = ":".join(str(options[name]) for name in ("host", "port") if name in options)
    url = URL.create("postgresql+psycopg", options.get("user"), database=options.get("dbname"))
    if ":" in options.get("host", "") or not options.get("port", "0").isdecimal():
        return url.set(query={"host": place})
    return url.set(host=options.get("host"), port=int(options.get("port", 0)) or None)


class _Connection(psycopg.Connection[Any]):
    """Gives up on a frozen server. Its kernel still answers, so TCP's keepalives never would."""

    options: Options

    def wait(self, gen: Any, *args: Any, **kwargs: Any) -> Any:
        return super().wait(self._watched(gen), *args, **kwargs)

    def _watched(self, steps: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
        """psycopg resumes `steps` ten times a second, with 0 if the socket has nothing."""
        heard_at, ready = time.monotonic(), None
        while True:
            try:
                awaited = steps.send(ready)
            except StopIteration as end:
                return end.value
            if ready := (yield awaited):
                heard_at = time.monotonic()
            elif time.monotonic() - heard_at > SILENCE_SECONDS:
                self._require_sign_of_life()
                heard_at = time.monotonic()

    def _require_sign_of_life(self) -> None:
        server: Options = {name: getattr(self.info, name) for name in ("host", "hostaddr", "port")}
        try:
            psycopg.connect(**self.options | server).close()
        except psycopg.errors.ConnectionTimeout:
            self.pgconn.finish()
            raise psycopg.OperationalError("the server has stopped answering") from None
        except psycopg.OperationalError:
            # A refusal, as for too many connections, is an answer.
            return


def connect(options: Options) -> psycopg.Connection[Any]:
    keepalives: Options = {"keepalives_idle": 10, "keepalives_interval": 5, "keepalives_count": 3}
    try:
        # Prepared statements do not survive a connection pooler.
        connection = _Connection.connect(prepare_threshold=None, **keepalives | options)
    except psycopg.OperationalError as error:
        if options.get("sslmode") != "verify-full" or not re.search("SSL|certificate", str(error)):
            raise
        raise psycopg.OperationalError(
            f"{error}. In MILAAN_DATABASE_URL, name the server's authority with sslrootcert=FILE, "
            "or on a network that you trust give sslmode=disable"
        ) from None
    connection.options = options
    # Otherwise the locks of a machine that lost power would be held for hours.
    connection.execute("; ".join(f"SET tcp_{name} = {value}" for name, value in keepalives.items()))
    connection.commit()
    return connection
