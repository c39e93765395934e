"""Several photos from one student are the pages of one essay."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from milaan_engine.errors import MilaanError
from milaan_engine.reading.pages import add_page, partly_read
from milaan_engine.reading.results import Failure, Page, Reading
from milaan_engine.results import Unchecked

# An e-mail with more attachments than this is a teacher's, with a class's work.
MOST_PHOTOS = 8

_PHOTO = re.compile(r"\.(jpe?g|png|hei[cf]|avif|webp|bmp|gif|tiff?)$", re.IGNORECASE)
_PAGE = re.compile(r"(.*?)(?<![a-z])(?:page|pg|पेज|पृष्ठ)[\W_]*\d{1,2}\.\w+", re.IGNORECASE)


def is_photo(path: str) -> bool:
    return bool(_PHOTO.search(path))


def albums_of(authors: Mapping[str, Mapping[str, str]], of_one: bool) -> list[list[str]]:
    """The paths in groups that are one document each: most are alone.

    Photos are joined only where that is no guess: all the files are `of_one` sender, a platform
    gives them one id, or their names differ only in a page number.
    """
    albums: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for path, author in authors.items():
        key: tuple[str, ...] = ("file", path)
        if is_photo(path):
            if of_one or "author_id" in author:
                key = ("sender", author.get("author_id", ""))
            elif page := _PAGE.fullmatch(path):
                key = ("pages", page[1])
        albums[key].append(path)
    return [sorted(paths, key=_by_number) for paths in albums.values()]


def as_one(photos: Sequence[Reading | Failure]) -> Sequence[Reading | Failure]:
    """Named after the first photo. Its `photos` name them all, a page each."""
    readings = [photo for photo in photos if isinstance(photo, Reading)]
    if not readings or any(len(reading.pages) != 1 for reading in readings):
        return photos
    names = [PurePosixPath(photo.name).name for photo in photos]
    essay = Reading(photos[0].name, "", readings[0].metadata | {"photos": names})
    for number, photo in enumerate(photos, 1):
        if isinstance(photo, Failure):
            add_page(essay, number, MilaanError(photo.message, photo.code))
            continue
        start = add_page(essay, number, photo.text).start
        unsure = [start + place for place in photo.pages[0].unsure]
        essay.pages[-1] = Page(number, start, len(essay.text), True, unsure)
        for one in photo.unchecked:
            reason = partly_read(0, number).reason if one.code == "partly-read-page" else one.reason
            essay.unchecked.append(
                Unchecked(start + one.start, start + one.end, one.code, reason, number)
            )
    return [essay]


def _by_number(path: str) -> list[tuple[int, str]]:
    """Page 2 comes before page 10."""
    parts = re.split(r"(\d+)", path.lower())
    return [(len(part) * (place % 2), part) for place, part in enumerate(parts)]
