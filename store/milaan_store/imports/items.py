"""The folders of a DSpace export, when they arrive file by file."""

import shutil
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from tempfile import TemporaryFile
from typing import IO

from milaan_store import settings

DESCRIPTION = "dublin_core.xml"

File = tuple[str, IO[bytes]]


def with_items_packed(files: Sequence[File]) -> Iterator[File]:
    """Each item as a ZIP, which a worker reads as one document. Other files pass through."""
    paths = [PurePosixPath(name) for name, _ in files]
    items: dict[PurePosixPath, dict[str, IO[bytes]]] = {
        path.parent: {}
        for path in paths
        if path.name == DESCRIPTION and path.with_name("contents") in paths
    }
    for path, (name, stream) in zip(paths, files, strict=True):
        if path.parent in items and path.name not in items[path.parent]:
            items[path.parent][path.name] = stream
        else:
            yield name, stream
    for folder, streams in items.items():
        with TemporaryFile(dir=settings.home()) as packed:
            with zipfile.ZipFile(packed, "w") as bundle:
                for name, stream in streams.items():
                    with bundle.open(name, "w") as entry:
                        shutil.copyfileobj(stream, entry)
            packed.seek(0)
            yield f"{folder if folder.name else 'item'}.zip", packed
