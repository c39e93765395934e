"""Files to text. Every interface reads through `read_path`, `read_bytes` or `read_text`."""

from milaan_engine.reading.compose import read_text
from milaan_engine.reading.files import read_bytes, read_path
from milaan_engine.reading.results import Failure, Flag, Page, Reading

__all__ = ["Failure", "Flag", "Page", "Reading", "read_bytes", "read_path", "read_text"]
