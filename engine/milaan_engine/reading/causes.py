"""Failures that many formats share."""

import lzma
import zipfile
import zlib

from milaan_engine.errors import MilaanError

# What the standard library raises for a damaged stream or archive.
DAMAGE = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
)


def encrypted() -> MilaanError:
    return MilaanError("It is protected by a password. Save a copy without one.", "encrypted")


def damaged() -> MilaanError:
    """The library's own words would mean nothing to the reader, and may quote the file."""
    return MilaanError("It is damaged or cut off. Save it again.", "damaged")
