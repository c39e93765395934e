"""A student's name from a submission's path. Only a platform's `author_id` is more than a guess."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from pathlib import PurePosixPath
from statistics import median

from milaan_engine.errors import MilaanError

_MOODLE = re.compile(r"(?:^|/)(?P<author>[^/]+?)_(?P<author_id>\d+)_assignsubmission_")
_CANVAS = re.compile(
    r"(?:^|/)(?:LATE_)?(?P<author>[^_/A-Z ]+)(?:_LATE|_late)?_"
    r"(?P<author_id>(?<=anon_)[A-Za-z0-9]{5}|\d+)_(?:\d{3,}_|(?P<page>text|link)\.html$)"
)
_BLACKBOARD = re.compile(r"_(?P<author>[^_/ ]+)_attempt_\d{4}(?:-\d\d){5}[_.]")
_TEAMS = re.compile(r"(?:^|/)(?:Submitted|Working) files/(?P<author>[^/]+)/")
_HEADING = re.compile(rb"<h1\b.{0,2000}?</h1>", re.DOTALL | re.IGNORECASE)
_NOBODY = re.compile(
    r"(?i)(?:[\W\d_]|my|new|hindi|english|essays?|nibandh|assignments?|answers?|homework|final"
    r"|draft|revised|copy|doc(?:ument)?|files?|text|untitled|scan|img|image|submissions?|student"
    r"|participant|anon(?:ymous)?|q(?:uestion)?(?=\W?\d)|प्रतिभागी|प्रश्न"
    r"|corrected|updated|edited|सुधारा|हुआ|संशोधित|नया|मेरा|निबंध|निबन्ध|उत्तर|लेख|गृहकार्य)*+"
)
_SECTION = re.compile(
    r"(?i)^(?:\d+\W?\w?|[IVX]+\W\w)$|\b(?:late|on.?time|resubmi\w+|class|section|batch|group)\b"
    r"|कक्षा|देर"
)
_MOST_FILES = 10


def names_nobody(label: str) -> bool:
    """Whether anybody's file could be called this, as "essay", "Assignment 1" and "07" could."""
    return bool(_NOBODY.fullmatch(label))


def authors_of(paths: Sequence[str]) -> list[dict[str, str]]:
    """For each path in one ZIP or folder, `author` and perhaps `author_id`, or nothing."""
    moodle = {path: found.groupdict() for path in paths if (found := _MOODLE.search(path))}
    guesses = _classroom_names(paths) or _folder_names(paths)
    guesses |= {path: found["author"] for path in paths if (found := _TEAMS.search(path))}
    blackboard = {
        path: {"author": found["author"], "author_id": found["author"]}
        for path in paths
        if (found := _BLACKBOARD.search(path))
    }
    authors = {path: {"author": name} for path, name in guesses.items()}
    authors |= _canvas(paths) | blackboard | moodle
    return [authors.get(path, {}) for path in paths]


def without_wrapping(name: str, page: bytes) -> bytes:
    """Canvas wraps a typed answer in a page with a heading, and a web address in one of its own."""
    found = _CANVAS.search(name)
    if found and found["page"] == "link":
        raise MilaanError("A web address was handed in, and no text.", "unsupported")
    return _HEADING.sub(b"", page, count=1) if found else page


def _canvas(paths: Sequence[str]) -> dict[str, dict[str, str]]:
    """People name files like this too, so it counts only where it tells a class's people apart."""
    found = {
        path: {"author": match["author"], "author_id": match["author_id"]}
        for path in paths
        if (match := _CANVAS.search(path))
        and (match["author"] == "anon" or not names_nobody(match["author"]))
    }
    people = {(one["author"], one["author_id"]) for one in found.values()}
    ids = {id_ for _, id_ in people}
    names = {id_ if name == "anon" else name for name, id_ in people}
    if len(ids) == len(people) and len(names) >= max(2, len(ids) / 2, len(found) / 5):
        return found
    return {path: {"author": one["author"]} for path, one in found.items() if len(found) == 1}


def _classroom_names(paths: Sequence[str]) -> dict[str, str]:
    """Google Classroom writes "Student - Assignment", and Google Forms "Upload - Student"."""
    stems = {path: PurePosixPath(path).stem for path in paths}
    halves = {path: stem.split(" - ") for path, stem in stems.items() if " - " in stem}
    if 2 * len(halves) < len(paths):
        return {}
    sides = [{path: _bare(parts[side]) for path, parts in halves.items()} for side in (0, -1)]
    left, right = (len({n for n in names.values() if not names_nobody(n)}) for names in sides)
    if left == right or 3 * max(left, right) < len(halves):
        return {}
    return sides[right > left]


def _bare(name: str) -> str:
    """Without the "(1)" that Drive adds to a second file of the same name."""
    return re.sub(r"\(\d+\)$", "", name).strip()


def _folder_names(paths: Sequence[str]) -> dict[str, str]:
    """A folder for each student, as teachers arrange by hand. Fuller folders are sections,
    unless their files' names say nothing."""
    split = [path.split("/") for path in paths]
    levels = zip(*split, strict=False)
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, levels)))
    folders = {"/".join(parts): parts[shared] for parts in split if len(parts) > shared + 1}
    sizes = Counter(folders.values())
    stems = [PurePosixPath(path).stem for path in folders]
    are_unnamed = all(names_nobody(stem) and not stem.isdecimal() for stem in stems)
    is_class = len(sizes) > 1 and (median(sizes.values()) == 1 or are_unnamed)
    is_class &= 2 * sum(bool(_SECTION.search(name)) for name in sizes) <= len(sizes)
    return {
        path: name.removesuffix(".zip")
        for path, name in folders.items()
        if is_class and sizes[name] <= _MOST_FILES and not _SECTION.search(name)
    }
