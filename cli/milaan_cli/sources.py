"""What `corpus add` takes beside files: web addresses and MediaWiki dumps."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from milaan_cli.inputs import read_paths
from milaan_cli.terminal import note
from milaan_engine.errors import MilaanError
from milaan_engine.reading import Failure, Reading, read_bytes
from milaan_store import settings
from milaan_worker.adding import with_usable_names
from milaan_worker.importing.addresses import download_source, named_after
from milaan_worker.importing.articles import read_dump
from milaan_worker.importing.dump import is_dump
from milaan_worker.importing.records import Item, items_of_folder, items_of_zip, with_items

HEAD_BYTES = 512


def read_sources(sources: Iterable[str], collection_id: int) -> Iterator[Reading | Failure]:
    for source in sources:
        if source.lower().startswith(("http://", "https://")):
            yield from with_usable_names(_read_address(source, collection_id))
        elif _is_dump_file(Path(source)):
            with Path(source).open("rb") as file:
                yield from with_usable_names(read_dump(source, file, collection_id))
        else:
            yield from with_items(read_paths([Path(source)]), _items_of(Path(source)))


def _items_of(path: Path) -> dict[str, Item]:
    """Leaves a pipe unread."""
    with suppress(OSError):
        if path.is_dir():
            return items_of_folder(path, path.as_posix())
        if path.is_file():
            return items_of_zip(path, path.as_posix())
    return {}


def _is_dump_file(path: Path) -> bool:
    """Leaves a pipe unread, and a file that does not open to the reader, which names the cause."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return _starts_as_dump(file)
    return False


def _starts_as_dump(file: IO[bytes]) -> bool:
    head = file.read(HEAD_BYTES)
    file.seek(0)
    return is_dump(head)


def _read_address(url: str, collection_id: int) -> Iterator[Reading | Failure]:
    note(f"Fetching {url}")
    with TemporaryFile(dir=settings.home()) as file:
        try:
            name = download_source(url, file, between=lambda: None)
        except MilaanError as error:
            yield Failure(url, error.code, error.message)
            return
        if _starts_as_dump(file):
            yield from named_after(url, name, read_dump(name, file, collection_id))
        else:
            yield from named_after(url, name, read_bytes(name, file.read()))
