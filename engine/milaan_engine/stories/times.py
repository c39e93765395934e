"""Times of publication, as archives and feeds write them."""

import warnings
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone
from typing import Any

import regex
from dateutil import parser

from milaan_engine.errors import MilaanError, Worded

# A time that names no zone is taken to be Indian.
IST = timezone(timedelta(hours=5, minutes=30))
# A day alone, or a moment in the zone that it was written in.
Published = datetime | date
# Where archives put it.
TIME_KEYS = ("published", "published_at", "date", "pubDate", "time")

_HOURS = {"IST": 5.5, "NPT": 5.75, "PKT": 5, "BST": 1, "CET": 1, "CEST": 2, "UT": 0}
_HOURS |= {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONES = {name: int(hours * 3600) for name, hours in _HOURS.items()}
_HINDI_MONTHS = (
    ("जनवरी",), ("फरवरी", "फ़रवरी"), ("मार्च",), ("अप्रैल",), ("मई",), ("जून",), ("जुलाई",), ("अगस्त",),
    ("सितंबर", "सितम्बर"), ("अक्टूबर", "अक्तूबर"), ("नवंबर", "नवम्बर"), ("दिसंबर", "दिसम्बर"),
)  # fmt: skip
_DIGITS = str.maketrans("०१२३४५६७८९−", "0123456789-")
_LONGEST = 80
# 14.30, but no part of 09.03.2024 or of 14:30:00.25; and 14.30.15 after a year.
_DOTTED_TIME = regex.compile(
    r"(?<![\d.:/]|\d-)\d\d?\.\d\d(?!\.?\d)|(?<=\d{4}.*[\sT])\d\d?\.\d\d\.\d\d(?!\d)"
)
# dateutil reads GMT+5:30 as POSIX does, as west of Greenwich. Browsers add the zone's name.
_OFFSET = regex.compile(r"(?i)(?:GMT|UTC?)\s*([+-])\s*(\d\d?):?(\d\d)?(?!\d)(?:\s*\(.*\))?")
_CLOCK = regex.compile(r"\d\d?[:.]\d\d.*")
_CLOCK_KEYS = ("time", "Time", "समय")
# शाम 6:30 बजे
_HINDI_CLOCK = regex.compile(r"(तड़के|सुबह|दोपहर|शाम|रात)\s*(\d\d?)((?::\d\d)*)")
_FILLER = regex.compile(r"\S+वार\b|बजे|को|hrs|\|")
_YEAR_FIRST = regex.compile(r"\D*\d{4}")
# What a text leaves out differs between its readings with these two.
_DEFAULTS = datetime(4, 1, 1, 0), datetime(8, 3, 2, 1)


def published_time(metadata: dict[str, Any], keys: tuple[str, ...] = TIME_KEYS) -> Published | None:
    """Raises MilaanError if it is given but is no time."""
    written = time_as_written(metadata, keys)
    if written is None:
        return None
    with suppress(ValueError, OverflowError, parser.UnknownTimezoneWarning):
        found = _parse(written)
        if isinstance(found, datetime) and found.utcoffset() is None:
            found = found.replace(tzinfo=IST)
        if 1700 < found.year < 3000:
            return found
    raise MilaanError(
        Worded("{time!r} is not a time such as 2024-03-09T14:30+05:30.", time=written), "bad-time"
    )


def time_as_written(metadata: dict[str, Any], keys: tuple[str, ...] = TIME_KEYS) -> str | None:
    """An archive may have the day in one column and the hour in the next."""

    def first(keys: tuple[str, ...]) -> str | None:
        given = (str(metadata[key]) for key in keys if metadata.get(key))
        return next((one.strip().translate(_DIGITS)[:_LONGEST] for one in given), None)

    written, clock = first(keys), first(_CLOCK_KEYS)
    if written and clock and _CLOCK.fullmatch(clock):
        with suppress(ValueError, OverflowError, parser.UnknownTimezoneWarning):
            return written if isinstance(_parse(written), datetime) else f"{written} {clock}"
    return written


def bounds(published: Published) -> tuple[datetime, datetime]:
    """The first and the last moment that it may mean. A day is India's."""
    if isinstance(published, datetime):
        return published, published
    return datetime.combine(published, time.min, IST), datetime.combine(published, time.max, IST)


def _on_the_clock(found: regex.Match[str]) -> str:
    part, hour, minutes = found[1], int(found[2]) % 12, found[3] or ":00"
    is_late = {"दोपहर": hour < 10, "शाम": True, "रात": hour > 5}.get(part, False)
    return f"{hour + 12 * is_late}{minutes}"


def _parse(written: str) -> Published:
    if regex.fullmatch(r"\d{10}(?:\d{3}|\.\d+)?", written):
        return datetime.fromtimestamp(int(written[:10]), UTC)
    written = _DOTTED_TIME.sub(lambda found: found[0].replace(".", ":"), written)
    written = _FILLER.sub(" ", _HINDI_CLOCK.sub(_on_the_clock, written))
    written = _OFFSET.sub(lambda found: f" {found[1]}{found[2]:0>2}:{found[3] or '00'}", written)
    for english, hindi in zip(parser.parserinfo.MONTHS, _HINDI_MONTHS, strict=True):
        for name in hindi:
            written = written.replace(name, english[0])
    # In India 03/04 is the third of April.
    dayfirst = not _YEAR_FIRST.match(written)
    with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
        one, other = (
            parser.parse(written, default=default, dayfirst=dayfirst, tzinfos=_ZONES)
            for default in _DEFAULTS
        )
    if one.date() != other.date():
        raise ValueError(written)
    return one if one.hour == other.hour else one.date()
