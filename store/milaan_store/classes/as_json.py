"""An assignment's results as the API and the CLI give them."""

from typing import Any

from milaan_store.classes.groups import Group
from milaan_store.classes.results import Results, Row


def row_json(row: Row) -> dict[str, Any]:
    """A file that was not checked has an error, and no figures."""
    check, summary = row.check, row.summary
    figures = {
        "similarity": check.similarity,
        "shares": {kind: getattr(check, kind) for kind in ("copied", "reworded", "translated")},
        "from_sources": summary.from_sources,
        "from_classmates": summary.from_classmates,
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
        "file": row.file or None,
        "draft": row.draft,
        "metadata": row.details,
        "received": row.received.isoformat(timespec="seconds"),
        "status": check.status,
        "error": {"code": check.error_code, "message": check.error} if row.is_failed else None,
        **(figures if row.is_done else dict.fromkeys(figures)),
        "main_source": row.main_source and row.main_source.name,
        "closest_classmate": closest
        and {"id": closest.id, "student": closest.student, "share": row.closest_share},
        "groups": row.groups,
        "cautions": summary.cautions,
        "verdict": row.verdict,
        "note": row.note,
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
