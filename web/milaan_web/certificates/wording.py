"""What a certificate says."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from milaan_store.certificates.models import Certificate
from milaan_store.certificates.operations import written
from milaan_store.reports.building import Report
from milaan_store.reports.exclusions import exclusions_of
from milaan_web.reports import findings, web_lines, wording
from milaan_web.translations import format_date, format_decimal, gettext, lazy_gettext, speaking

LABELS = {
    "institution": lazy_gettext("Institution"),
    "department": lazy_gettext("Department"),
    "scholar": lazy_gettext("Scholar"),
    "title": lazy_gettext("Title of the thesis"),
    "supervisor": lazy_gettext("Supervisor"),
}


def digest_name(facts: dict[str, Any]) -> str:
    if facts["is_digest_of_text"]:
        return gettext("SHA-256 of the text")
    return gettext("SHA-256 of the file")


def figures(facts: dict[str, Any]) -> list[tuple[str, str]]:
    """Those that the page which confirms it shows too."""
    level = gettext("level %(level)s", level=facts["ugc"]["level"])
    return [
        (
            gettext("Under the UGC's rules"),
            f"{wording.ugc_share(facts['ugc']['similarity'])} · {level}",
        ),
        (gettext("With nothing excluded"), wording.percent(facts["similarity_before_exclusions"])),
        (gettext("Length"), wording.words(facts["words"])),
        (
            gettext("Checked on"),
            format_date(datetime.fromisoformat(facts["checked_at"]), "d MMMM y"),
        ),
    ]


def printout(
    report: Report, language: str, address: str, certificate: Certificate
) -> dict[str, Any]:
    """`address` is that of the page where a code is entered. No word of the thesis goes in."""
    facts, code = certificate.facts or {}, written(certificate.code)
    with speaking(language):
        issued = format_date(certificate.created_at, "d MMMM y")
        return {
            "language": language,
            "institution": facts["institution"],
            "title": gettext("Certificate of similarity check"),
            "work": [
                (str(LABELS[name]), facts[name])
                for name in ("scholar", "title", "supervisor", "department")
            ],
            "digest_name": digest_name(facts),
            "digests": facts["digests"],
            "figures": [*figures(facts), *_details(report)],
            "cautions": [(one.title, one.detail) for one in findings.alarms(report)]
            + [
                (one.title, gettext("See the report."))
                for one in findings.own_drafts(report) + wording.cautions(report)
            ],
            "excluded_name": gettext("Excluded by the reviewer"),
            "excluded": _excluded(report) or [[gettext("No source and no passage.")]],
            "overleaf": gettext("Listed overleaf."),
            "statement": f"{gettext('UGC regulations, 2018:')} {wording.ugc_basis(report)} "
            + _reach(report),
            "signatures": [
                str(LABELS["scholar"]),
                str(LABELS["supervisor"]),
                gettext("Head of department"),
                gettext("Integrity officer"),
            ],
            "code": code,
            "address": f"{address}/{code}",
            "confirm": gettext(
                "Issued with Milaan by %(name)s on %(date)s. "
                "To confirm it, scan the square or enter the code at %(address)s",
                name=facts["issued_by"],
                date=issued,
                address=address,
            ),
        }


def _reach(report: Report) -> str:
    if report.web:
        return gettext(
            "A web search reads only the pages that its queries find. "
            "A match is evidence, not a verdict."
        )
    return gettext(
        "Only the documents named above were searched, not the internet. "
        "A match is evidence, not a verdict."
    )


def _details(report: Report) -> list[tuple[str, str]]:
    groups = wording.parts_of(report.result.similarity, report.grouping.shares)
    shares = "; ".join(f"{wording.GROUPS[group]} {share}" for group, share in groups.items())
    rows = [
        (gettext("In the report"), f"{wording.percent(report.result.similarity)}: {shares}"),
        (gettext("Searched"), wording.searched(report)),
    ]
    if report.web:
        rows.append((gettext("Web search"), web_lines.summary(report.web)))
    chapters = zip(report.layout.chapters, report.chapters, strict=True)
    own = [one.ugc_similarity for chapter, one in chapters if chapter.is_main]
    if own:
        listed = (
            f"{format_decimal(n)}: {'–' if share is None else wording.ugc_share(share)}"
            for n, share in enumerate(own, 1)
        )
        rows.append((gettext("Chapters"), "; ".join(listed)))
    return rows


def _excluded(report: Report) -> list[list[str]]:
    """A passage is named by its source and its length."""
    found = (one for one in exclusions_of(report) if one.source is not None)
    lines = []
    for one in found:
        line = findings.exclusion_line(report, replace(one, start=None))
        lines.append([gettext("A passage")] * (one.what == "match") + list(filter(None, line)))
    return lines
