"""Plain text and Markdown."""

from milaan_engine.errors import MilaanError

_OTHER_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def decode(data: bytes) -> str:
    """Turn a text file's bytes into text with LF line ends."""
    text = _as_utf8(data)
    if text is None:
        import charset_normalizer

        guess = charset_normalizer.from_bytes(data, cp_isolation=_OTHER_ENCODINGS).best()
        if guess is None:
            raise MilaanError(
                "It is neither text in UTF-8, UTF-16 or Windows-1252 nor a format Milaan reads.",
                "unsupported",
            )
        text = str(guess)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _as_utf8(data: bytes) -> str | None:
    """Valid UTF-8 is taken as it is: guessers distrust text with invisible characters in it."""
    try:
        return None if b"\0" in data else data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return None
