"""Reading the paths of a command line."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from milaan_engine.reading import Failure, Reading, read_path
from milaan_store.corpus.origins import with_origins
from milaan_worker.adding import with_usable_names


def read_paths(paths: Iterable[Path]) -> Iterator[Reading | Failure]:
    for path in paths:
        yield from with_usable_names(with_origins(read_path(path), os.path.realpath))
