"""Hindi WordNet, read from pyiwn's files. Its API loses relations, so it only downloads."""

import shutil
import subprocess
import sys
from collections import defaultdict
from functools import lru_cache
from pathlib import Path

from milaan_engine.errors import MilaanError
from milaan_engine.scorers.papers.agarwal.paninian import verb_root
from milaan_engine.text.folds import fold

_SYNSETS = "synsets/all.hindi"
_RELATIONS = ("synset_relations/hypernymy.*", "synset_relations/hyponymy.*")


class WordNet:
    def __init__(self, folder: Path) -> None:
        self._synsets: dict[str, set[str]] = defaultdict(set)
        self._neighbours: dict[str, set[str]] = defaultdict(set)
        synsets, *relations = _files(folder)
        for row in _rows(synsets):
            for word in row[1].split(","):
                lemma = verb_root(fold(word)) if row[-1].lower() == "verb" else fold(word)
                self._synsets[lemma].add(row[0])
        for path in relations:
            for row in _rows(path):
                for other in row[1].split(","):
                    self._neighbours[row[0]].add(other)
                    self._neighbours[other].add(row[0])
        self._reach = lru_cache(maxsize=50_000)(self._own_and_neighbours)

    def related(self, lemma: str, other: str) -> bool:
        """Whether two folded lemmas share a synset, or one is a hypernym of the other."""
        return not self._reach(lemma).isdisjoint(self._synsets.get(other, ()))

    def _own_and_neighbours(self, lemma: str) -> set[str]:
        own = self._synsets.get(lemma, set())
        return own.union(*(self._neighbours.get(synset, ()) for synset in own))


def _files(folder: Path) -> list[Path]:
    if not (folder / _SYNSETS).is_file():
        raise MilaanError(
            f"{folder} holds no Hindi WordNet ({_SYNSETS}). MILAAN_WORDNET must name a folder "
            "laid out like pyiwn's iwn_data.",
            "bad-wordnet",
        )
    return [folder / _SYNSETS, *(path for name in _RELATIONS for path in sorted(folder.glob(name)))]


def _rows(path: Path) -> list[list[str]]:
    lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    return [line.strip().split("\t") for line in lines if "\t" in line.strip()]


def copy_wordnet(source: Path, target: Path) -> None:
    for path in _files(source):
        copy = target / path.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)


def download_wordnet() -> Path:
    """Import pyiwn, which downloads, in a child: offline, the import ends its process."""
    script = "import pyiwn.constants as c; print(); print(c.IWN_DATA_PATH)"
    child = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", script], capture_output=True, encoding="utf-8"
    )
    if child.returncode:
        raise MilaanError(
            "pyiwn could not download Hindi WordNet. Check the connection, or set "
            "MILAAN_WORDNET to a copy of its iwn_data folder.",
            "download-failed",
        )
    return Path(child.stdout.splitlines()[-1])
