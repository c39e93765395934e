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


def authors_of(paths: Sequence[str]) -> list[dict[str, str]]:
    """For each path in one ZIP or folder, `author` and perhaps `author_id`, or nothing.

    A student's files are never compared with one another, so a doubtful name is left out.
    """
    guesses = _classroom_names(paths) or _folder_names(paths)
    authors = []
    for path in paths:
        if match := _MOODLE.search(path) or _CANVAS.search(path):
            authors.append(match.groupdict())
        else:
            authors.append({"author": guesses[path]} if path in guesses else {})
    return authors


def _classroom_names(paths: Sequence[str]) -> dict[str, str]:
    """Google Classroom writes "Student - Assignment", and Google Forms "Upload - Student"."""
    stems = {path: PurePosixPath(path).stem for path in paths}
    halves = {path: stem.split(" - ") for path, stem in stems.items() if " - " in stem}
    if not halves or 2 * len(halves) < len(paths):
        return {}
    firsts, lasts = ({parts[side] for parts in halves.values()} for side in (0, -1))
    side = -1 if len(lasts) > len(firsts) else 0
    return {path: parts[side].strip() for path, parts in halves.items()}


def _folder_names(paths: Sequence[str]) -> dict[str, str]:
    """A folder for each student, as teachers arrange by hand. Fuller folders are sections."""
    split = [path.split("/") for path in paths]
    shared = sum(
        1 for _ in takewhile(lambda level: len(set(level)) == 1, zip(*split, strict=False))
    )
    folders = {"/".join(parts): parts[shared] for parts in split if len(parts) > shared + 1}
    sizes = Counter(folders.values())
    return folders if len(sizes) > 1 and median(sizes.values()) == 1 else {}
