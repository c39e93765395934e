"""The parts that set-up makes, where each lies, and which needs which."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

from milaan_engine import settings
from milaan_engine.errors import MilaanError
from milaan_engine.paths import cache_folder


class Part(NamedTuple):
    file: str
    needs: tuple[str, ...] = ()
    variable: str = ""  # Names a copy of the user's own, which set-up never touches.

    def own_copy(self) -> str | None:
        return self.variable and getattr(settings.current(), settings.VARIABLES[self.variable])


# In the order of building. The last four are what each scorer has fitted.
PARTS = {
    "wordnet": Part("wordnet", variable="MILAAN_WORDNET"),
    "treebank": Part("cluster-members.json"),
    "vectors": Part("vectors.npz"),
    "parser": Part("stanza", variable="MILAAN_STANZA"),
    "bits": Part("bits.json", ("parser",)),
    "rules": Part("rules.json", ("wordnet", "vectors", "parser")),
    "clusters": Part("clusters.json", ("wordnet", "treebank", "vectors", "parser")),
    "svm": Part("svm.json", ("wordnet", "treebank", "vectors", "parser", "clusters")),
}
SCORERS = ("rules", "clusters", "svm", "bits")


@dataclass(frozen=True)
class Layout:
    folder: Path

    @classmethod
    def in_cache(cls) -> "Layout":
        return cls(cache_folder() / "papers")

    def is_own(self, part: str) -> bool:
        return bool(PARTS[part].own_copy())

    def path(self, part: str) -> Path:
        if own := PARTS[part].own_copy():
            return Path(own).expanduser()
        return self.folder / PARTS[part].file

    def has(self, part: str) -> bool:
        path = self.path(part)
        if self.is_own(part) and not path.is_dir():
            raise MilaanError(f"{PARTS[part].variable} names no folder: {path}", "bad-setting")
        return path.exists()

    def find(self, part: str) -> Path | None:
        return self.path(part) if self.has(part) else None

    def ready(self, part: str) -> bool:
        return all(map(self.has, (part, *PARTS[part].needs)))

    def remove(self, part: str) -> None:
        """Remove a part from the cache, and all that was fitted with it."""
        for name, other in PARTS.items():
            if name == part or part in other.needs:
                path = self.folder / other.file
                if path.is_dir():
                    shutil.rmtree(path)
                path.unlink(missing_ok=True)

    @contextmanager
    def reading(self, part: str) -> Iterator[Path]:
        try:
            yield self.path(part)
        except (OSError, EOFError, ValueError, KeyError, BadZipFile) as error:
            raise MilaanError(
                f"{self.path(part)} cannot be read. Run `milaan papers setup --rebuild {part}`.",
                "papers-damaged",
            ) from error
