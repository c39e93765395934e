"""What a reviewer may leave out of a report."""

from dataclasses import dataclass

# The parts of a text that can be left out, in the order in which they are tried. Each is a field
# of `Exclusions`.
REGIONS = (
    "references",
    "acknowledgements",
    "front_matter",
    "equations",
    "cited_quotations",
    "quotations",
)


@dataclass(frozen=True, slots=True)
class Exclusions:
    """`sources` holds source keys; `matches` holds positions in the list of matches.

    Each field leaves something out, except `lone_sentences`, which counts them.
    """

    quotations: bool = False
    references: bool = False
    acknowledgements: bool = False
    min_words: int = 0
    sources: frozenset[int] = frozenset()
    matches: frozenset[int] = frozenset()
    lone_sentences: bool = False
    # The positions of matches with classmates, who do not take an excluded source's words over.
    peers: frozenset[int] = frozenset()
    cited_quotations: bool = False
    # The table of contents and the preface.
    front_matter: bool = False
    equations: bool = False
