"""The rule that names a pair of stories. `milaan dedupe` and the wire both use it."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args

from milaan_engine.results import Change, Span

Kind = Literal["duplicate", "rewrite", "translation", "partial"]
# The closest first.
KINDS: tuple[Kind, ...] = get_args(Kind)

# Shares of a story's words. Of a pair, one story must reach the first and the other the second.
DUPLICATE = (0.8, 0.5)
REWRITE = (0.65, 0.5)
# A story that stands this much word for word in a far longer one is a part of it, not a rewrite.
EXCERPT = 0.7
# Two flashes about one event say the same without either being the other's source.
SENTENCES = 3
TRANSLATED_SENTENCES = 2
# Of the words that a rewrite shares, this much lies outside quotation marks.
UNQUOTED = 0.3
# Independent reports share a name with its title, or a sentence of an official statement.
PARTIAL_WORDS = 30
PARTIAL_SHARE = 0.2
# They also give some of the same facts in like words, so without copying it takes more.
REWORDED_PARTIAL_SHARE = 0.4
# One story may take this many times the other's words to say the same.
_WORDIER = 1.25


@dataclass(frozen=True, slots=True)
class Coverage:
    """How many of one story's words the other story has. Boilerplate is not counted."""

    words: int
    copied: int
    # Copied, reworded or translated.
    shared: int
    # Shared outside quotation marks: two reporters may well take down the same speech.
    unquoted: int
    # How many sentences hold the shared words.
    sentences: int

    @property
    def share(self) -> float:
        return self.shared / max(1, self.words)

    @property
    def copied_share(self) -> float:
        return self.copied / max(1, self.words)

    def at_most(self, other: "Coverage") -> "Coverage":
        """A live blog that repeats a passage five times has still taken it only once."""
        copied = min(self.copied, int(_WORDIER * other.copied))
        return replace(self, copied=copied, shared=min(self.shared, int(_WORDIER * other.shared)))


@dataclass(frozen=True, slots=True)
class QuotedFact:
    """A changed fact with its two sentences. The words' offsets lie in those sentences."""

    changes: list[Change]
    source_text: str
    source_words: list[Span]
    text: str
    words: list[Span]


@dataclass(frozen=True, slots=True)
class ChangedFact:
    """Two sentences that say the same but for these facts, and the words in which they differ."""

    changes: list[Change]
    earlier: Span
    later: Span
    earlier_words: list[Span]
    later_words: list[Span]

    def turned(self) -> "ChangedFact":
        return ChangedFact(
            self.changes, self.later, self.earlier, self.later_words, self.earlier_words
        )

    def quote(self, earlier: str, later: str) -> QuotedFact:
        def cut(text: str, span: Span, words: list[Span]) -> tuple[str, list[Span]]:
            return text[slice(*span)], [Span(*word).moved(-span[0]) for word in words]

        source = cut(earlier, self.earlier, self.earlier_words)
        return QuotedFact(self.changes, *source, *cut(later, self.later, self.later_words))


@dataclass(frozen=True, slots=True)
class Relation:
    kind: Kind
    earlier: Coverage
    later: Coverage
    changed: list[ChangedFact] = field(default_factory=list)
    # Whether the later story says anything that the earlier one does not.
    adds: bool = True
    # What each story shares with the other.
    earlier_spans: list[Span] = field(default_factory=list)
    later_spans: list[Span] = field(default_factory=list)
    # Each shared sentence of the later story, after its counterpart in the earlier.
    aligned: list[tuple[Span, Span]] = field(default_factory=list)
    # Whether the later story says that it draws on the earlier one's outlet or agency.
    credited: bool = False

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Relation":
        """The reverse of `dataclasses.asdict`."""
        coverage = {side: Coverage(**stored[side]) for side in ("earlier", "later")}
        changed = [ChangedFact(**fact) for fact in stored["changed"]]
        return cls(**{**stored, **coverage, "changed": changed})

    @property
    def changes(self) -> list[Change]:
        return sorted({change for fact in self.changed for change in fact.changes})

    def turned(self) -> "Relation":
        """For a story that joins its cluster through a later one, and so stands as `later`."""
        changed = [fact.turned() for fact in self.changed]
        spans = self.later_spans, self.earlier_spans
        aligned = sorted(((b, a) for a, b in self.aligned), key=lambda pair: pair[1])
        return Relation(self.kind, self.later, self.earlier, changed, True, *spans, aligned)

    @property
    def is_redundant(self) -> bool:
        """Whether nothing is lost by dropping the later story."""
        return self.kind == "duplicate" and not self.changed and not self.adds


def kind_of(a: Coverage, b: Coverage, *, translated: bool) -> Kind | None:
    """None for independent stories. Swapping the two changes nothing."""
    if not translated:
        a, b = a.at_most(b), b.at_most(a)
        if _reach((a.copied_share, b.copied_share), DUPLICATE):
            return "duplicate"
    if _tell_the_same(a, b, translated):
        return "translation" if translated else "rewrite"
    words = min(a.unquoted, b.unquoted)
    has_copied = min(a.copied, b.copied) >= PARTIAL_WORDS
    least = (PARTIAL_SHARE if has_copied else REWORDED_PARTIAL_SHARE) * min(a.words, b.words)
    return "partial" if words >= max(PARTIAL_WORDS, least) else None


def are_of_a_length(words: Any, other_words: Any) -> Any:
    """Near enough for a rewrite. Of two numbers, or of two arrays."""
    most = _WORDIER / REWRITE[1]
    return (words <= most * other_words) & (other_words <= most * words)


def _tell_the_same(a: Coverage, b: Coverage, translated: bool) -> bool:
    less, more = sorted((a.copied_share, b.copied_share))
    is_excerpt = more >= EXCERPT and less < DUPLICATE[1]
    mostly_quotes = a.unquoted + b.unquoted < UNQUOTED * (a.shared + b.shared)
    enough = min(a.sentences, b.sentences) >= (TRANSLATED_SENTENCES if translated else SENTENCES)
    return enough and _reach((a.share, b.share), REWRITE) and not (is_excerpt or mostly_quotes)


def _reach(shares: tuple[float, float], least: tuple[float, float]) -> bool:
    return max(shares) >= least[0] and min(shares) >= least[1]
