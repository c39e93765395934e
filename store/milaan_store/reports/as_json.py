"""A report as the API and the JSON export give it."""

from dataclasses import asdict
from typing import Any

from milaan_store.checks.reports import report_json
from milaan_store.reports.building import Report
from milaan_store.reports.choices import match_key
from milaan_store.reports.exclusions import exclusions_of

MAX_COLLECTIONS = 20


def report_as_json(report: Report) -> dict[str, Any]:
    """The JSON of `milaan check`, under the reviewer's exclusions and with the review."""
    result, review = report.result, report.review
    grouping, level = report.grouping, report.ugc_level
    document = report_json(report.check, report.sources, report.matches)
    for entry, match, reason in zip(
        document["matches"], report.matches, result.excluded, strict=True
    ):
        entry.update(key=match_key(match), source_id=match.source, excluded=reason)
    return document | {
        "similarity": result.similarity,
        "shares": result.shares,
        "counted_words": result.counted_words,
        "sources": [
            {
                "id": share.source,
                "name": source.name if (source := report.sources.get(share.source)) else None,
                "title": source and source.details.get("title"),
                "author": source and source.author,
                "published": source and source.details.get("published"),
                **_pool_json(report, share.source),
                "words": share.words,
                "share": share.share,
                "overlap": share.overlap,
            }
            for share in result.sources
        ],
        "groups": grouping.shares,
        "passages": [
            asdict(passage) | {"group": group, "stretches": [one._asdict() for one in stretches]}
            for passage, group, stretches in zip(
                result.passages, grouping.groups, grouping.stretches, strict=True
            )
        ],
        "chapters": [asdict(chapter) for chapter in report.chapters],
        "longest_runs": [asdict(run) for run in report.longest_runs],
        "lone_sentences": [asdict(passage) for passage in result.lone_sentences],
        "searched": _searched(report),
        "web": report.web and report.web.to_json(),
        "exclusions": asdict(report.choices),
        "exclusion_record": [
            asdict(one)
            | {"at": one.at and one.at.isoformat(), "reason": one.reason or one.standing_reason}
            | {"source_name": _name(report, one.source)}
            for one in exclusions_of(report)
        ],
        "left_out": result.left_out,
        "refused_exclusions": result.refused,
        "ugc": None if level is None else {"similarity": report.ugc.similarity, "level": level},
        "verdict": review.verdict if review else None,
        "note": review.note if review else "",
    }


def all_searched(report: Report) -> list[dict[str, Any]]:
    return [{"collection": name, "documents": count} for name, count in report.searched]


def _searched(report: Report) -> list[dict[str, Any]]:
    """Of very many collections the largest, and one entry for the rest."""
    found = all_searched(report)
    if len(found) <= MAX_COLLECTIONS:
        return found
    found.sort(key=lambda one: -one["documents"])
    rest = [one["documents"] for one in found[MAX_COLLECTIONS - 1 :]]
    others = {"collection": f"{len(rest)} others", "documents": sum(rest), "others": len(rest)}
    return [*found[: MAX_COLLECTIONS - 1], others]


def _name(report: Report, key: int | None) -> str | None:
    return report.sources[key].name if key in report.sources else None


def _pool_json(report: Report, key: int) -> dict[str, Any]:
    one = report.pooled.get(key)
    return {"pool": {"course": one.course, "date": one.date.isoformat()}} if one else {}
