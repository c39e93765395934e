"""A student's name from the path that a learning platform gives a submission."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from pathlib import PurePosixPath
from statistics import median

_MOODLE = re.compile(r"(?:^|/)(?P<author>[^/]+?)_(?P<author_id>\d+)_assignsubmission_")
_CANVAS = re.compile(
    r"(?:^|/)(?P<author>[^\d_/A-Z ]+)(?:_LATE|_late)?_(?P<author_id>\d+)_(?:\d{3,}_|text\.|link\.)"
)
_NAME = re.compile(r"[^\d_]{2,60}")
_MOST_FILES = 10


def authors_of(paths: Sequence[str]) -> list[dict[str, str]]:
    """For each path in one ZIP or folder, `author` and perhaps `author_id`, or nothing.

    A student's files are never compared with one another, so a doubtful name is left out.
    """
    moodle = {path: found.groupdict() for path in paths if (found := _MOODLE.search(path))}
    canvas = {path: found.groupdict() for path in paths if (found := _CANVAS.search(path))}
    if not _are_many_people([author["author"] for author in canvas.values()]):
        canvas = {}
    guesses = _classroom_names(paths) or _folder_names(paths)
    authors = {path: {"author": name} for path, name in guesses.items()} | canvas | moodle
    return [authors.get(path, {}) for path in paths]


def _are_many_people(names: list[str]) -> bool:
    """Whether these could be a class, and are not a word that most file names share."""
    return len(names) == 1 or len(set(names)) >= max(2, len(names) / 3)


def _classroom_names(paths: Sequence[str]) -> dict[str, str]:
    """Google Classroom writes "Student - Assignment", and Google Forms "Upload - Student"."""
    stems = {path: PurePosixPath(path).stem for path in paths}
    halves = {path: stem.split(" - ") for path, stem in stems.items() if " - " in stem}
    if 2 * len(halves) < len(paths):
        return {}
    sides = [{path: _bare(parts[side]) for path, parts in halves.items()} for side in (0, -1)]
    possible = [
        names
        for names in sides
        if _are_many_people(list(names.values())) and all(map(_NAME.fullmatch, names.values()))
    ]
    return max(possible, key=lambda names: len(set(names.values())), default={})


def _bare(name: str) -> str:
    """Without the "(1)" that Drive adds to a second file of the same name."""
    return re.sub(r"\(\d+\)$", "", name).strip()


def _folder_names(paths: Sequence[str]) -> dict[str, str]:
    """A folder for each student, as teachers arrange by hand. Fuller folders are sections."""
    split = [path.split("/") for path in paths]
    levels = zip(*split, strict=False)
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, levels)))
    folders = {"/".join(parts): parts[shared] for parts in split if len(parts) > shared + 1}
    sizes = Counter(folders.values())
    is_class = len(sizes) > 1 and median(sizes.values()) == 1
    return {path: name for path, name in folders.items() if is_class and sizes[name] <= _MOST_FILES}
