"""What a check asked the web, and what came of it."""

from dataclasses import dataclass, field
from typing import Any

from milaan_engine.errors import Worded

# The code of a report's caution, and of a check that had nothing else to search.
WEB_INCOMPLETE = "web-incomplete"


@dataclass(slots=True)
class Asked:
    query: str
    provider: str
    hits: int = 0
    error: str | None = None
    error_code: str | None = None


@dataclass(slots=True)
class Fetched:
    url: str
    title: str | None = None
    document_id: int | None = None
    fetched_at: str | None = None
    error: str | None = None
    error_code: str | None = None


@dataclass(slots=True)
class WebRecord:
    queries: list[Asked] = field(default_factory=list)
    pages: list[Fetched] = field(default_factory=list)
    # The text is too long for every part of it to get a query.
    is_sampled: bool = False
    # Why the search as a whole failed.
    error: str | None = None

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "WebRecord":
        queries = [Asked(**one) for one in stored["queries"]]
        pages = [Fetched(**one) for one in stored["pages"]]
        return cls(queries, pages, stored["is_sampled"], stored["error"])

    def to_json(self) -> dict[str, Any]:
        return {
            "queries": list(map(_fields, self.queries)),
            "pages": list(map(_fields, self.pages)),
            "is_sampled": self.is_sampled,
            "error": self.error,
        }

    @property
    def document_ids(self) -> list[int]:
        return [page.document_id for page in self.pages if page.document_id]

    @property
    def is_answered(self) -> bool:
        return not self.error and not any(one.error for one in self.queries)

    def shortfall(self) -> str | None:
        """Why a low figure may be too low."""
        if self.error:
            return Worded("The web was not searched. {cause}", cause=self.error)
        if failed := [one.error for one in self.queries if one.error]:
            return Worded(
                "{failed} of {total} web searches failed. {cause}",
                failed=len(failed),
                total=len(self.queries),
                cause=failed[0],
            )
        if failed := [one.error for one in self.pages if one.error]:
            return Worded(
                "{failed} of {total} web pages could not be read. {cause}",
                failed=len(failed),
                total=len(self.pages),
                cause=failed[0],
            )
        if self.is_sampled:
            return "The text is long, so the web was searched for only a sample of it."
        return None


def _fields(one: Asked | Fetched) -> dict[str, Any]:
    return {name: getattr(one, name) for name in one.__slots__}
