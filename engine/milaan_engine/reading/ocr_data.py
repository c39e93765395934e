"""Gets Tesseract's data for Devanagari and Latin (tessdata_fast 4.1.0, Apache-2.0) without root."""

import hashlib
import logging
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from urllib.request import urlopen

from filelock import FileLock

from milaan_engine import settings
from milaan_engine.errors import MilaanError
from milaan_engine.paths import cache_folder

log = logging.getLogger(__name__)

CHECKSUMS = {
    "Devanagari.traineddata": "3bbb87c1de2a6a2ef0a97dc041e6eea2723a1c22d638f5e38157a5cd441c12b7",
}
_UPSTREAM = "https://github.com/tesseract-ocr/tessdata_fast/raw/4.1.0/script"
_DEBIAN_PACKAGES = ["tesseract-ocr-script-deva"]
_LARGEST_FILE = 32 * 1024 * 1024
_SECONDS = 120
_MISSING = (
    "OCR lacks its language data. An administrator must run `milaan setup` with a network "
    "connection, or set MILAAN_OCR_DATA to a folder that holds Tesseract's Devanagari.traineddata."
)

# An offline machine should wait for a download once, not for every scan in a class.
_failed_at = -float("inf")


def ensure_ocr_data() -> Path:
    """The folder with the language data, fetched if need be. Raises MilaanError."""
    global _failed_at
    if chosen := settings.current().ocr_data:
        if not _is_complete(Path(chosen)):
            raise _missing()
        return Path(chosen)
    folder = cache_folder() / "tessdata"
    if _is_complete(folder):
        return folder
    if time.monotonic() < _failed_at + _SECONDS:
        raise _missing()
    try:
        _fetch(folder)
    except OSError as error:
        _failed_at = time.monotonic()
        log.warning("The OCR data was not fetched: %s", error)
        raise _missing() from error
    return folder


def download(address: str, folder: Path) -> None:
    for name in CHECKSUMS:
        with urlopen(f"{address}/{name}", timeout=_SECONDS) as response:
            (folder / name).write_bytes(response.read(_LARGEST_FILE))


def adopt(source: Path, folder: Path) -> bool:
    """Copy the files that lie under `source` with the right checksum. Are all there now?"""
    for name, checksum in CHECKSUMS.items():
        for path in source.rglob(name):
            data = path.read_bytes()
            if hashlib.sha256(data).hexdigest() == checksum:
                partial = folder / f"{name}.part"
                partial.write_bytes(data)
                partial.replace(folder / name)
    return _is_complete(folder)


def _fetch(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"), tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        if adopt(Path("/usr/share/tesseract-ocr"), folder):
            return
        # The system's package mirror comes first: a firewalled server often reaches nothing else.
        if shutil.which("apt-get") and _unpack_from_apt(scratch) and adopt(scratch, folder):
            return
        download(_UPSTREAM, scratch)
        if not adopt(scratch, folder):
            raise OSError("the download has the wrong checksum")


def _unpack_from_apt(scratch: Path) -> bool:
    def run(*command: str) -> bool:
        try:
            subprocess.run(command, cwd=scratch, capture_output=True, timeout=_SECONDS, check=True)
        except subprocess.SubprocessError:
            return False
        return True

    if not run("apt-get", "download", *_DEBIAN_PACKAGES):
        # A fresh system has no package lists, and only root may write the system's own.
        (scratch / "lists/partial").mkdir(parents=True)
        private = ["-o", f"Dir::State::Lists={scratch}/lists", "-o", f"Dir::Cache={scratch}"]
        run("apt-get", *private, "update")
        run("apt-get", *private, "download", *_DEBIAN_PACKAGES)
    packages = list(scratch.glob("*.deb"))
    return bool(packages) and all(run("dpkg-deb", "-x", str(p), "unpacked") for p in packages)


def _is_complete(folder: Path) -> bool:
    return all((folder / name).is_file() for name in CHECKSUMS)


def _missing() -> MilaanError:
    return MilaanError(_MISSING, "ocr-missing")
