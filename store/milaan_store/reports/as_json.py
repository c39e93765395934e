"""A report as the API and the JSON export give it."""

from dataclasses import asdict
from typing import Any

from milaan_store.checks.reports import report_json
from milaan_store.reports.building import Report
from milaan_store.reports.choices import match_key


def report_as_json(report: Report) -> dict[str, Any]:
    """The JSON of `milaan check`, under the reviewer's exclusions and with the review."""
    result, review = report.result, report.review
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
                "words": share.words,
                "share": share.share,
                "overlap": share.overlap,
            }
            for share in result.sources
        ],
        "passages": [asdict(passage) for passage in result.passages],
        "lone_sentences": [asdict(passage) for passage in result.lone_sentences],
        "searched": [{"collection": name, "documents": count} for name, count in report.searched],
        "exclusions": asdict(report.choices),
        "left_out": result.left_out,
        "refused_exclusions": result.refused,
        "ugc": {"similarity": report.ugc.similarity, "level": report.ugc_level},
        "verdict": review.verdict if review else None,
        "note": review.note if review else "",
    }
