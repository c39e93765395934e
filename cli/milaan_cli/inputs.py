"""Reading the paths of a command line."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from milaan_cli.columns import noting_columns
from milaan_engine.reading import Failure, Reading, read_path
from milaan_store.corpus.origins import with_origins
from milaan_worker.adding import with_usable_names


def read_paths(paths: Iterable[Path]) -> Iterator[Reading | Failure]:
    for path in paths:
        outcomes = noting_columns(read_path(path))
        yield from with_usable_names(with_origins(outcomes, os.path.realpath))
