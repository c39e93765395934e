"""How much Milaan reads before it refuses. docs/files.md lists these for users."""

from milaan_engine.errors import MilaanError, Worded

MB = 1024 * 1024

FILE_BYTES = 500 * MB
TEXT_CHARACTERS = 10_000_000
RECORD_BYTES = 64 * MB
BROKEN_LINES_IN_A_ROW = 100
ROWS = 1_048_576
PAGES = 2_000
PIXELS = 120_000_000
NESTING = 250
ZIP_ENTRIES = 20_000
ZIP_DEPTH = 3
UNPACKED_BYTES = 8_192 * MB
OFFICE_UNPACKED_BYTES = 1_024 * MB
# Prose packs about 4 to 1 and office XML up to 100 to 1; bombs pack 1,000 to 1 and more.
PACKING_RATIO = 200
RATIO_APPLIES_FROM = 64 * MB

READER_SECONDS = 120
READER_MEMORY = 3_072 * MB


def exceeded(wording: str, most: int) -> MilaanError:
    limit = Worded(wording, most=most)
    return MilaanError(Worded("It is over the limit of {limit}.", limit=limit), "too-large")


def unpacking_allowance(packed_bytes: int, most: int) -> int:
    """How many bytes a packed file of this size may unpack to."""
    return min(most, max(RATIO_APPLIES_FROM, packed_bytes * PACKING_RATIO))


def refuse_pages(count: int) -> None:
    if count > PAGES:
        raise exceeded("{most:,} pages", PAGES)


def unpacks_too_far(allowance: int) -> MilaanError:
    return exceeded("{most:,} MB unpacked for a file of its size", allowance // MB)
