"""A reviewer's exclusions, in the form that outlives a new search."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from milaan_engine.report import REGIONS, UGC, Exclusions
from milaan_store.checks.models import StoredMatch

MAX_MIN_WORDS = 1000
UGC_CHOICES = {name: getattr(UGC, name) for name in (*REGIONS, "min_words", "lone_sentences")}


def match_key(match: StoredMatch) -> str:
    """A match's position changes when the check is run again; its source and words do not."""
    return f"{match.source}:{match.start}:{match.end}"


@dataclass(frozen=True, slots=True)
class Choices:
    quotations: bool = False
    references: bool = False
    acknowledgements: bool = False
    min_words: int = 0
    sources: list[int] = field(default_factory=list)
    matches: list[str] = field(default_factory=list)
    # True counts them.
    lone_sentences: bool = False
    cited_quotations: bool = False
    front_matter: bool = False
    equations: bool = False

    def entry_keys(self) -> list[str]:
        """A key for each exclusion that is in force."""
        rules = [name for name in REGIONS if getattr(self, name)]
        rules += [f"min_words:{self.min_words}"] * bool(self.min_words)
        sources = [f"source:{source}" for source in self.sources]
        return [*rules, *sources, *(f"match:{key}" for key in self.matches)]

    def exclusions(self, matches: Sequence[StoredMatch]) -> Exclusions:
        keys = set(self.matches)
        return Exclusions(
            **{name: getattr(self, name) for name in REGIONS},
            min_words=self.min_words,
            sources=frozenset(self.sources),
            matches=frozenset(at for at, match in enumerate(matches) if match_key(match) in keys),
            lone_sentences=self.lone_sentences,
            peers=frozenset(at for at, match in enumerate(matches) if match.is_with_peer),
        )
