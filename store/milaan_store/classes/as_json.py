"""An assignment's results as the API and the CLI give them."""

from dataclasses import asdict
from typing import Any

from milaan_store.classes.groups import Group
from milaan_store.classes.models import Change
from milaan_store.classes.questions import Question
from milaan_store.classes.receipts import Line, Receipt
from milaan_store.classes.results import Results, Row


def row_json(row: Row) -> dict[str, Any]:
    """A file that was not checked has an error, and no figures."""
    check, summary = row.check, row.summary
    figures = {
        "similarity": check.similarity,
        "shares": {kind: getattr(check, kind) for kind in ("copied", "reworded", "translated")},
        "from_sources": summary.from_sources,
        "from_classmates": summary.from_classmates,
        "own_work": summary.own_work,
        "perhaps_own": row.perhaps_own,
        "class_text": summary.class_text,
        "words": check.word_count,
        "documents_searched": check.documents_searched,
    }
    closest = row.closest
    return {
        "id": row.id,
        "check_id": check.id,
        "student": row.student,
        "student_code": row.code,
        "number": row.number or None,
        "listed_as": row.listed_as or None,
        "basis": row.basis,
        "team": row.team or None,
        "file": row.file or None,
        "draft": row.draft,
        "attempt": row.attempt,
        "metadata": row.details,
        "received": row.received.isoformat(timespec="seconds"),
        "status": check.status,
        "error": {"code": check.error_code, "message": check.error} if row.is_failed else None,
        **(figures if row.is_done else dict.fromkeys(figures)),
        "main_source": row.main_source and row.main_source.name,
        "own_source": row.own_source
        and {"name": row.own_source.name, "assignment": row.own_source.collection},
        "closest_classmate": closest
        and {"id": closest.id, "student": closest.student, "share": row.closest_share},
        "groups": row.groups,
        "cautions": summary.cautions,
        "verdict": row.verdict,
        "verdict_similarity": row.verdict_at,
        "note": row.note,
        "questions": [
            {"first": one.first, "second": one.second, "sign": one.sign} for one in row.questions
        ],
    }


def group_json(results: Results, group: Group) -> dict[str, Any]:
    source = results.sources.get(group.source or 0)
    return {
        "number": group.number,
        "kind": "same-source" if group.source else "shared-text",
        "source": source and source.name,
        "students": sorted(results.by_id[one].student for one in group.members.values()),
        "pairs": [
            {"first": pair.first, "second": pair.second, "words": pair.words, "share": pair.share}
            for pair in group.pairs
        ],
    }


def _who(results: Results, submission_id: int) -> dict[str, Any]:
    row = results.by_id.get(submission_id)
    if row is None:
        return {"id": submission_id, "student": None, "number": None, "file": None}
    named = {"student": row.student, "number": row.number or None, "file": row.file or None}
    return {"id": row.id, **named}


def question_json(results: Results, question: Question) -> dict[str, Any]:
    second = _who(results, question.second)
    if question.other:
        second |= {"student": question.other[0] or None, "assignment": question.other[1]}
    first = _who(results, question.first)
    return {"first": first, "second": second, "sign": question.sign, "share": question.share}


def questions_on(results: Results, receipt: Receipt) -> list[Question]:
    own = {line.submission_id for line in receipt.lines}
    return [one for one in results.questions if one.first in own or one.second in own]


def receipt_json(results: Results, receipt: Receipt) -> dict[str, Any]:
    hand_in = receipt.hand_in
    return {
        "id": hand_in.id,
        "status": hand_in.status,
        "error": hand_in.error and {"code": hand_in.error_code, "message": hand_in.error},
        "received": hand_in.created_at.isoformat(timespec="seconds"),
        **{name: getattr(hand_in, name) for name in ("added", "unchanged", "unreadable")},
        "lines": [_line_json(results, line) for line in receipt.lines],
        "tables": [asdict(table) for table in receipt.tables],
        "questions": [question_json(results, one) for one in questions_on(results, receipt)],
    }


def _line_json(results: Results, line: Line) -> dict[str, Any]:
    row = results.by_id.get(line.submission_id or 0)
    code, message = line.error_code, line.error
    if row and row.is_failed:
        code, message = row.check.error_code, row.check.error
    return {
        "id": line.id,
        "path": line.path or None,
        "outcome": line.outcome,
        "submission_id": line.submission_id,
        "student": row and row.student,
        "number": (row and row.number) or None,
        "basis": row and row.basis,
        "error": code and {"code": code, "message": message},
    }


def change_json(results: Results, change: Change) -> dict[str, Any]:
    """Each moved file as it is now, with whose it `was`."""
    hidden = results.assignment.names_hidden
    return {
        "id": change.id,
        "kind": change.kind,
        "made": change.created_at.isoformat(timespec="seconds"),
        "files": [
            _who(results, move.submission_id) | {"was": f"#{move.code}" if hidden else move.student}
            for move in change.moves
        ],
        "pairs": [
            [_who(results, one.first_id), _who(results, one.second_id)] for one in change.answers
        ],
    }
