"""The planted set: its texts, and scoring with the tool that comes with it."""

import json
import runpy
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Any

from fitting.data import records

Report = dict[str, Any]


@dataclass
class PlantedSet:
    data: Path

    @property
    def corpus_file(self) -> Path:
        return self.data / "planted/corpus.jsonl"

    @property
    def submissions_folder(self) -> Path:
        return self.data / "planted/submissions"

    @property
    def large_files(self) -> list[Path]:
        """The other sources lack the planted corpus's ids, which would be added twice."""
        return [Path(self._others.name), self.corpus_file]

    @cached_property
    def _others(self) -> IO[str]:
        file = NamedTemporaryFile("w", encoding="utf-8", suffix=".jsonl")  # noqa: SIM115
        for name in ("wikipedia-hi", "books-en"):
            rows = records(self.data / f"corpora/{name}.jsonl.xz")
            new = (row for row in rows if row["id"] not in self.corpus)
            file.writelines(f"{json.dumps(row, ensure_ascii=False)}\n" for row in new)
        file.flush()
        return file

    @cached_property
    def corpus(self) -> dict[str, str]:
        return {row["id"]: row["text"] for row in records(self.corpus_file)}

    @cached_property
    def large_corpus(self) -> dict[str, str]:
        return {row["id"]: row["text"] for path in self.large_files for row in records(path)}

    @cached_property
    def submissions(self) -> dict[str, str]:
        paths = sorted(self.submissions_folder.iterdir())
        return {path.name: path.read_text("utf-8") for path in paths}

    @cached_property
    def _scorer(self) -> Callable[[list[Report]], dict[str, float]]:
        tool = runpy.run_path(str(self.data.parent / "tools/score_planted.py"))
        return partial(tool["score"], list(records(self.data / "planted/truth.jsonl")))

    def score(self, reports: list[Report]) -> dict[str, float]:
        return self._scorer(reports)
