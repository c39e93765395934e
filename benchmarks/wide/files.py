"""A file of each type is read and added to a collection."""

from typing import NamedTuple

from benchmarks.wide import formats, steps
from benchmarks.wide.bench import Bench
from benchmarks.wide.table import API, WAYS


class FileType(NamedTuple):
    name: str
    make: formats.Maker
    usual: int
    unit: str
    # Then saved by LibreOffice under this suffix.
    office: str | None = None


TYPES = [
    FileType("TXT", formats.text, 2000, "words"),
    *(FileType(s.upper(), formats.text, 2000, "words", s) for s in ("docx", "doc", "odt", "rtf")),
    FileType("HTML", formats.web_page, 2000, "words"),
    FileType("PDF", formats.pdf, 2000, "words"),
    FileType("scanned PDF", formats.scan, 1, "page"),
    FileType("JPEG, in a ZIP", formats.photos, 1, "page"),
    FileType("CSV", formats.table, 20, "rows"),
    FileType("XLSX", formats.workbook, 20, "rows"),
    FileType("JSON Lines", formats.json_lines, 20, "records"),
    FileType("ZIP", formats.archive, 20, "texts"),
    FileType("MediaWiki dump", formats.dump, 20, "articles"),
]


def each_type(bench: Bench) -> None:
    for kind in TYPES:
        size = kind.usual * bench.scale
        paths = [kind.make(bench, size) for _ in WAYS]
        if kind.office:
            paths = formats.saved_as(kind.office, paths)
        for way, path in zip(WAYS, paths, strict=True):
            collection = steps.new_collection(bench)
            with bench.timed(f"Add: {kind.name}", f"{size:,} {kind.unit}", way):
                steps.add(bench, way, collection, path)
            steps.delete(bench, API, collection)
