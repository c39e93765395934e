"""What a harvester is, and what one step of it gives. It writes nothing itself."""

from dataclasses import dataclass, field
from typing import IO, Any, Protocol

from milaan_engine.reading import Failure
from milaan_store.harvests.models import HarvestItem

Cursor = dict[str, Any]
NO_ANSWER = ("unreachable", "too-slow", "private-address")


@dataclass(frozen=True, slots=True)
class Download:
    """For an `Import`, which reads the step's file under `file_name`."""

    name: str
    file_name: str
    url: str | None = None
    record: dict[str, Any] | None = None


@dataclass(slots=True)
class Step:
    cursor: Cursor | None = None
    # What the listing said, by address. A known item is due again if that has changed.
    found: dict[str, dict[str, Any]] = field(default_factory=dict)
    version: dict[str, Any] | None = None
    download: Download | None = None
    is_unchanged: bool = False
    # The origin of a download that lacks a file for now. It must not replace a fuller document.
    incomplete: str | None = None
    # The origin of a document that its repository has withdrawn.
    withdrawn: str | None = None
    failures: list[Failure] = field(default_factory=list)


class Harvester(Protocol):
    # Whether a refresh asks for every known item again, or only for those that failed.
    revisits: bool

    def restarted(self, cursor: Cursor) -> Cursor:
        """For a refresh."""

    def list_more(self, cursor: Cursor, room: bool) -> Step | None:
        """None once it has listed all. Without `room`, enough is due for this run."""

    def fetch(self, item: HarvestItem, cursor: Cursor, file: IO[bytes]) -> Step: ...
