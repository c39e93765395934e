"""Which document a sender means. New text replaces old only where their origins are equal."""

from collections.abc import Callable, Iterable, Iterator

from milaan_engine.reading import Failure, Reading
from milaan_engine.stories.records import has_id, origin_of_record
from milaan_store.corpus.documents import text_digest

# From a file's name to its full path or its address.
Locate = Callable[[str], str]


def with_origins(
    outcomes: Iterable[Reading | Failure], locate: Locate | None = None
) -> Iterator[Reading | Failure]:
    """An upload has no `locate`: an equal file name is no sign of the same document."""
    for one in outcomes:
        if isinstance(one, Reading) and one.origin is None:
            if one.file:
                one.origin = origin_of_record(one.name, one.metadata, locate and locate(one.file))
            elif locate:
                # A line or a row may hold another text tomorrow.
                one.origin = locate(one.name) + ("" if has_id(one) else text_digest(one.text))
        yield one
