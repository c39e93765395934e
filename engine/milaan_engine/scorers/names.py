"""The names under which scorers are chosen. Loads no model, so the web app can use it."""

from dataclasses import dataclass
from importlib.util import find_spec

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.scorers import DEFAULT

# Options come in groups. A name takes at most one from each; a group's first is its default.
_WORD_SIMILARITY = ("top20", "threshold")
OPTIONS: dict[str, tuple[tuple[str, ...], ...]] = {
    DEFAULT: (),
    "rules": (_WORD_SIMILARITY,),
    "clusters": (_WORD_SIMILARITY,),
    "svm": (("distance", "words", "parents", "relations", "forms"), ("similar", "every-pair")),
    "bits": (
        ("forest", "logistic", "bayes", "svm", "ensemble"),
        ("plain", "nouns", "verbs", "nouns-verbs"),
        ("task2", "task1"),
    ),
}
_PAPERS_EXTRA = ("stanza", "gensim", "soundex", "sklearn")


@dataclass(frozen=True, slots=True)
class ScorerName:
    """A system with one option from each of its groups, in the groups' order."""

    system: str
    options: tuple[str, ...]


def choices() -> list[str]:
    """Names for a menu: each system, then each of its variants."""
    names = []
    for system, groups in OPTIONS.items():
        names.append(system)
        names += [f"{system}:{option}" for group in groups for option in group[1:]]
    return names


def parse_name(name: str) -> ScorerName:
    """Read `system[:option]...`, or raise a MilaanError that lists what is allowed."""
    system, *given = name.split(":")
    if system not in OPTIONS:
        raise MilaanError(
            Worded(
                "There is no scorer {name!r}. Choose from {choices}.",
                name=system[:40],
                choices=", ".join(OPTIONS),
            ),
            "unknown-scorer",
        )
    groups = OPTIONS[system]
    chosen = [next((option for option in given if option in group), None) for group in groups]
    if sum(option is not None for option in chosen) != len(given):
        allowed = "; ".join("one of " + ", ".join(group) for group in groups) or "no options"
        raise MilaanError(
            Worded("The scorer {system} takes {allowed}.", system=system, allowed=allowed),
            "unknown-scorer",
        )
    if system == "bits" and chosen[0] is None and chosen[2] == "task1":
        chosen[0] = "logistic"  # The paper's best for two labels.
    return ScorerName(
        system, tuple(option or group[0] for option, group in zip(chosen, groups, strict=True))
    )


def require_papers_extra() -> None:
    if not all(find_spec(module) for module in _PAPERS_EXTRA):
        raise MilaanError(
            "The papers' scorers need the extra milaan[papers]. In Milaan's folder, run "
            '`pip install ".[papers]"`, then `milaan papers setup`.',
            "papers-not-installed",
        )


def validate_name(name: str) -> str:
    """Return `name` if it names a scorer that is installed here; else raise a MilaanError."""
    if parse_name(name).system != DEFAULT:
        require_papers_extra()
    return name
