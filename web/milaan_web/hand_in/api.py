"""An assignment's hand-in link."""

from typing import Any

from apiflask import Schema, fields

from milaan_store.errors import not_found
from milaan_store.hand_in import links
from milaan_store.hand_in.models import ClassLink
from milaan_web.api.conventions import api_blueprint
from milaan_web.classes.views import owned
from milaan_web.context import db
from milaan_web.hand_in.teacher import class_address

blueprint = api_blueprint("hand_in")


class TermsSchema(Schema):
    closes_at = fields.String(
        allow_none=True, metadata={"description": "ISO 8601. With no zone it is India's time."}
    )
    attempts = fields.Integer()
    shows_reports = fields.Boolean()
    shows_class_list = fields.Boolean()
    renew = fields.Boolean(metadata={"description": "A new address, which ends the earlier one."})


class ClassLinkSchema(Schema):
    url = fields.Function(class_address, metadata={"type": "string"})
    takes_work = fields.Boolean()
    closes_at = fields.DateTime(allow_none=True)
    attempts = fields.Integer()
    shows_reports = fields.Boolean()
    shows_class_list = fields.Boolean()


@blueprint.get("/assignments/<int:assignment_id>/hand-in")
@blueprint.output(ClassLinkSchema)
def show(assignment_id: int) -> ClassLink:
    """The link at which students hand in."""
    if link := links.link_of(db(), owned(assignment_id)):
        return link
    raise not_found("such link")


@blueprint.put("/assignments/<int:assignment_id>/hand-in")
@blueprint.input(TermsSchema)
@blueprint.output(ClassLinkSchema)
def open_link(assignment_id: int, json_data: dict[str, Any]) -> ClassLink:
    """Open the link. Terms that are not given stay as they were."""
    assignment = owned(assignment_id)
    if "closes_at" in json_data:
        json_data["closes_at"] = links.closing_time(json_data["closes_at"])
    link = links.open_link(db(), assignment, **json_data)
    db().commit()
    return link


@blueprint.post("/assignments/<int:assignment_id>/hand-in/close")
@blueprint.output({}, status_code=204)
def close_link(assignment_id: int) -> None:
    """Take no more work. Students keep their receipts."""
    links.close_link(db(), owned(assignment_id))
    db().commit()
