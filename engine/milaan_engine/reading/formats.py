"""Tells a file's format from its first bytes, and from its name only for text formats."""

import io
import re
from pathlib import PurePosixPath

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.reading.causes import encrypted
from milaan_engine.reading.containers import open_zip

_SIGNATURES = {
    "pdf": rb"\s*(\xef\xbb\xbf)?%PDF-\d",
    "zip": rb"PK(\x03\x04|\x05\x06)",
    "ole": rb"\xd0\xcf\x11\xe0",
    "rtf": rb"\{\\rtf",
    "gzip": rb"\x1f\x8b",
    "xz": rb"\xfd7zXZ",
    "image": rb"\xff\xd8\xff|\x89PNG|II\*\x00|MM\x00\*|RIFF....WEBP|BM....\x00{4}|GIF8[79]a"
    rb"|....ftyp(hei|hev|mif1|avif)",
    "word xml": rb"(\xef\xbb\xbf)?<\?xml.*?<(w:wordDocument|pkg:package)\s",
    "flat odt": rb"(\xef\xbb\xbf)?<\?xml.*?<office:document\s",
    "subtitles": rb"(\xef\xbb\xbf)?\s*(WEBVTT|\[Script Info\]|\d+\s+\d+:\d\d:\d\d[,.]\d+ -->)",
    "mime": rb"(\xef\xbb\xbf)?([\w-]+:[^\n]*\n([ \t][^\n]*\n)*)*(?i:MIME-Version):",
    "other archive": rb"Rar!\x1a|7z\xbc\xaf|BZh\d1AY|.{257}ustar",
}
_SIGNATURE = [(kind, re.compile(pattern, re.DOTALL)) for kind, pattern in _SIGNATURES.items()]
_HTML = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", re.IGNORECASE)
_TEXT_SUFFIXES = {
    "txt": "text", "md": "text", "html": "html", "htm": "html", "xhtml": "html", "csv": "csv",
    "tsv": "csv", "jsonl": "jsonl", "ndjson": "jsonl", "json": "json", "eml": "mime",
    "mht": "mime", "mhtml": "mime", "srt": "subtitles", "vtt": "subtitles", "ass": "subtitles",
}  # fmt: skip
_BINARY_SUFFIX = re.compile("pdf|docx|odt|xlsx?|ods|zip|jpe?g|png|doc|rtf|pptx|odp|epub|heic")
_REMEDIES = {
    "other archive": "Milaan does not open this kind of archive. Make it a ZIP.",
    "other office": "Milaan does not read this kind of office file. Save it as PDF.",
    "gdoc": "It is only a link to a file in Google Drive. Download it as DOCX.",
}
_PACKAGES = {"word": "docx", "xl": "workbook", "ppt": "pptx"}
_HEAD_BYTES = 512


def format_of(name: str, file: io.BufferedReader) -> str:
    head = file.peek(_HEAD_BYTES)[:_HEAD_BYTES]
    if not head:
        raise MilaanError("The file is empty.", "empty")
    kind = next((kind for kind, signature in _SIGNATURE if signature.match(head)), None)
    kind = kind or _by_name(PurePosixPath(name).suffix.lower()[1:], head)
    return _supported(kind)


def zip_format(file: io.BufferedIOBase) -> str:
    """Office, OpenDocument and EPUB files are ZIP files too."""
    archive = open_zip(file)
    names = archive.NameToInfo
    if "[Content_Types].xml" in names:
        folders = {name.partition("/")[0] for name in names}
        kind = next((kind for own, kind in _PACKAGES.items() if own in folders), "other office")
    elif "META-INF/container.xml" in names and "mimetype" in names:
        kind = "epub"
    elif "mimetype" in names and "content.xml" in names:
        with archive.open("mimetype") as entry:
            media = entry.read(100)
        kind = "workbook" if b"sheet" in media else "odt"
    else:
        kind = "other office" if "Index/Document.iwa" in names else "zip"
    return _supported(kind)


def ole_format(data: bytes) -> str:
    """Runs in the reader's child process."""
    import olefile

    with olefile.OleFileIO(io.BytesIO(data)) as container:
        if container.exists("EncryptedPackage"):
            raise encrypted()
        if container.exists("WordDocument"):
            return "doc"
        if container.exists("Workbook"):
            return "workbook"
    raise MilaanError(
        Worded("{cause} It may also be cut off.", cause=_REMEDIES["other office"]), "unsupported"
    )


def _by_name(suffix: str, head: bytes) -> str:
    if _TEXT_SUFFIXES.get(suffix) == "jsonl" and re.match(rb"\s*\[", head):
        return "json"
    if suffix in _TEXT_SUFFIXES:
        return _TEXT_SUFFIXES[suffix]
    # Many programs "export to Word" by giving a web page the name of a DOC.
    if _HTML.match(head) or (suffix == "doc" and re.match(rb"\s*<(?!\?xml)", head)):
        return "html"
    if _BINARY_SUFFIX.fullmatch(suffix):
        raise MilaanError(
            Worded("It is damaged, or not really a {kind} file.", kind=suffix.upper()), "damaged"
        )
    return "gdoc" if suffix in ("gdoc", "gsheet") else "text"


def _supported(kind: str) -> str:
    if kind in _REMEDIES:
        raise MilaanError(_REMEDIES[kind], "unsupported")
    return kind
