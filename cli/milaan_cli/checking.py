"""`check`: the worker's functions, run in the foreground on checks that need not be stored."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from uuid import uuid4

from sqlalchemy import select
from sqlalchemy.orm import Session

from milaan_cli.terminal import progress_bar, warn
from milaan_engine.errors import MilaanError
from milaan_engine.exclusions import measure
from milaan_engine.reading import Failure, Reading
from milaan_store.base import now
from milaan_store.checks.operations import CheckOptions, keep_check, new_check, new_content
from milaan_store.checks.reports import Source, report_json, source_texts, visible_sources
from milaan_store.corpus.access import readable_ids
from milaan_store.corpus.documents import text_digest
from milaan_store.corpus.models import Collection, Document
from milaan_store.dashboard.reuse import record_reuse
from milaan_store.jobs.models import Status
from milaan_store.users.models import User
from milaan_worker.batches import batched
from milaan_worker.checking import BATCH_CHARACTERS, BATCH_TEXTS, Peers, Subject, run_checks


@dataclass(slots=True)
class Checked:
    name: str
    report: dict[str, Any] | None = None
    error: MilaanError | None = None
    # The text of each match's source, in the order of the matches.
    source_texts: Callable[[], list[str]] = list


@dataclass(slots=True)
class _Entry:
    name: str
    subject: Subject | None = None
    error: MilaanError | None = None
    is_in_corpus: bool = False

    @property
    def text(self) -> str:
        return self.subject.content.text if self.subject else ""


class Batch:
    def __init__(
        self,
        session: Session,
        user: User,
        options: CheckOptions,
        *,
        apart: bool,
        keep_in: Collection | None,
        save: bool,
    ) -> None:
        self.session, self.user, self.options = session, user, options
        self.apart, self.keep_in, self.save = apart, keep_in, save
        self.peer_names: dict[int, str] = {}
        # Refuses a wrong scorer once, before anything is read.
        new_check(session, user, "-", options)

    def run(self, outcomes: Iterable[Reading | Failure]) -> Iterator[Checked]:
        """In input order."""
        entries = map(self._entry, outcomes)
        if self.apart and not self.save and not self.keep_in:
            # Nothing has to wait for the end, so any number of documents fit in memory.
            yield from map(self._checked, self._search(entries, None))
            return
        given = list(entries)
        # The result must not depend on the order of the arguments.
        ordered = sorted(given, key=lambda entry: (entry.name, entry.text))
        if not self.apart:
            self._introduce(ordered)
        done = [entry.subject for entry in self._search(ordered, len(given)) if entry.subject]
        if self.save:
            self._save(done)
        # Keeping may replace a source, so the reports are made first.
        results = [self._checked(entry) for entry in given]
        yield from results
        if self.keep_in:
            for entry in given:
                if entry.subject:
                    keep_check(self.session, entry.subject.check, self.keep_in)

    def _entry(self, outcome: Reading | Failure) -> _Entry:
        if isinstance(outcome, Failure):
            return _Entry(outcome.name, error=MilaanError(outcome.message, outcome.code))
        try:
            content = new_content(outcome)
        except MilaanError as error:
            return _Entry(outcome.name, error=error)
        copies, replaced = self._itself(outcome)
        search = replace(self.options.search, skip_document_ids=copies + replaced)
        options = replace(self.options, search=search)
        check = new_check(self.session, self.user, outcome.name, options)
        check.content = content
        subject = Subject(check, content, may_stand_alone=bool(self.keep_in))
        return _Entry(outcome.name, subject, is_in_corpus=bool(copies))

    def _itself(self, reading: Reading) -> tuple[list[int], list[int]]:
        """The corpus's copies of this very document, and the one that it is about to replace."""
        names = {reading.name}
        if os.path.isfile(reading.name):  # noqa: PTH113 - pathlib raises on a long record id
            names |= {str(Path(reading.name).resolve()), os.path.relpath(reading.name)}
        searched = self.options.search.collection_ids or readable_ids(self.user)
        named = select(Document).where(
            Document.collection_id.in_(searched), Document.name.in_(names)
        )
        copies, replaced = [], []
        kept_as = (self.keep_in and self.keep_in.id, reading.name)
        for document in self.session.scalars(named):
            if document.digest == text_digest(reading.text):
                copies.append(document.id)
            elif (document.collection_id, document.name) == kept_as:
                replaced.append(document.id)
        if copies or replaced:
            warn(reading.name, "It is in the corpus already, and is not compared with itself.")
        return copies, replaced

    def _introduce(self, entries: list[_Entry]) -> None:
        """A document that is given twice, or is in the corpus too, is still one source."""
        distinct = {
            (entry.name, entry.text): entry.subject.content
            for entry in entries
            if entry.subject and not entry.is_in_corpus
        }
        if len(entries) < 2 or not distinct:
            return
        keys = {document: -number for number, document in enumerate(distinct, 1)}
        self.peer_names = {key: name for (name, _), key in keys.items()}
        peers = Peers({key: distinct[document] for document, key in keys.items()})
        for entry in entries:
            if entry.subject:
                entry.subject = replace(
                    entry.subject, peers=peers, key=keys.get((entry.name, entry.text), 0)
                )

    def _search(self, entries: Iterable[_Entry], total: int | None) -> Iterator[_Entry]:
        with progress_bar() as bar:
            checking = bar.add_task("Checking", total=total)
            indexing = bar.add_task("Indexing", visible=False)

            def show_indexing(done: int, total: int) -> None:
                bar.update(indexing, completed=done, total=total, visible=True)

            for batch in batched(entries, lambda e: len(e.text), BATCH_CHARACTERS, BATCH_TEXTS):
                ready = [(entry, entry.subject) for entry in batch if entry.subject]
                results = run_checks([s for _, s in ready], show_indexing) if ready else []
                for (entry, subject), result in zip(ready, results, strict=True):
                    if isinstance(result, MilaanError):
                        entry.subject, entry.error = None, result
                    else:
                        result.write_to(subject.check, subject.content)
                bar.update(indexing, visible=False)
                bar.advance(checking, len(batch))
                yield from batch

    def _save(self, subjects: list[Subject]) -> None:
        group = None if self.apart else uuid4().hex
        for subject in subjects:
            check = subject.check
            check.status, check.finished_at, check.group = Status.DONE, now(), group
            self.session.add(check)
        self.session.flush()
        stored = {subject.key: -subject.check.id for subject in subjects}
        for subject in subjects:
            for match in subject.check.matches:
                if match.source < 0:
                    match.source = stored.get(match.source, 0)
            content, matches = subject.content, subject.check.matches
            result = measure(content.text, matches, unchecked=content.unchecked)
            record_reuse(self.session, subject.check, result)
        self.session.commit()

    def _checked(self, entry: _Entry) -> Checked:
        if entry.subject is None:
            return Checked(entry.name, error=entry.error)
        check, peers = entry.subject.check, None if self.save else entry.subject.peers
        keys = [match.source for match in check.matches]
        unstored = {key: peers.texts[key] for key in keys if key < 0} if peers else {}
        stored = set(keys) - unstored.keys()
        sources = visible_sources(self.session, self.user, stored)
        sources |= {key: Source(key, self.peer_names[key]) for key in unstored}

        def texts() -> list[str]:
            found = source_texts(self.session, stored) | unstored
            return [found.get(key, "") for key in keys]

        return Checked(entry.name, report_json(check, sources), source_texts=texts)
