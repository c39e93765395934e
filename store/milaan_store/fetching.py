"""The one way in which Milaan calls an address that a user gave it."""

import socket
import ssl
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from http import HTTPStatus
from http.client import HTTPException
from importlib.metadata import version
from io import BytesIO
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from threading import Timer
from typing import IO
from urllib.parse import quote, urlencode, urljoin

from urllib3 import BaseHTTPResponse, Retry
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import HTTPError
from urllib3.util import Url, parse_url

from milaan_engine import settings
from milaan_engine.errors import MilaanError, Worded

MAX_BYTES = 20_000_000
MAX_SECONDS = 30.0
MAX_REDIRECTS = 5
MAX_RETRY_AFTER_SECONDS = 6 * 3600
MAX_ADDRESS_LENGTH = 2000
CONNECT_SECONDS = 10.0
SETTING = "MILAAN_ALLOWED_NETWORKS"
ROBOT_NAME = "Milaan"

_GLOBAL_IPV6 = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")


@dataclass(frozen=True)
class Answer:
    """`url` is the address after redirects. Header names are in lower case."""

    url: str
    status: int
    headers: Mapping[str, str]

    @property
    def location(self) -> str:
        """HTTP headers are read as Latin-1, but Hindi sites send their paths in UTF-8."""
        sent = self.headers.get("location", "")
        return urljoin(self.url, sent.encode("latin-1").decode(errors="replace"))


@cache
def user_agent(contact: str = "") -> str:
    """In the form that Wikimedia's policy asks for."""
    about = "; ".join(filter(None, ["a self-hosted checker for reused text", contact]))
    return f"{ROBOT_NAME}/{version('milaan')} ({about}) urllib3/{version('urllib3')}"


def with_query(url: str, **values: object) -> str:
    return f"{url}{'&' if '?' in url else '?'}{urlencode(values, quote_via=quote)}"


class Refusal(MilaanError):
    """An answer that is no success."""

    def __init__(self, host: str, response: BaseHTTPResponse, answer: Answer) -> None:
        message = Worded("{host} answered {status}.", host=host, status=response.status)
        super().__init__(message, "http-status")
        self.answer = answer
        self.is_gone = response.status == HTTPStatus.GONE
        self.may_pass = response.status >= 500 or response.status in (408, 429)
        self.retry_after: timedelta | None = None
        with suppress(HTTPError, ValueError, OverflowError):
            if (seconds := Retry().get_retry_after(response)) is not None:
                self.retry_after = timedelta(seconds=min(seconds, MAX_RETRY_AFTER_SECONDS))

    def wait(self, unless_told: float) -> float | None:
        """In how many seconds to ask again. None if the server did not say "later"."""
        if self.answer.status not in (429, 503):
            return None
        return unless_told if self.retry_after is None else self.retry_after.total_seconds()


def fetch(
    url: str,
    *,
    body: bytes | None = None,
    headers: Mapping[str, str] | None = None,
    max_bytes: int = MAX_BYTES,
    seconds: float = MAX_SECONDS,
    redirects: bool = True,
) -> tuple[Answer, bytes]:
    """As `download`, into memory."""
    content = BytesIO()
    answer = download(
        url,
        content,
        body=body,
        headers=headers,
        max_bytes=max_bytes,
        seconds=seconds,
        redirects=redirects,
    )
    return answer, content.getvalue()


def download(
    url: str,
    file: IO[bytes],
    *,
    body: bytes | None = None,
    headers: Mapping[str, str] | None = None,
    max_bytes: int = MAX_BYTES,
    seconds: float = MAX_SECONDS,
    redirects: bool = True,
    begin: Callable[[Answer], None] = lambda answer: None,
    between: Callable[[], None] = lambda: None,
) -> Answer:
    """GETs `url`, or POSTs `body` to it. A POST follows no redirect. Only 2xx and 304 succeed.

    `begin` is called before the body arrives, and `between` about once a second while it does.
    """
    deadline = time.monotonic() + seconds
    for _ in range(MAX_REDIRECTS + 1):
        target = parse_address(url)
        with _exchange(target, body, headers or {}, deadline) as response:
            answer = Answer(
                url, response.status, {k.lower(): v for k, v in response.headers.items()}
            )
            if response.get_redirect_location() and body is None and redirects:
                url = answer.location
                continue
            if response.status >= 300 and response.status != 304:
                raise Refusal(str(target.host), response, answer)
            begin(answer)
            _copy(response, file, max_bytes, between)
            return answer
    raise MilaanError("The address redirects too many times.", "redirects")


def parse_address(url: str) -> Url:
    with suppress(ValueError):
        target = parse_url(url)
        usable = target.scheme in ("http", "https") and target.host and not target.auth
        if usable and len(url) <= MAX_ADDRESS_LENGTH and "\0" not in url:
            return target
    raise MilaanError(
        "Give a web address that starts with http:// or https:// and holds no password.",
        "bad-address",
    )


def is_allowed(address: str) -> bool:
    """Whether this IP address is public, or lies in a network that the setting names."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        ip = _embedded_ipv4(ip) or ip
    if ip.is_global and not ip.is_multicast and (ip.version == 4 or ip in _GLOBAL_IPV6):
        return True
    return any(ip in network for network in settings.current().allowed_networks)


def _embedded_ipv4(ip: IPv6Address) -> IPv4Address | None:
    return IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour


@contextmanager
def _exchange(
    target: Url, body: bytes | None, headers: Mapping[str, str], deadline: float
) -> Iterator[BaseHTTPResponse]:
    sent = {"Host": str(target.netloc), "User-Agent": user_agent(), "Accept-Encoding": "gzip"}
    try:
        with closing(_connect(target, deadline)) as connection, _cut_at(deadline, connection.sock):
            method = "GET" if body is None else "POST"
            connection.request(
                method, target.request_uri, body, {**sent, **headers}, preload_content=False
            )
            with connection.getresponse() as response:
                yield response
    except (OSError, HTTPError, HTTPException, ValueError) as error:
        _time_left(deadline)
        raise MilaanError(
            Worded(_why_unreachable(error), host=target.host), "unreachable"
        ) from None
    # A cut connection looks like the end of a body that stated no length.
    _time_left(deadline)


def _why_unreachable(error: Exception) -> str:
    if isinstance(error, socket.gaierror):
        return "{host} could not be reached: there is no site of that name."
    if isinstance(error, ssl.SSLCertVerificationError):
        return "{host} could not be reached: its certificate is not to be trusted."
    return "{host} could not be reached, or broke off its answer."


def _connect(target: Url, deadline: float) -> HTTPConnection:
    """Connects to the very IP address that it checked, so a second DNS answer changes nothing."""
    host = str(target.host).strip("[]")
    port = target.port or (443 if target.scheme == "https" else 80)
    failure: Exception = MilaanError(
        Worded(
            "{host} is a private address; an administrator can allow it with {setting}.",
            host=host,
            setting=SETTING,
        ),
        "private-address",
    )
    found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    for ip in filter(is_allowed, (str(entry[4][0]) for entry in found)):
        timeout = min(CONNECT_SECONDS, _time_left(deadline))
        connection = (
            HTTPSConnection(ip, port, timeout=timeout, server_hostname=host)
            if target.scheme == "https"
            else HTTPConnection(ip, port, timeout=timeout)
        )
        try:
            connection.connect()
        except (OSError, HTTPError) as error:
            failure = error
        else:
            connection.timeout = MAX_SECONDS
            return connection
    raise failure


@contextmanager
def _cut_at(deadline: float, connected: socket.socket) -> Iterator[None]:
    """A socket's timeout restarts with every byte, so a trickle needs cutting from outside."""

    def cut() -> None:
        with suppress(OSError):
            connected.shutdown(socket.SHUT_RDWR)

    timer = Timer(_time_left(deadline), cut)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _time_left(deadline: float) -> float:
    left = deadline - time.monotonic()
    if left <= 0:
        raise MilaanError("The address took too long to answer.", "too-slow")
    return left


def _copy(
    response: BaseHTTPResponse, file: IO[bytes], max_bytes: int, between: Callable[[], None]
) -> None:
    size, called_at = file.tell(), time.monotonic()
    for block in response.stream(2**16, decode_content=True):
        size += len(block)
        if size > max_bytes:
            raise MilaanError(
                Worded("The download is over {size:g} MB.", size=max_bytes / 1000000.0), "too-large"
            )
        file.write(block)
        if time.monotonic() - called_at > 1:
            between()
            called_at = time.monotonic()
