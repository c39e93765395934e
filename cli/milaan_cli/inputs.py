"""Reading the paths of a command line."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from milaan_engine.reading import Failure, Reading, read_path
from milaan_worker.adding import with_usable_names


def read_paths(paths: Iterable[Path]) -> Iterator[Reading | Failure]:
    for path in paths:
        yield from with_usable_names(read_path(path))
