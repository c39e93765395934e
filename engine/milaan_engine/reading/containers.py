"""The ZIP and OLE containers that office files come in."""

import io
import zipfile
from typing import Any

from milaan_engine.errors import MilaanError
from milaan_engine.reading import limits
from milaan_engine.reading.causes import encrypted

_PICTURES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".bmp", ".gif", ".emf", ".wmf")


def open_zip(file: io.BufferedIOBase) -> zipfile.ZipFile:
    too_many = limits.exceeded(f"{limits.ZIP_ENTRIES:,} entries in a ZIP")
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

    if name not in package.NameToInfo:
        return etree.Element("missing")
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    return etree.fromstring(package.read(name), parser)


def pictures_in(package: zipfile.ZipFile, folder: str) -> list[bytes]:
    names = [
        n for n in package.namelist() if n.startswith(folder) and n.lower().endswith(_PICTURES)
    ]
    # Sorting by length first puts image2 before image10.
    return [package.read(name) for name in sorted(names, key=lambda name: (len(name), name))]
