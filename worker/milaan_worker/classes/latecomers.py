"""Which reports a late or withdrawn submission puts out of date."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from functools import partial

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from milaan_engine.checking.nearness import copy_sources, may_reword, rival_sources
from milaan_engine.errors import MilaanError
from milaan_engine.results import Span
from milaan_engine.search.scope import Scope
from milaan_store.checks.models import Check, StoredMatch
from milaan_store.classes.models import Assignment, Submission
from milaan_store.corpus.documents import texts_by_key
from milaan_store.db import chunks
from milaan_store.jobs.models import Status
from milaan_worker.attempt import Attempt
from milaan_worker.checking import PEERS_KEPT
from milaan_worker.corpus_index import corpus_index
from milaan_worker.scopes import plan_search

# Any text can tip a doubtful rewording in another, so only checking all again is exact.
# Past this many files that takes minutes, and only the reports near a newcomer are made again.
CHECKED_WHOLE = 200
_AT_ONCE = 50


def touched_by_arrivals(
    attempt: Attempt[Assignment], session: Session, submissions: Mapping[int, Submission]
) -> set[int]:
    """The ids of checks. `submissions` are the readable ones, by key."""
    newest = max(submissions, default=0)
    # A check that has not begun will see the whole class.
    behind = {
        key: one
        for key, one in submissions.items()
        if one.knows_key < newest and one.check.status != Status.QUEUED
    }
    known = min((one.knows_key for one in behind.values()), default=newest)
    arrivals = [key for key in submissions if key > known]
    # With many newcomers, looking from their side would cost as much as checking the others.
    if len(submissions) <= CHECKED_WHOLE or len(arrivals) >= len(behind):
        return {one.check.id for one in behind.values()}

    corpus = corpus_index()
    corpus.catch_up(partial(attempt.report, "indexing"))
    touched: set[int] = set()
    for done, key in enumerate(arrivals):
        attempt.report("comparing", done, len(arrivals))
        unaware = [k for k, one in behind.items() if one.knows_key < key and k not in touched]
        scope = Scope(corpus.index, np.array(unaware, np.int64), PEERS_KEPT)
        plan = plan_search(session, submissions[key].check, corpus.keys)
        given = [Scope(corpus.index, sources.keys) for sources in plan.scopes if sources.excluded]
        for text in texts_by_key(session, [key]).values():
            touched |= copy_sources(text, scope, given, partial(texts_by_key, session))
        attempt.give_way()
    others = {key: one for key, one in behind.items() if key not in touched}
    touched |= _rewording(attempt, session, others, np.array(arrivals, np.int64))
    others = {key: one for key, one in behind.items() if key not in touched}
    touched |= _with_new_rivals(attempt, session, others, submissions)
    return {behind[key].check.id for key in touched}


def _rewording(
    attempt: Attempt[Assignment],
    session: Session,
    behind: Mapping[int, Submission],
    arrivals: np.ndarray,
) -> set[int]:
    """The keys of those who may have reworded a newcomer."""
    found = set()
    for number, keys in enumerate(chunks(behind, _AT_ONCE)):
        attempt.report("comparing", number * _AT_ONCE, len(behind))
        for key, text in texts_by_key(session, keys).items():
            scope = Scope(corpus_index().index, arrivals[arrivals > behind[key].knows_key])
            # A text that cannot be checked has no report to make again.
            with suppress(MilaanError):
                if may_reword(text, scope, partial(texts_by_key, session)):
                    found.add(key)
        attempt.give_way()
    return found


def _with_new_rivals(
    attempt: Attempt[Assignment],
    session: Session,
    behind: Mapping[int, Submission],
    everyone: Mapping[int, Submission],
) -> set[int]:
    """The keys of those whose rewordings of a classmate must be weighed again."""
    judged = select(StoredMatch.check_id, StoredMatch.source, StoredMatch.start, StoredMatch.end)
    judged = judged.where(StoredMatch.kind != "copied", StoredMatch.excluded.is_(None))
    keys = {one.check.id: key for key, one in behind.items()}
    passages = defaultdict(list)
    for ids in chunks(keys):
        for check_id, source, start, end in session.execute(
            judged.where(StoredMatch.check_id.in_(ids))
        ):
            if source in everyone:
                passages[keys[check_id]].append(Span(start, end))
    found = set()
    for done, (key, text) in enumerate(texts_by_key(session, passages).items()):
        attempt.report("comparing", done, len(passages))
        classmates = [k for k, one in everyone.items() if one.code != behind[key].code]
        scope = Scope(corpus_index().index, np.array(classmates, np.int64), PEERS_KEPT)
        if max(rival_sources(text, passages[key], scope), default=0) > behind[key].knows_key:
            found.add(key)
    return found


def touched_by_removals(session: Session, assignment: Assignment, present: set[int]) -> set[int]:
    """The ids of the checks that matched a text which has left the assignment."""
    citing = (
        select(Check.id).join(StoredMatch).filter(Check.collection_id == assignment.collection_id)
    )
    return {
        check_id
        for gone in chunks(set(assignment.keys) - present)
        for check_id in session.scalars(citing.where(StoredMatch.source.in_(gone)))
    }
