"""`corpus add`: read, analyse, store and index, a batch at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator

import click
from sqlalchemy.orm import Session

from milaan_cli.sources import read_sources
from milaan_cli.terminal import complain, counted, one_line, progress_bar, warn
from milaan_engine.model.setup import ensure_model
from milaan_engine.reading import Failure, Reading
from milaan_engine.search.analysis import Analysis
from milaan_store.corpus.models import Collection
from milaan_store.newsroom.operations import as_stories
from milaan_worker.adding import add_prepared, length_of, new_analyses, prepare_ahead
from milaan_worker.batches import batched
from milaan_worker.corpus_index import corpus_index

REPEATS_NAMED = 10


def add_paths(
    session: Session, collection: Collection, paths: Iterable[str], replaces: bool = False
) -> bool:
    """True if every input could be read."""
    ensure_model()
    counts: Counter[str] = Counter()
    with progress_bar() as bar:
        task = bar.add_task("Adding", total=None)

        def stored() -> Iterator[tuple[int, Analysis]]:
            outcomes = as_stories(collection, read_sources(paths, collection.id))
            readings = _readable(outcomes, counts)
            for prepared in prepare_ahead(session, collection.id, batched(readings, length_of)):
                for item in prepared:
                    item.document.replaces = replaces
                added = add_prepared(session, collection, prepared)
                session.commit()
                counts.update(result.outcome for result in added)
                counts["numbered beside a namesake"] += sum(
                    result.outcome == "added" and result.name != item.document.name
                    for result, item in zip(added, prepared, strict=True)
                )
                analyses = new_analyses(added, prepared)
                counts["sentences"] += sum(len(analysis.spans) for analysis in analyses.values())
                bar.advance(task, len(prepared))
                yield from analyses.items()
            bar.update(task, description="Indexing")

        corpus_index().index.add(stored())
        corpus_index().catch_up(lambda done, total: bar.update(task, completed=done, total=total))
    click.echo(one_line(_summary(collection, counts)))
    return not counts["unreadable"]


def _readable(outcomes: Iterable[Reading | Failure], counts: Counter[str]) -> Iterator[Reading]:
    seen: dict[str, int] = {}
    for outcome in outcomes:
        if isinstance(outcome, Failure):
            counts["unreadable"] += 1
            complain(outcome.name, outcome.message)
            continue
        for passage in outcome.unchecked:
            warn(outcome.name, passage.reason)
        if seen.setdefault(outcome.origin or outcome.name, hash(outcome.text)) != hash(
            outcome.text
        ):
            counts["given twice"] += 1
            if counts["given twice"] <= REPEATS_NAMED:
                warn(outcome.name, "Given twice, with different texts. The later one is kept.")
        yield outcome


def _summary(collection: Collection, counts: Counter[str]) -> str:
    parts = [f"Added {counted(counts['added'], 'document')} to {collection.name}"]
    others = ("numbered beside a namesake", "replaced", "unchanged", "given twice", "unreadable")
    parts += [f"{counts[outcome]:,} {outcome}" for outcome in others if counts[outcome]]
    return f"{'; '.join(parts)} ({counted(counts['sentences'], 'new sentence')})."
