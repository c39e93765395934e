"""Exclusions, verdicts, evidence, exports and share links for programs."""

from collections.abc import Sequence
from dataclasses import asdict
from io import BytesIO
from typing import Any

from apiflask import Schema, fields, validators
from flask import Response, jsonify, send_file, url_for

from milaan_engine.errors import MilaanError, Worded
from milaan_store.checks.models import Check
from milaan_store.originals.joining import check_as_one
from milaan_store.originals.models import Original
from milaan_store.originals.operations import originals_of
from milaan_store.reports import exports, reviews, sharing
from milaan_store.reports.as_json import all_searched, report_as_json
from milaan_store.reports.building import build_report
from milaan_store.reports.choices import MAX_MIN_WORDS, UGC_CHOICES, match_key
from milaan_store.reports.evidence import evidence_for
from milaan_store.reports.models import Export, Verdict
from milaan_web.addresses import link_to
from milaan_web.api.conventions import A_FILE, PageQuery, api_blueprint, page_of
from milaan_web.checks.api import CheckSummarySchema
from milaan_web.context import db, me
from milaan_web.paging import Page, page_of_list, paginate
from milaan_web.reports import exporting, originals
from milaan_web.reports.views import own_check, read_content, viewed_report

blueprint = api_blueprint("reports")


class ReportSchema(Schema):
    """Describes the main keys of `report_as_json`, which is sent as it is."""

    document = fields.String()
    text = fields.String()
    similarity = fields.Float()
    documents_searched = fields.Integer()
    matches = fields.List(fields.Dict())
    sources = fields.List(fields.Dict())
    passages = fields.List(fields.Dict())
    lone_sentences = fields.List(fields.Dict())
    groups = fields.Dict()
    chapters = fields.List(fields.Dict())
    longest_runs = fields.List(fields.Dict())
    exclusions = fields.Dict()
    exclusion_record = fields.List(fields.Dict())
    ugc = fields.Dict(allow_none=True)

    class Meta:
        unknown = "include"


class SearchedSchema(Schema):
    collection = fields.String()
    documents = fields.Integer()


class ExcerptSchema(Schema):
    before = fields.String()
    text = fields.String()
    after = fields.String()


class PassageSchema(Schema):
    start = fields.Integer()
    end = fields.Integer()
    words = fields.Integer()
    match = fields.Integer(metadata={"description": "Its position in the report's `matches`."})
    page = fields.Integer(allow_none=True)
    document = fields.Nested(ExcerptSchema)
    source = fields.Nested(ExcerptSchema, allow_none=True)


class ExclusionsSchema(Schema):
    preset = fields.String(validate=validators.OneOf(["ugc"]))
    quotations = fields.Boolean()
    references = fields.Boolean()
    acknowledgements = fields.Boolean()
    cited_quotations = fields.Boolean()
    front_matter = fields.Boolean(metadata={"description": "The contents and the preface."})
    equations = fields.Boolean()
    own_work = fields.String(metadata={"description": "An author, whose sources are left out."})
    reason = fields.String(metadata={"description": "Recorded for all that this call leaves out."})
    reasons = fields.Dict(
        fields.String(),
        fields.String(),
        metadata={"description": "For earlier exclusions, by their `key` in `exclusion_record`."},
    )
    min_words = fields.Integer(validate=validators.Range(0, MAX_MIN_WORDS))
    sources = fields.List(fields.Integer(), metadata={"description": "Each a `source_id`."})
    matches = fields.List(fields.String(), metadata={"description": "Each a match's `key`."})
    lone_sentences = fields.Boolean(metadata={"description": "True counts them."})


class VerdictSchema(Schema):
    verdict = fields.String(
        required=True, allow_none=True, validate=validators.OneOf([*map(str, Verdict)])
    )
    note = fields.String(load_default="", validate=validators.Length(max=reviews.MAX_NOTE_LENGTH))


class ShareLinkSchema(Schema):
    id = fields.Integer(dump_only=True)
    days = fields.Integer(
        load_only=True,
        load_default=sharing.DEFAULT_DAYS,
        validate=validators.Range(1, sharing.MAX_DAYS),
    )
    url = fields.String(dump_only=True, metadata={"description": "Given only when it is made."})
    expires_at = fields.DateTime(dump_only=True)


class ExportQuery(Schema):
    pages = fields.Boolean(
        load_default=False, metadata={"description": "The original pages, with the highlights."}
    )


class JoiningSchema(Schema):
    check_ids = fields.List(fields.Integer(), required=True, metadata={"description": "In order."})
    name = fields.String(required=True)


class OriginalSchema(Schema):
    name = fields.String()
    digest = fields.String(metadata={"description": "SHA-256."})
    size = fields.Integer(metadata={"description": "0 where only the digest is kept."})
    pages = fields.Integer()


class ExportSchema(Schema):
    id = fields.Integer()
    status = fields.String()
    error = fields.String(allow_none=True)
    url = fields.Function(
        lambda export: url_for("reports_api.get_export", export_id=export.id),
        metadata={"type": "string"},
    )
    file = fields.Function(
        lambda export: url_for("reports_api.download_pdf", export_id=export.id),
        metadata={"type": "string"},
    )


def _attachment(data: bytes, document: str, suffix: str) -> Response:
    name = exporting.file_name(document, suffix)
    response = send_file(
        BytesIO(data), exporting.MEDIA_TYPES[suffix], as_attachment=True, download_name=name
    )
    response.headers["Cache-Control"] = "no-store"
    return response


@blueprint.patch("/checks/<int:check_id>/exclusions")
@blueprint.input(ExclusionsSchema)
@blueprint.output(ReportSchema)
def change_exclusions(check_id: int, json_data: dict[str, Any]) -> Response:
    """Change the given exclusions, and get the report under them. Nothing is searched again."""
    check = own_check(check_id)
    preset = UGC_CHOICES if json_data.pop("preset", None) else {}
    known: dict[str, set[Any]] = {
        "sources": {m.source for m in check.matches},
        "matches": set(map(match_key, check.matches)),
    }
    for name, values in known.items():
        if not values.issuperset(json_data.get(name, ())):
            raise MilaanError(
                Worded("{name}: one of these is not in the report", name=name), "not-found"
            )
    author, reasons = json_data.pop("own_work", None), json_data.pop("reasons", {})
    reviews.choose(db(), check, **(preset | json_data))
    if author is not None:
        reviews.exclude_own_work(db(), check, author, json_data.get("reason", ""))
    for key, reason in reasons.items():
        reviews.give_reason(db(), check, key, reason)
    report = report_as_json(build_report(db(), me(), check))
    db().commit()
    return jsonify(report)


@blueprint.put("/checks/<int:check_id>/verdict")
@blueprint.input(VerdictSchema)
@blueprint.output(VerdictSchema)
def give_verdict(check_id: int, json_data: dict[str, Any]) -> dict[str, Any]:
    """Store the reviewer's verdict and note. A null verdict withdraws it."""
    reviews.give_verdict(db(), own_check(check_id), **json_data)
    db().commit()
    return json_data


@blueprint.get("/checks/<int:check_id>/passages/<int:number>")
@blueprint.output(PassageSchema)
def get_passage(check_id: int, number: int) -> dict[str, Any]:
    """A passage and its source's words, in context. From 1; lone sentences follow the passages."""
    report = viewed_report(check_id)
    (evidence,) = evidence_for(db(), report, [number])
    ours, theirs = evidence.whole()
    return {**asdict(evidence.passage), "page": evidence.page, "document": ours, "source": theirs}


@blueprint.get("/checks/<int:check_id>/searched")
@blueprint.input(PageQuery, location="query")
@blueprint.output(page_of(SearchedSchema))
def list_searched(check_id: int, query_data: dict[str, int]) -> Page:
    """Every collection that was searched. The report names only the largest."""
    return page_of_list(all_searched(viewed_report(check_id)), **query_data)


@blueprint.get("/checks/<int:check_id>/report.json")
@blueprint.output(ReportSchema)
def download_json(check_id: int) -> Response:
    """The report as a JSON file."""
    report = viewed_report(check_id)
    return _attachment(exporting.as_json(report), report.check.name, "json")


@blueprint.get("/checks/<int:check_id>/report.html")
@blueprint.output(A_FILE, content_type="text/html")
def download_html(check_id: int) -> Response:
    """The report as one self-contained HTML file, in the language of Accept-Language."""
    report = viewed_report(check_id)
    return _attachment(exporting.as_html(db(), report), report.check.name, "html")


@blueprint.post("/checks/<int:check_id>/exports")
@blueprint.input(ExportQuery, location="query")
@blueprint.output(ExportSchema, status_code=202)
def request_pdf(check_id: int, query_data: dict[str, bool]) -> Export:
    """Have a worker set the report as a PDF. Poll `url`, then fetch `file` within 15 minutes."""
    report = viewed_report(check_id)
    word = exporting.pages_printout if query_data["pages"] else exporting.printout
    export = exports.request_export(db(), me(), report, word(db(), report))
    db().commit()
    return export


@blueprint.post("/checks/joined")
@blueprint.input(JoiningSchema)
@blueprint.output(CheckSummarySchema, 202)
def join(json_data: dict[str, Any]) -> Check:
    """Check the files of several checks as one thesis. Their own checks stay."""
    check = check_as_one(db(), me(), **json_data)
    db().commit()
    return check


@blueprint.get("/checks/<int:check_id>/files")
@blueprint.output(OriginalSchema(many=True))
def list_originals(check_id: int) -> Sequence[Original]:
    """The files that were handed in."""
    return originals_of(db(), read_content(check_id))


@blueprint.get("/checks/<int:check_id>/files/<int:number>")
@blueprint.output(A_FILE, content_type="application/octet-stream")
def download_original(check_id: int, number: int) -> Response:
    """One of those files, counted from 1."""
    return originals.file(db(), read_content(check_id), number)


@blueprint.get("/exports/<int:export_id>")
@blueprint.output(ExportSchema)
def get_export(export_id: int) -> Export:
    """How far a PDF has got."""
    return exports.get_export(db(), me(), export_id)


@blueprint.get("/exports/<int:export_id>/file")
@blueprint.output(A_FILE, content_type="application/pdf")
def download_pdf(export_id: int) -> Response:
    """A finished PDF."""
    export = exports.get_export(db(), me(), export_id)
    if export.pdf is None:
        raise MilaanError(export.error or "The PDF is not ready yet.", "conflict")
    return _attachment(export.pdf, export.check.name, "pdf")


@blueprint.post("/checks/<int:check_id>/shares")
@blueprint.input(ShareLinkSchema)
@blueprint.output(ShareLinkSchema, status_code=201)
def create_link(check_id: int, json_data: dict[str, int]) -> dict[str, Any]:
    """Make a link that shows the report, as it stands now, to anyone who has it."""
    report = build_report(db(), me(), own_check(check_id))
    link, secret = sharing.create_link(db(), report, json_data["days"])
    db().commit()
    url = link_to("reports.shared", token=secret)
    return {"id": link.id, "url": url, "expires_at": link.expires_at}


@blueprint.get("/checks/<int:check_id>/shares")
@blueprint.input(PageQuery, location="query")
@blueprint.output(page_of(ShareLinkSchema))
def list_links(check_id: int, query_data: dict[str, int]) -> Page:
    """The links that still work."""
    return paginate(sharing.live_links(own_check(check_id)), **query_data)


@blueprint.delete("/checks/<int:check_id>/shares/<int:link_id>")
@blueprint.output({}, status_code=204)
def revoke_link(check_id: int, link_id: int) -> None:
    """Revoke a link."""
    sharing.revoke_link(db(), own_check(check_id), link_id)
    db().commit()
