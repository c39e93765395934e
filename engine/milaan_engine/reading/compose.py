"""Puts extracted text together as a Reading."""

from milaan_engine.errors import MilaanError
from milaan_engine.reading.results import Reading


def read_text(name: str, text: str) -> Reading:
    """Read text that is already decoded, such as a pasted essay. Raises MilaanError."""
    if not text or text.isspace():
        raise MilaanError("There is no text in it.", "empty")
    return Reading(name, text)
