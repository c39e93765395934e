"""What a check is to be compared with. Its owner's rights, when it runs, narrow all of it."""

from dataclasses import asdict, dataclass, field
from typing import Any

# Why a scope's matches are listed and not counted.
ALLOWED_TEXT = "allowed text"
TEMPLATE = "template"
OWN_WORK = "own work"
GROUP_WORK = "group work"
ORDER_UNKNOWN = "order unknown"


@dataclass(slots=True)
class ExtraScope:
    """Sources that get a search of their own, so that they neither crowd out nor get lost."""

    collection_ids: list[int] = field(default_factory=list)
    document_ids: list[int] = field(default_factory=list)
    # If set, every match with these sources is excluded for this reason, such as "template".
    excluded: str | None = None


@dataclass(slots=True)
class Search:
    # None is every collection that the owner may read. Allowed texts are searched regardless.
    collection_ids: list[int] | None = None
    # A document in several scopes belongs to the first; the corpus gets what is left.
    extra: list[ExtraScope] = field(default_factory=list)
    # Never sources, such as the version that this one is about to replace.
    skip_document_ids: list[int] = field(default_factory=list)
    # The rest of its group finds it in the corpus, and must not find it twice.
    is_in_corpus: bool = False
    # Having nothing to compare it with is no failure, as for the first text that is kept.
    may_find_nothing: bool = False
    # Collections that were compared with it beforehand, by id, each with how many of its documents
    # were. Those that share anything are in `extra`, and the rest are not searched again.
    sifted: dict[str, int] = field(default_factory=dict)
    # Also the pages that a web search finds for it.
    web: bool = False

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Search":
        extra = [ExtraScope(**scope) for scope in stored.get("extra", [])]
        return cls(**{**stored, "extra": extra})
