"""Get or build the parts. Each appears whole or not at all, so a stopped run can be resumed."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from filelock import FileLock

from milaan_engine.errors import MilaanError
from milaan_engine.scorers.papers.agarwal.equivalence import collect_members
from milaan_engine.scorers.papers.parsing import download_parser
from milaan_engine.scorers.papers.resources import fitting
from milaan_engine.scorers.papers.resources.layout import PARTS, Layout
from milaan_engine.scorers.papers.resources.library import Library
from milaan_engine.scorers.papers.resources.pairs import read_pairs
from milaan_engine.scorers.papers.resources.parser_training import hold_out, train_parser
from milaan_engine.scorers.papers.resources.sources import Sources
from milaan_engine.scorers.papers.resources.treebanks import read_treebanks
from milaan_engine.scorers.papers.resources.vectors import train_vectors
from milaan_engine.scorers.papers.resources.wordnet import copy_wordnet, download_wordnet


def build_parts(
    parts: Sequence[str], layout: Layout, sources: Sources, announce: Callable[[str], None]
) -> None:
    """Build `parts`, none of which may lack a source, replacing what is there."""
    builder = _Builder(layout, sources)
    try:
        layout.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(layout.folder / "setup.lock"):
            for part in parts:
                announce(part)
                with TemporaryDirectory(dir=layout.folder, prefix="building-") as scratch:
                    built = Path(scratch, PARTS[part].file)
                    builder.build(part, built)
                    layout.remove(part)
                    built.rename(layout.folder / built.name)
    except OSError as error:
        raise MilaanError(f"Set-up stopped: {error}", "setup-failed") from error


class _Builder:
    def __init__(self, layout: Layout, sources: Sources) -> None:
        self.layout = layout
        self.sources = sources
        self.library = Library(layout)
        # Read now, so that a bad line is reported before minutes of training.
        self._gold = {
            key: read_pairs(path, key)
            for key, path in (("label", sources.labelled), ("score", sources.scored))
            if path
        }

    def build(self, part: str, target: Path) -> None:
        if part == "wordnet":
            copy_wordnet(self.sources.wordnet or download_wordnet(), target)
        elif part == "vectors":
            train_vectors(self.sources.texts() if self.sources.texts else (), target)
        elif part == "parser" and self.sources.parser_treebanks:
            training, _ = hold_out(read_treebanks(self.sources.parser_treebanks))
            train_parser(training, target, self.layout.find("vectors"))
        elif part == "parser":
            download_parser(target)
        else:
            target.write_text(json.dumps(self._fit(part), ensure_ascii=False), encoding="utf-8")

    def _fit(self, part: str) -> dict[str, Any]:
        fits: dict[str, Callable[[], dict[str, Any]]] = {
            "treebank": lambda: collect_members(read_treebanks(self.sources.treebanks)),
            "bits": lambda: fitting.fit_bits(self._labelled),
            "rules": lambda: fitting.fit_rules(self._labelled),
            "clusters": lambda: fitting.fit_clusters(self._labelled, self._scored),
            "svm": lambda: fitting.fit_svm(self._labelled, self._scored),
        }
        return fits[part]()

    @cached_property
    def _labelled(self) -> fitting.Examples:
        return fitting.Examples(self.library, self._gold["label"])

    @cached_property
    def _scored(self) -> fitting.Examples:
        return fitting.Examples(self.library, self._gold["score"])
