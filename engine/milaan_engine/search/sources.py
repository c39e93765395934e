"""The texts of candidate sources, fetched when they are first needed."""

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import TypeVar

SourceTexts = Callable[[Collection[int]], Mapping[int, str]]
Item = TypeVar("Item")

_FETCHED_AT_ONCE = 200
_CACHED_CHARACTERS = 30_000_000


class Sources:
    def __init__(self, fetch: SourceTexts) -> None:
        self._fetch = fetch
        self._texts: OrderedDict[int, str] = OrderedDict()
        self._characters = 0

    def each(
        self, items: Iterable[Item], key: Callable[[Item], int]
    ) -> Iterator[tuple[str, list[Item]]]:
        """The items of each source, with its text. A source deleted meanwhile is passed over."""
        groups = defaultdict(list)
        for item in items:
            groups[key(item)].append(item)
        keys = sorted(groups)
        for at in range(0, len(keys), _FETCHED_AT_ONCE):
            batch = keys[at : at + _FETCHED_AT_ONCE]
            if missing := [key for key in batch if key not in self._texts]:
                fetched = self._fetch(missing)
                self._texts.update((key, fetched[key]) for key in missing if key in fetched)
                self._characters += sum(len(fetched.get(key, "")) for key in missing)
            yield from ((self._texts[key], groups[key]) for key in batch if key in self._texts)
            while self._characters > _CACHED_CHARACTERS:
                self._characters -= len(self._texts.popitem(last=False)[1])
