"""The ZIP and OLE containers that office files come in."""

import io
import posixpath
import zipfile
from typing import Any

from milaan_engine.errors import MilaanError
from milaan_engine.reading import limits
from milaan_engine.reading.causes import encrypted


def open_zip(file: io.BufferedIOBase) -> zipfile.ZipFile:
    too_many = limits.exceeded("{most:,} entries in a ZIP", limits.ZIP_ENTRIES)
    # zipfile parses the whole directory on opening, so look at its declared size first.
    file.seek(max(file.seek(0, io.SEEK_END) - 70_000, 0))
    directory_bytes = int.from_bytes(file.read().rpartition(b"PK\5\6")[2][8:12], "little")
    try:
        if 1000 * limits.ZIP_ENTRIES < directory_bytes < 0xFFFFFFFF and zipfile.is_zipfile(file):
            raise too_many
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise MilaanError(
            "It is damaged or cut off: its ZIP directory cannot be read.", "damaged"
        ) from error
    if len(archive.filelist) > limits.ZIP_ENTRIES:
        raise too_many
    return archive


def open_package(data: bytes) -> zipfile.ZipFile:
    """Open a DOCX, ODT or XLSX file. zipfile never unpacks an entry beyond its declared size."""
    package = open_zip(io.BytesIO(data))
    allowance = limits.unpacking_allowance(len(data), limits.OFFICE_UNPACKED_BYTES)
    if sum(entry.file_size for entry in package.infolist()) > allowance:
        raise limits.unpacks_too_far(allowance)
    manifest = "META-INF/manifest.xml"
    if manifest in package.NameToInfo and b"encryption-data" in package.read(manifest):
        raise encrypted()
    return package


def parse_part(package: zipfile.ZipFile, name: str) -> Any:
    """The root of an XML part, or an empty element if the package has no such part."""
    from lxml import etree

    return parse_xml(package.read(name)) if name in package.NameToInfo else etree.Element("missing")


def parse_xml(data: bytes) -> Any:
    from lxml import etree

    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    return etree.fromstring(data, parser)


def relations_of(package: zipfile.ZipFile, part: str) -> dict[str, tuple[str, str]]:
    """By id, the kind and the name of each part to which this one refers."""
    folder, name = posixpath.split(part)
    return {
        one.get("Id"): (
            one.get("Type", "").rpartition("/")[2],
            posixpath.normpath(posixpath.join("/", folder, one.get("Target", ""))).lstrip("/"),
        )
        for one in parse_part(package, posixpath.join(folder, "_rels", f"{name}.rels"))
    }


def target_of(package: zipfile.ZipFile, part: str, kind: str) -> str:
    return next((name for own, name in relations_of(package, part).values() if own == kind), "-")
