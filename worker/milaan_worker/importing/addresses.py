"""What a web address holds, as documents."""

import mimetypes
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import IO

from milaan_engine.reading import Failure, Reading
from milaan_store import fetching
from milaan_store.corpus.addresses import name_of_address
from milaan_store.corpus.origins import with_origins
from milaan_store.db import transaction
from milaan_store.websearch.settings import identifying_headers, require_contact_for
from milaan_worker.importing.resuming import download_resuming

# Servers give these to any file that they do not know.
_VAGUE_TYPES = ("application/octet-stream", "text/plain")


def download_source(url: str, file: IO[bytes], between: Callable[[], None]) -> str:
    """Fills `file`, and returns a file name under which it will be read as what it is."""
    with transaction() as session:
        require_contact_for(session, url)
        headers = identifying_headers(session)
    if _path_of(url).suffix == ".bz2":
        answer = download_resuming(url, file, headers, between)
    else:
        limit, seconds = fetching.MAX_BYTES, fetching.MAX_SECONDS
        answer = fetching.download(
            url, file, headers=headers, max_bytes=limit, seconds=seconds, between=between
        )
    file.seek(0)
    return file_name_of(replace(answer, url=url))


def _path_of(url: str) -> PurePosixPath:
    return PurePosixPath(fetching.parse_address(url).path or "")


def file_name_of(answer: fetching.Answer) -> str:
    media_type = answer.headers.get("content-type", "").partition(";")[0].strip().lower()
    if media_type.startswith("text/") and media_type not in _VAGUE_TYPES:
        return f"download{mimetypes.guess_extension(media_type) or ''}"
    return f"download{''.join(_path_of(answer.url).suffixes[-2:])}"


def named_after(
    url: str, file_name: str, outcomes: Iterable[Reading | Failure]
) -> Iterator[Reading | Failure]:
    """Records with ids of their own, and a dump's articles, keep their names."""
    address = name_of_address(url)

    def locate(name: str) -> str:
        return address + name.removeprefix(file_name)

    for outcome in with_origins(outcomes, locate):
        if outcome.name.startswith(file_name):
            metadata = outcome.metadata | {"url": url}
            yield replace(outcome, name=locate(outcome.name), metadata=metadata)
        else:
            yield outcome
