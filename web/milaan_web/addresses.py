"""Addresses within this site, for links and redirects."""

from typing import Any
from urllib.parse import quote, urlencode

from flask import request, url_for

from milaan_engine.settings import current

API_PREFIX = "/api/v1"


def is_api_request() -> bool:
    return request.path.startswith("/api/")


def wants_json() -> bool:
    """For a program, or for a page's own script."""
    return is_api_request() or request.headers.get("X-Requested-With") == "fetch"


def local_address(address: str | None) -> str:
    """`address` if it stays on this site, else the front page."""
    # Browsers read a backslash as a slash and drop tabs, so "/\host" and "/\t/host" leave too.
    if address and address.isprintable() and address[0] == "/" and address[1:2] not in ("/", "\\"):
        return address
    return f"{request.script_root}/"


def site_address() -> str:
    """For a link that is given to someone else."""
    return current().public_url or request.root_url


def link_to(endpoint: str, **values: Any) -> str:
    """A page's whole address, for someone else."""
    path = url_for(endpoint, **values).removeprefix(request.script_root)
    return site_address().rstrip("/") + path


def this_address() -> str:
    path = quote(request.script_root + request.path)
    return f"{path}?{urlencode(list(request.args.items(multi=True)))}" if request.args else path


def way_back() -> str:
    """The page that the viewer is on: for a form's answer, the page that held the form."""
    if request.method == "GET":
        return this_address()
    return local_address((request.referrer or "").removeprefix(request.host_url.rstrip("/")))


def page_url(page: int) -> str:
    return "?" + urlencode({**request.args.to_dict(), "page": page})
