"""XML and HTML as servers send them."""

import re
from contextlib import suppress
from urllib.parse import urljoin
from xml.etree.ElementTree import Element, ParseError

import lxml.etree
import lxml.html
from defusedxml.ElementTree import fromstring

# Abstracts pasted from PDFs bring these into many a repository's XML.
_CONTROLS = re.compile(rb"[\0-\x08\x0b\x0c\x0e-\x1f]|&#(?:[0-8]|1[124-9]|2\d|3[01]);")


def parse_xml(data: bytes) -> Element | None:
    """None unless it is whole: a list that was cut off must not pass for a shorter one."""
    try:
        return fromstring(_CONTROLS.sub(b" ", data).strip())
    except (ParseError, ValueError, LookupError):
        return None


def texts(parent: Element, path: str) -> list[str]:
    return [text for one in parent.iterfind(path) if (text := " ".join((one.text or "").split()))]


def addresses_in(page: bytes, url: str, xpath: str) -> list[str]:
    try:
        page.decode()
        encoding: str | None = "utf-8"
    except UnicodeDecodeError:
        encoding = None
    try:
        root = lxml.html.document_fromstring(page, lxml.html.HTMLParser(encoding=encoding))
        base = urljoin(url, root.xpath("string(//base/@href)"))
    except (lxml.etree.LxmlError, ValueError):
        return []
    found = []
    for address in root.xpath(xpath):
        with suppress(ValueError):
            found.append(urljoin(base, address.strip()))
    return found
