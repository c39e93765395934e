"""The name of a document that came from a web address."""

from urllib.parse import unquote, urldefrag

from milaan_store.corpus.documents import MAX_NAME_LENGTH
from milaan_store.fetching import parse_address


def name_of_address(url: str) -> str:
    """Hindi paths are readable again, and two parts of one page are one document."""
    parse_address(url)
    return unquote(urldefrag(url).url)[:MAX_NAME_LENGTH]
