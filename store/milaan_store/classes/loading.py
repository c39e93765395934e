"""Puts an assignment's `Results` together for one viewer."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from milaan_store.audit.recording import note_read
from milaan_store.checks.models import Check
from milaan_store.checks.reports import visible_sources
from milaan_store.classes.class_list import Listed, match_list
from milaan_store.classes.groups import find_groups
from milaan_store.classes.models import Assignment, Submission
from milaan_store.classes.people import students_of
from milaan_store.classes.questions import questions_elsewhere, questions_in
from milaan_store.classes.restarts import restarts_in
from milaan_store.classes.results import Results, Row
from milaan_store.classes.roster import digests_of, shown_name, submissions_of
from milaan_store.classes.searches import is_out_of_date, teams_of
from milaan_store.classes.students import are_same_name
from milaan_store.classes.summaries import Overlap, Summary, keys_by_document, summarise
from milaan_store.corpus.pool import pooled_sources
from milaan_store.jobs.models import Status
from milaan_store.reports.models import Review
from milaan_store.users.models import User


def load_results(session: Session, viewer: User, assignment: Assignment) -> Results:
    """Of an assignment that `get_assignment` gave to this viewer."""
    note_read(session, "assignment", assignment.id)
    submissions = submissions_of(session, assignment)
    rows = _rows(session, assignment, submissions)
    by_key = {row.key: row for row in rows}
    overlaps = [
        (row.id, by_key[overlap.key].id, overlap)
        # By name, so that the order of upload decides nothing between equals.
        for row in sorted(rows, key=lambda row: (row.student, row.file))
        for overlap in sorted(
            (one for one in row.summary.overlaps if one.key in by_key),
            key=lambda one: by_key[one.key].student,
        )
    ]
    groups = find_groups(overlaps, {row.id: row.code for row in rows})
    wanted = {key for row in rows for key in (row.summary.main_source, row.summary.own_source)}
    sources = visible_sources(session, viewer, filter(None, wanted | {g.source for g in groups}))
    results = Results(assignment, rows, groups, sources)
    unread = filter(None, (wanted | {g.source for g in groups}) - sources.keys())
    results.pooled = pooled_sources(session, unread)
    results.is_out_of_date = is_out_of_date(session, assignment)

    memberships: dict[int, list[int]] = {row.code: [] for row in rows}
    for group in groups:
        for code in group.members:
            memberships[code].append(group.number)
    for row in rows:
        row.main_source = sources.get(row.summary.main_source or 0)
        row.own_source = sources.get(row.summary.own_source or 0)
        row.groups = memberships[row.code]
        direct = [one for one in row.summary.overlaps if one.via is None and one.key in by_key]
        if direct := sorted(direct, key=lambda one: (-one.words, by_key[one.key].student)):
            row.closest, row.closest_share = by_key[direct[0].key], direct[0].share
    _say_who(session, viewer, results, submissions, overlaps)
    return results


def _say_who(
    session: Session,
    viewer: User,
    results: Results,
    submissions: Sequence[Submission],
    overlaps: Sequence[tuple[int, int, Overlap]],
) -> None:
    """Adds the class list's numbers, and the questions."""
    assignment, students = results.assignment, students_of(submissions)
    listed = [Listed(**entry) for entry in assignment.class_list]
    places, missing = match_list(listed, students)
    results.missing = [Listed("") for _ in missing] if assignment.names_hidden else missing
    firsts = (row for row in results.rows if row.draft == 1)
    results.unlisted = [row for row in firsts if listed and row.code not in places]
    for row in [] if assignment.names_hidden else results.rows:
        own = (one.number for one in students[row.code].submissions)
        row.number = next(filter(None, own), "")
        if row.code in places:
            entry = listed[places[row.code]]
            row.number = entry.number or row.number
            row.listed_as = "" if are_same_name(entry.name, row.student) else entry.name

    shares: dict[tuple[int, int], float] = defaultdict(float)
    for first, second, overlap in overlaps:
        shares[first, second] += overlap.share
    restarts = _note_restarts(session, results, shares)
    results.questions = questions_in(session, assignment, students, shares, places, restarts)
    if viewer.id == assignment.collection.owner_id:
        main_sources = {
            row.id: (row.main_source.key, row.summary.from_sources)
            for row in results.rows
            if row.main_source
        }
        results.questions += questions_elsewhere(session, assignment, students, main_sources)
    for question in results.questions:
        for id_ in results.by_id.keys() & {question.first, question.second}:
            results.by_id[id_].questions.append(question)


def _note_restarts(
    session: Session, results: Results, shares: Mapping[tuple[int, int], float]
) -> list[tuple[int, int]]:
    """Returns the pairs of students to ask about."""
    restarts = restarts_in(session, results.assignment.id)
    groups = dict.fromkeys(restarts.values())
    for id_, attempt in (one for group in groups for one in group.attempts().items()):
        if row := results.by_id.get(id_):
            row.attempt = attempt
    for (first, second), share in shares.items():
        row = results.by_id[first]
        is_alike = first in restarts and restarts[first] is restarts.get(second)
        if is_alike and row.code != results.by_id[second].code:
            row.perhaps_own = max(row.perhaps_own, min(share, row.summary.from_classmates))
    codes = {row.code for row in results.rows}
    return [pair for group in groups for pair in group.unanswered() if codes.issuperset(pair)]


def _rows(session: Session, assignment: Assignment, submissions: Sequence[Submission]) -> list[Row]:
    keys = keys_by_document(session, assignment)
    classmates, shown = set(keys.values()), not assignment.names_hidden
    in_class = select(Review).join(Check).where(Check.collection_id == assignment.collection_id)
    reviews = {review.check_id: review for review in session.scalars(in_class)}
    teams = teams_of(submissions, digests_of(session, assignment))
    drafts = Counter(one.code for one in submissions)
    files = _shown_files(submissions)
    seen: Counter[int] = Counter()
    rows = []
    for one in submissions:
        review = reviews.get(one.check.id)
        seen[one.code] += 1
        row = Row(
            id=one.id,
            code=one.code,
            student=shown_name(assignment, one),
            file=files[one.id] if shown else "",
            details=one.details if shown else {},
            check=one.check,
            key=keys.get(one.document_id or 0),
            summary=_summary(one, review.choices if review else {}, classmates),
            verdict=review.verdict if review else None,
            note=review.note if review else "",
            draft=seen[one.code],
            drafts=drafts[one.code],
            basis=one.basis,
            team=_team_name(teams, one.code, shown),
        )
        row.verdict_at = review.moved_from(row.similarity) if review else None
        rows.append(row)
    return rows


def _shown_files(submissions: Sequence[Submission]) -> dict[int, str]:
    """With as many folders as tell two of one label apart, such as `9A/1.txt` and `9B/1.txt`."""
    alike = defaultdict(list)
    for one in submissions:
        alike[one.student, one.file].append(one)
    files = {one.id: one.file for one in submissions}
    for own in (own for own in alike.values() if len({one.code for one in own}) > 1):
        paths = {one.id: one.path.split("/") for one in own}
        distinct = len({one.path for one in own})
        for depth in count(1):
            ends = {id_: "/".join(parts[-depth:]) for id_, parts in paths.items()}
            if len(set(ends.values())) == distinct:
                files |= ends
                break
    return files


def _team_name(teams: Mapping[int, str], code: int, shown: bool) -> str:
    """A group may be named after a member."""
    if code not in teams or shown:
        return teams.get(code, "")
    return f"#{min(other for other in teams if teams[other] == teams[code])}"


def _summary(submission: Submission, choices: dict[str, Any], classmates: set[int]) -> Summary:
    if submission.summary is None or submission.check.status != Status.DONE:
        return Summary()
    stored = Summary.from_json(submission.summary)
    return stored if stored.choices == choices else summarise(submission.check, choices, classmates)
