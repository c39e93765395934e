"""EPUB: a book's chapters, in their order, as one document."""

import posixpath
import zipfile
from functools import partial
from urllib.parse import unquote

from milaan_engine.errors import MilaanError
from milaan_engine.reading.containers import open_package, parse_part
from milaan_engine.reading.html import html_body
from milaan_engine.reading.runs import Body


def epub_body(data: bytes) -> Body:
    package = open_package(data)
    name = next(parse_part(package, "META-INF/container.xml").iter("{*}rootfile")).get("full-path")
    book = parse_part(package, name)
    paths = {item.get("id"): _beside(name, item.get("href")) for item in book.iter("{*}item")}
    locks = parse_part(package, "META-INF/encryption.xml").iter("{*}CipherReference")
    locked = {unquote(lock.get("URI", "")) for lock in locks}
    title = book.findtext(".//{*}title")
    body = Body([], metadata={"title": title} if title else {})
    for entry in book.iter("{*}itemref"):
        chapter = paths[entry.get("idref")]
        if chapter in locked:
            raise MilaanError("It is locked against copying (DRM).", "encrypted")
        body.add(html_body(package.read(chapter), partial(_linked, package, chapter), whole=True))
    return body


def _linked(package: zipfile.ZipFile, chapter: str, address: str) -> bytes | None:
    name = _beside(chapter, address)
    return package.read(name) if name in package.NameToInfo else None


def _beside(part: str, address: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(part), unquote(address)))
