"""Plain text and Markdown."""

import codecs
import re

from milaan_engine.errors import MilaanError, Worded

_WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_DEVANAGARI_IN_UTF8 = re.compile(rb"(\xe0[\xa4\xa5].){2}")
_PRINTABLE_ASCII = bytes([9, 10, 12, 13, *range(32, 127)])


def decode(data: bytes) -> str:
    """Turn a text file's bytes into text with LF line ends.

    Only UTF-16 is left to a guesser, which takes Kruti Dev and invisible characters for noise.
    """
    if data.count(0) > len(data) / 50 or data.startswith(
        (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    ):
        text = _as_utf16(data)
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            if _DEVANAGARI_IN_UTF8.search(data):
                message = Worded("Its UTF-8 is damaged or cut off at byte {at:,}.", at=error.start)
                raise MilaanError(message, "damaged") from error
            text = _as_windows_1252(data)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _as_utf16(data: bytes) -> str:
    import charset_normalizer

    guess = charset_normalizer.from_bytes(data, cp_isolation=_WIDE_ENCODINGS, threshold=0.5).best()
    if guess is None or not (guess.bom or " " in str(guess)):
        raise _not_text()
    return str(guess)


def _as_windows_1252(data: bytes) -> str:
    if len(data.translate(None, _PRINTABLE_ASCII)) > 0.4 * len(data):
        raise _not_text()
    return data.decode("cp1252", "replace")


def _not_text() -> MilaanError:
    message = "It is neither text in UTF-8, UTF-16 or Windows-1252 nor a format that Milaan reads."
    return MilaanError(message, "unsupported")
