"""Times of publication, as archives and feeds write them."""

import warnings
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from typing import Any

from dateutil import parser

from milaan_engine.errors import MilaanError, Worded

# A time that names no zone is taken to be Indian.
IST = timezone(timedelta(hours=5, minutes=30))
# Where archives put it.
TIME_KEYS = ("published", "published_at", "date", "time", "pubDate")

_HOURS = {"IST": 5.5, "NPT": 5.75, "PKT": 5, "BST": 1, "CET": 1, "CEST": 2, "UT": 0}
_HOURS |= {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONES = {name: int(hours * 3600) for name, hours in _HOURS.items()}
_HINDI_MONTHS = (
    ("जनवरी",), ("फरवरी", "फ़रवरी"), ("मार्च",), ("अप्रैल",), ("मई",), ("जून",), ("जुलाई",), ("अगस्त",),
    ("सितंबर", "सितम्बर"), ("अक्टूबर", "अक्तूबर"), ("नवंबर", "नवम्बर"), ("दिसंबर", "दिसम्बर"),
)  # fmt: skip
_DIGITS = str.maketrans("०१२३४५६७८९", "0123456789")
_LONGEST = 80


def published_time(metadata: dict[str, Any]) -> datetime | None:
    """In the zone that it was written in. Raises MilaanError if it is given but is no time."""
    given = next((metadata[key] for key in TIME_KEYS if metadata.get(key)), None)
    if given is None:
        return None
    written = str(given).strip().translate(_DIGITS)[:_LONGEST]
    with suppress(ValueError, OverflowError, parser.UnknownTimezoneWarning):
        time = _parse(written)
        time = time.replace(tzinfo=IST) if time.utcoffset() is None else time
        if 1700 < time.year < 3000:
            return time
    raise MilaanError(
        Worded("{time!r} is not a time such as 2024-03-09T14:30+05:30.", time=written), "bad-time"
    )


def _parse(written: str) -> datetime:
    if written.isdecimal() and len(written) in (10, 13):
        return datetime.fromtimestamp(int(written[:10]), UTC)
    with suppress(ValueError):
        return datetime.fromisoformat(written)
    for english, hindi in zip(parser.parserinfo.MONTHS, _HINDI_MONTHS, strict=True):
        for name in hindi:
            written = written.replace(name, english[0])
    # dateutil reads GMT+5:30 as POSIX does, as west of Greenwich.
    written = written.replace("GMT+", "+").replace("UTC+", "+")
    with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
        # A missing year stays 1, which is refused. In India 03/04 is the third of April.
        dayfirst = not written[:4].isdecimal()
        return parser.parse(written, default=datetime.min, dayfirst=dayfirst, tzinfos=_ZONES)
