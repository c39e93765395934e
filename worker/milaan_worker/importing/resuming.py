"""A large download that goes on where it broke off, also after a restart."""

import hashlib
import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO

from filelock import FileLock, Timeout

from milaan_engine.errors import MilaanError
from milaan_store import fetching, settings
from milaan_store.fetching import Answer, Refusal

SECONDS = 3 * 3600.0
TRIES = 6
BREAK_SECONDS = 2.0
UNTOLD_WAIT_SECONDS = 30.0
LONGEST_WAIT_SECONDS = 900.0
KEPT_SECONDS = 2 * 24 * 3600


def download_resuming(
    url: str, file: IO[bytes], headers: Mapping[str, str], between: Callable[[], None]
) -> Answer:
    part = _folder() / f"{hashlib.sha256(url.encode()).hexdigest()[:32]}.part"
    with _alone(part, between), part.open("a+b") as partial_file:
        answer = _persist(url, partial_file, part.with_suffix(".version"), headers, between)
        partial_file.seek(0)
        shutil.copyfileobj(partial_file, file)
        part.with_suffix(".version").unlink()
        part.unlink()
    return answer


def erase_abandoned_downloads() -> None:
    for path in _folder().iterdir():
        with suppress(OSError):
            if path.stat().st_mtime < time.time() - KEPT_SECONDS:
                path.unlink()


def _folder() -> Path:
    folder = settings.home() / "downloads"
    folder.mkdir(exist_ok=True)
    return folder


@contextmanager
def _alone(part: Path, between: Callable[[], None]) -> Iterator[None]:
    lock = FileLock(part.with_suffix(".lock"))
    while not lock.is_locked:
        between()
        with suppress(Timeout):
            lock.acquire(timeout=1)
    try:
        yield
    finally:
        lock.release()


def _persist(
    url: str,
    file: IO[bytes],
    version: Path,
    headers: Mapping[str, str],
    between: Callable[[], None],
) -> Answer:
    """Tries again after "later", and after a break that came part of the way through."""
    tries_left = TRIES
    while True:
        had = file.seek(0, 2)
        known = version.read_text("latin-1") if had and version.exists() else ""
        # With If-Range, a file that has changed comes whole.
        rest = {"Range": f"bytes={had}-", "If-Range": known} if known else {}
        try:
            return fetching.download(
                url,
                file,
                headers={**headers, **rest, "Accept-Encoding": "identity"},
                max_bytes=settings.max_upload_bytes(),
                seconds=SECONDS,
                begin=partial(_begin, file, version),
                between=between,
            )
        except MilaanError as error:
            wait = error.wait(UNTOLD_WAIT_SECONDS) if isinstance(error, Refusal) else None
            if isinstance(error, Refusal) and error.answer.status == 416 and had:
                file.truncate(0)
                wait = 0
            elif error.code == "unreachable" and (file.tell() > had or tries_left < TRIES):
                wait = BREAK_SECONDS * (1 + TRIES - tries_left)
            tries_left -= 1
            if wait is None or wait > LONGEST_WAIT_SECONDS or not tries_left:
                raise
        until = time.monotonic() + wait
        while (left := until - time.monotonic()) > 0:
            between()
            time.sleep(min(1, left))


def _begin(file: IO[bytes], version: Path, answer: Answer) -> None:
    had = file.tell()
    if answer.status == 206 and answer.headers.get("content-range", "").startswith(f"bytes {had}-"):
        return
    file.truncate(0)
    file.seek(0)
    if answer.status == 206:
        raise MilaanError("The server sent another part of the file. Try again.", "bad-answer")
    tag = answer.headers.get("etag", "")
    # A weak tag does not promise the same bytes.
    version.write_text(
        tag if tag.startswith('"') else answer.headers.get("last-modified", ""), "latin-1"
    )
