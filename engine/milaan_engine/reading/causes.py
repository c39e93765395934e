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


def damaged(error: Exception) -> MilaanError:
    cause = " ".join(str(error).split())[:200].rstrip(".") or type(error).__name__
    return MilaanError(f"It is damaged or cut off ({cause}).", "damaged")
