"""What the user gives set-up to build from."""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from milaan_engine.errors import MilaanError
from milaan_engine.scorers.papers.resources.layout import PARTS, SCORERS, Layout

# Where `--data` looks. A parser learns from HDTB alone: treebanks differ in their conventions.
TEXT = "corpora/wikipedia-hi.jsonl*"
TREEBANKS = "treebanks/*.conllu*"
PARSER_TREEBANKS = "treebanks/hdtb-*.conllu*"
LABELLED = "pairs/dpil-hi.jsonl"
SCORED = "pairs/semrel-hi.jsonl"
WORDNET = "iwn_data"
# Passes over the treebank when a parser is trained.
EPOCHS = 16


@dataclass(frozen=True)
class Sources:
    """With `may_download`, a missing parser and WordNet come from their makers."""

    texts: Callable[[], Iterable[str]] | None = None
    treebanks: Sequence[Path] = ()
    parser_treebanks: Sequence[Path] = ()
    labelled: Path | None = None
    scored: Path | None = None
    wordnet: Path | None = None
    may_download: bool = False

    def lacking(self, part: str, present: Container[str]) -> list[str]:
        """What the user must still give before `part` can be built."""
        labelled = (self.labelled, "labelled pairs (--labelled)")
        scored = (self.scored, "scored pairs (--scored)")
        wanted: dict[str, list[tuple[object, str]]] = {
            "wordnet": [(self.wordnet or self.may_download, "Hindi WordNet (MILAAN_WORDNET)")],
            "treebank": [(self.treebanks, "a treebank (--treebank)")],
            "vectors": [(self.texts, "Hindi text (--text or --collection)")],
            "parser": [(self.parser_treebanks or self.may_download, "a parser (MILAAN_STANZA)")],
            "bits": [labelled],
            "rules": [labelled],
            "clusters": [labelled, scored],
            "svm": [labelled, scored],
        }
        absent = [name for name in (*PARTS[part].needs, part) if name not in present]
        lacking = (what for name in absent for given, what in wanted[name] if not given)
        return list(dict.fromkeys(lacking))


def plan(
    layout: Layout, sources: Sources, rebuild: Sequence[str] = ()
) -> tuple[list[str], dict[str, list[str]]]:
    """The parts to build, in order, and for each scorer that cannot be set up, what it lacks."""
    for part in rebuild:
        if layout.is_own(part):
            raise MilaanError(f"Unset {PARTS[part].variable} to rebuild the {part}.", "bad-setting")
    kept = {part for part in PARTS if layout.has(part) and part not in rebuild}
    present = {part for part in kept if kept.issuperset(PARTS[part].needs)}
    lacking = {part: sources.lacking(part, present) for part in PARTS}
    for part in PARTS:
        if lacking[part] and (part in rebuild or layout.ready(part)):
            raise MilaanError(
                f"Nothing was changed: to rebuild {part}, give {', '.join(lacking[part])}.",
                "papers-sources",
            )
    unready = {scorer: lacking[scorer] for scorer in SCORERS if lacking[scorer]}
    if len(unready) == len(SCORERS):
        raise MilaanError(
            f"Set-up needs a data folder (--data), or else {', '.join(lacking['svm'])}. "
            "See `milaan papers setup --help`.",
            "papers-sources",
        )
    wanted = {part for scorer in SCORERS if scorer not in unready for part in PARTS[scorer].needs}
    wanted.update(rebuild, set(SCORERS) - unready.keys())
    return [part for part in PARTS if part in wanted - present], unready
