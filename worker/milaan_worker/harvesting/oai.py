"""A repository's records by OAI-PMH, each with its full-text files."""

import mimetypes
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from io import BytesIO
from pathlib import PurePosixPath
from typing import IO, Any
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.reading import Failure
from milaan_store import settings
from milaan_store.fetching import Refusal, with_query
from milaan_store.harvests.models import HarvestItem
from milaan_worker.harvesting.markup import addresses_in, parse_xml, texts
from milaan_worker.harvesting.steps import NO_ANSWER, Cursor, Download, Step
from milaan_worker.harvesting.visitor import Visitor
from milaan_worker.importing.records import described, title_of

LIST_SECONDS = 120.0
FILE_SECONDS = 300.0
FILE_BYTES = 100_000_000
MAX_FILES = 100
# In one turn.
MOST_RESTARTS = 2
MAX_IDENTIFIER_LENGTH = 500
_FILE = re.compile(r"(?i)https?://\S+\.(?:pdf|docx?|odt|rtf|txt|epub)(?:\?\S*)?")
# OJS names the page that shows a galley. The file itself is one word away.
_GALLEY = re.compile(r"(https?://\S+/article/)(?:view|download)(/[^/\s]+/\S+)")
_PDF_OF_PAGE = "//meta[@name='citation_pdf_url']/@content"


class Repository:
    revisits = False

    def __init__(self, url: str, set_spec: str, visitor: Visitor) -> None:
        self.url, self.set_spec, self.visitor = url, set_spec, visitor
        self._restarts = 0

    def restarted(self, cursor: Cursor) -> Cursor:
        return {"from": cursor.get("began")}

    def list_more(self, cursor: Cursor, room: bool) -> Step | None:
        if cursor.get("is_listed") or not room:
            return None
        if "prefix" not in cursor:
            answer = self._ask(verb="ListMetadataFormats")
            # Only DSpace's own format names a record's files.
            prefix = "xoai" if "xoai" in texts(answer, ".//{*}metadataPrefix") else "oai_dc"
            # Every repository takes a date, and not every one a time.
            began = answer.findtext("{*}responseDate", "").strip()[:10]
            return Step(cursor | {"prefix": prefix, "began": began})
        if token := cursor.get("token"):
            answer = self._ask("badResumptionToken", verb="ListRecords", resumptionToken=token)
        else:
            chosen = {
                "metadataPrefix": cursor["prefix"],
                "set": self.set_spec,
                "from": cursor.get("from"),
            }
            given = {name: value for name, value in chosen.items() if value}
            answer = self._ask("noRecordsMatch", verb="ListRecords", **given)
        if answer.find("{*}error") is not None:
            return self._after_error(cursor)
        following = answer.findtext(".//{*}resumptionToken", "").strip()
        if following and following == token:
            raise _refusal("it repeats its resumption token")
        found = dict(filter(None, map(_listed, answer.iterfind("{*}ListRecords/{*}record"))))
        return Step(cursor | {"token": following, "is_listed": not following}, found)

    def _after_error(self, cursor: Cursor) -> Step:
        if cursor.get("token"):
            # Tokens expire. Listing again is cheap, since known records are not fetched again.
            if self._restarts == MOST_RESTARTS:
                raise _refusal("badResumptionToken")
            self._restarts += 1
            return Step(cursor | {"token": ""})
        if not cursor.get("from"):
            raise MilaanError("The repository lists no record. Check the set's name.", "empty")
        return Step(cursor | {"is_listed": True})

    def _ask(self, expected: str = "", /, **arguments: str) -> Element:
        answer = parse_xml(
            self.visitor.read(with_query(self.url, **arguments), seconds=LIST_SECONDS)
        )
        if answer is None or not answer.tag.endswith("OAI-PMH"):
            raise MilaanError(
                "The address gave no whole OAI-PMH answer. DSpace's ends in /oai/request, "
                "EPrints' in /cgi/oai2 and OJS's in /oai.",
                "bad-answer",
            )
        for error in answer.iterfind("{*}error"):
            if error.get("code") != expected:
                raise _refusal(f"{error.get('code')}: {error.text or ''}")
        return answer

    def fetch(self, item: HarvestItem, cursor: Cursor, file: IO[bytes]) -> Step:
        origin, version = f"{self.url}#{item.address}", {"datestamp": item.listed["datestamp"]}
        if item.listed.get("is_deleted"):
            return Step(version=version, withdrawn=origin)
        details = item.listed["details"]
        name = title_of(details, item.address)
        urls = item.listed["files"] or self._files_on_page(details.get("url"))
        if not urls:
            lack = Failure(name, "no-full-text", "The record has no full-text file.")
            return Step(version=version, failures=[lack])
        failures, may_pass = self._pack(urls[:MAX_FILES], file)
        if len(failures) == len(urls[:MAX_FILES]):
            raise MilaanError(failures[0].message, failures[0].code)
        download = Download(name, "record.zip", record={"details": details, "origin": origin})
        return Step(
            version=None if failures else version,
            download=download,
            incomplete=origin if may_pass else None,
            failures=failures,
        )

    def _files_on_page(self, url: str | None) -> list[str]:
        if not url:
            return []
        page = BytesIO()
        answer = self.visitor.visit(url, page)
        return list(dict.fromkeys(addresses_in(page.getvalue(), answer.url, _PDF_OF_PAGE)))

    def _pack(self, urls: list[str], file: IO[bytes]) -> tuple[list[Failure], bool]:
        """What failed, and whether any of it may come another time."""
        failures, may_pass = [], False
        with zipfile.ZipFile(file, "w") as bundle:
            for number, url in enumerate(urls, 1):
                room = min(FILE_BYTES, settings.max_upload_bytes() - file.tell())
                try:
                    name, content = self._file(url, room)
                except MilaanError as error:
                    if isinstance(error, Refusal) and error.wait(0) is not None:
                        raise
                    may_pass |= (
                        error.may_pass if isinstance(error, Refusal) else error.code in NO_ANSWER
                    )
                    failures.append(Failure(unquote(url)[:200], error.code, error.message))
                else:
                    bundle.writestr(f"{number:03} {name}", content)
        return failures, may_pass

    def _file(self, url: str, room: int) -> tuple[str, bytes]:
        content = BytesIO()
        answer = self.visitor.visit(url, content, max_bytes=room, seconds=FILE_SECONDS)
        media_type = answer.headers.get("content-type", "").partition(";")[0].strip().lower()
        if "html" in media_type:
            raise MilaanError(
                "A web page came in place of the file. It may need a sign-in.", "forbidden"
            )
        name = PurePosixPath(unquote(url.partition("?")[0])).name[-100:]
        suffix = "" if "." in name else mimetypes.guess_extension(media_type) or ""
        return name + suffix, content.getvalue()


def _refusal(why: str) -> MilaanError:
    return MilaanError(Worded("The repository refused ({why}).", why=why[:200]), "bad-answer")


def _listed(record: Element) -> tuple[str, dict[str, Any]] | None:
    header = record.find("{*}header")
    identifier = record.findtext("{*}header/{*}identifier", "").strip()
    if header is None or not 0 < len(identifier) <= MAX_IDENTIFIER_LENGTH:
        return None
    listed: dict[str, Any] = {"datestamp": header.findtext("{*}datestamp", "").strip()}
    if header.get("status") == "deleted":
        return identifier, listed | {"is_deleted": True}
    fields: dict[str, list[str]] = defaultdict(list)
    for one in record.iterfind("{*}metadata/{*}dc/*"):
        fields[one.tag.rpartition("}")[2]] += texts(one, ".")
    for element in record.iterfind("{*}metadata/{*}metadata/{*}element[@name='dc']/{*}element"):
        name = element.get("name", "")
        fields[name] += texts(element, "{*}element/{*}field[@name='value']")
        for qualifier in element:
            values = texts(qualifier, "{*}element/{*}field[@name='value']")
            fields[f"{name}.{qualifier.get('name')}"] += values
    files = list(_bitstreams(record)) or list(_linked_files(fields))
    return identifier, listed | {"details": described(fields), "files": list(dict.fromkeys(files))}


def _bitstreams(record: Element) -> Iterator[str]:
    """Other bundles hold the licence, thumbnails and DSpace's own extracts."""
    for bundle in record.iterfind(".//{*}element[@name='bundle']"):
        if texts(bundle, "{*}field[@name='name']") == ["ORIGINAL"]:
            yield from texts(bundle, ".//{*}field[@name='url']")


def _linked_files(fields: dict[str, list[str]]) -> Iterator[str]:
    """EPrints names its files as identifiers. A relation may be another work."""
    yield from filter(_FILE.fullmatch, fields["identifier"])
    pages = tuple(f"{page}/" for page in fields["identifier"])
    for address in fields["relation"]:
        if address.startswith(pages) and (galley := _GALLEY.fullmatch(address)):
            yield f"{galley[1]}download{galley[2]}"
