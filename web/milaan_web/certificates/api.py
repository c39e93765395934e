"""Certificates for programs."""

from io import BytesIO

from apiflask import Schema, fields, validators
from flask import Response, send_file, url_for

from milaan_engine.errors import MilaanError
from milaan_store.certificates import operations
from milaan_store.certificates.models import Certificate
from milaan_web.api.conventions import A_FILE, JobSchema, PageQuery, api_blueprint, page_of
from milaan_web.api.submissions import json_or_file, load_body
from milaan_web.certificates.views import issue_for
from milaan_web.context import db, me
from milaan_web.language import LANGUAGES
from milaan_web.paging import Page, paginate
from milaan_web.reports.views import own_check

blueprint = api_blueprint("certificates")


class ParticularsSchema(Schema):
    institution = fields.String(required=True)
    department = fields.String(required=True)
    scholar = fields.String(required=True)
    title = fields.String(required=True)
    supervisor = fields.String(required=True)
    language = fields.String(validate=validators.OneOf(LANGUAGES))
    no_logo = fields.Boolean(metadata={"description": "Not even that of your last certificate."})


class ParticularsWithLogoSchema(ParticularsSchema):
    logo = fields.File()


class CertificateSchema(JobSchema):
    check_id = fields.Integer(allow_none=True)
    code = fields.Function(lambda one: operations.written(one.code), metadata={"type": "string"})
    facts = fields.Dict(allow_none=True)
    withdrawn_at = fields.DateTime(allow_none=True)
    url = fields.Function(
        lambda one: url_for(".show", certificate_id=one.id), metadata={"type": "string"}
    )
    file = fields.Function(
        lambda one: url_for(".download", certificate_id=one.id), metadata={"type": "string"}
    )


@blueprint.post("/checks/<int:check_id>/certificates")
@blueprint.output(CertificateSchema, 202)
@blueprint.doc(extensions=json_or_file(ParticularsSchema, ParticularsWithLogoSchema))
def issue(check_id: int) -> Certificate:
    """Issue a certificate of the report as it stands. Poll `url`, then fetch `file`."""
    own_check(check_id)
    body = load_body(ParticularsSchema, ParticularsWithLogoSchema)
    return issue_for(check_id, body, body.get("logo"))


@blueprint.get("/certificates")
@blueprint.input(PageQuery, location="query")
@blueprint.output(page_of(CertificateSchema))
def index(query_data: dict[str, int]) -> Page:
    """The certificates that you have issued, newest first."""
    return paginate(operations.issued_by(me()), **query_data)


@blueprint.get("/certificates/<int:certificate_id>")
@blueprint.output(CertificateSchema)
def show(certificate_id: int) -> Certificate:
    """A certificate's facts, and how far its PDF has got."""
    return operations.get_certificate(db(), me(), certificate_id)


@blueprint.get("/certificates/<int:certificate_id>/file")
@blueprint.output(A_FILE, content_type="application/pdf")
def download(certificate_id: int) -> Response:
    """Its PDF, which is the same each time."""
    certificate = operations.get_certificate(db(), me(), certificate_id)
    if certificate.withdrawn_at:
        raise MilaanError("This certificate was withdrawn.", "conflict")
    if certificate.pdf is None:
        raise MilaanError(certificate.error or "The PDF is not ready yet.", "conflict")
    name = f"certificate-{operations.written(certificate.code)}.pdf"
    return send_file(BytesIO(certificate.pdf), as_attachment=True, download_name=name)


@blueprint.delete("/certificates/<int:certificate_id>")
@blueprint.output({}, 204)
def withdraw(certificate_id: int) -> None:
    """Withdraw it. Its facts and PDF are erased, and its code says that it was withdrawn."""
    operations.withdraw(db(), operations.get_certificate(db(), me(), certificate_id))
    db().commit()
