"""What each of a class's checks searches, and what it finds there without counting it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import regex
from sqlalchemy import Text, cast, func, select
from sqlalchemy.orm import Session

from milaan_store.checks.search import GROUP_WORK, OWN_WORK, TEMPLATE, ExtraScope
from milaan_store.classes.models import Answer, Assignment, Submission
from milaan_store.corpus.access import readable_collections
from milaan_store.corpus.models import WEB, Collection, Content

_SAYS_GROUP = regex.compile(r"(?i)\bgroup|\bteam|समूह|टोली")


def searched_collections(session: Session, assignment: Assignment) -> list[Collection]:
    """Besides its own. Allowed texts are searched whatever is chosen."""
    chosen = assignment.collection_ids
    return [
        one
        for one in readable_collections(session, assignment.collection.owner)
        if one.id != assignment.collection_id
        and one.kind != WEB
        and (chosen is None or one.id in chosen or one.allowed_texts)
    ]


def question_papers(session: Session) -> list[int]:
    """The documents that lie in an assignment and are nobody's work."""
    papers = select(Assignment.template_ids).where(cast(Assignment.template_ids, Text) != "[]")
    return [id_ for ids in session.scalars(papers) for id_ in ids]


def state_of_sources(session: Session, assignment: Assignment) -> dict[str, Any]:
    """Differs once a searched text is added, replaced or deleted, since keys only grow."""
    collections = {one.id: one for one in searched_collections(session, assignment)}
    rows = session.execute(
        select(Content.collection_id, func.count(), func.max(Content.key))
        .where(Content.collection_id.in_(collections))
        .where(Content.document_id.not_in(question_papers(session)))
        .group_by(Content.collection_id)
    )
    return {str(id_): [size, key, collections[id_].allowed_texts] for id_, size, key in rows}


def is_out_of_date(session: Session, assignment: Assignment) -> bool:
    """Whether sources have been added or deleted since its reports were made."""
    readable = select(Submission.id).where(Submission.document_id.is_not(None))
    has_reports = session.scalar(readable.filter_by(assignment_id=assignment.id).limit(1))
    return bool(has_reports) and assignment.sources != state_of_sources(session, assignment)


def teams_of(
    submissions: Sequence[Submission], digests: Mapping[int | None, str]
) -> dict[int, str]:
    """By student. A hyphen in a name is no group: Moodle names one in every folder of a group
    assignment, and gives each member the very same files. A revision may come for one of them."""
    from_moodle = [one for one in submissions if "_assignsubmission_" in one.path]
    all_name_one = all(one.team is not None for one in from_moodle)
    files: dict[int, set[object]] = defaultdict(set)
    members: dict[str, set[int]] = defaultdict(set)
    for one in (one for one in from_moodle if one.team):
        files[one.code].add((one.file, digests.get(one.document_id)))
        parts = (one.team or "").split("-")
        for count in range(1, len(parts)):
            members["-".join(parts[:count])].add(one.code)
    # Either name may hold a hyphen, so a student's group is the longest start that another shares.
    shared = sorted((team for team in members if len(members[team]) > 1), key=len)
    are_one = {
        team: _are_nested([files[code] for code in members[team]])
        and (all_name_one or bool(_SAYS_GROUP.search(team)))
        for team in shared
    }
    teams = {code: team for team in shared for code in members[team]}
    return {code: team for code, team in teams.items() if are_one[team]}


def _are_nested(sets: list[set[object]]) -> bool:
    return all(fewer <= more for fewer, more in pairwise(sorted(sets, key=len)))


def scopes_by_student(
    session: Session,
    assignment: Assignment,
    submissions: Sequence[Submission],
    digests: Mapping[int | None, str],
) -> dict[int, list[ExtraScope]]:
    teams = teams_of(submissions, digests)
    own: dict[int, list[int]] = defaultdict(list)
    shared: dict[str | None, list[int]] = defaultdict(list)
    for one in submissions:
        if one.document_id:
            own[one.code].append(one.document_id)
            if one.code in teams:
                shared[teams[one.code]].append(one.document_id)
    elsewhere = _own_work_elsewhere(session, assignment, submissions)
    return {
        code: [
            ExtraScope(document_ids=assignment.template_ids, excluded=TEMPLATE),
            ExtraScope(document_ids=documents + sorted(elsewhere[code]), excluded=OWN_WORK),
            ExtraScope(document_ids=shared[teams.get(code)], excluded=GROUP_WORK),
            ExtraScope(collection_ids=[assignment.collection_id]),
        ]
        for code, documents in own.items()
    }


def _own_work_elsewhere(
    session: Session, assignment: Assignment, submissions: Sequence[Submission]
) -> dict[int, set[int]]:
    """By student, the documents in the owner's other assignments that are hers for certain."""
    owner_id = assignment.collection.owner_id
    searched = [c.id for c in searched_collections(session, assignment) if c.owner_id == owner_id]
    fields = (Submission.id, Submission.identity, Submission.assignment_id, Submission.code)
    others = select(*fields, Submission.document_id).join(Assignment)
    documents = defaultdict(set)
    students: dict[object, set[tuple[int, int]]] = defaultdict(set)
    for id_, identity, other, code, document_id in session.execute(
        others.where(Assignment.collection_id.in_(searched), Submission.document_id.is_not(None))
    ):
        documents[other, code].add(document_id or 0)
        for sign in filter(None, (id_, identity)):
            students[sign].add((other, code))
    agreed = select(Answer.first_id, Answer.second_id).join(
        Submission, Answer.first_id == Submission.id
    )
    said = defaultdict(list)
    for first, second in session.execute(
        agreed.where(Submission.assignment_id == assignment.id, Answer.is_same)
    ):
        said[first].append(second)
    found: dict[int, set[int]] = defaultdict(set)
    for one in submissions:
        for sign in (one.identity, *said[one.id]):
            found[one.code].update(*(documents[student] for student in students[sign]))
    return found
