"""What the API of assignments takes and gives."""

from typing import Any

from apiflask import Schema, fields, validators

from milaan_store.classes import intake
from milaan_store.classes.models import Assignment
from milaan_store.classes.progress import progress_of
from milaan_store.classes.results import FILTERS, ORDERS
from milaan_web.api.conventions import JobSchema, PageQuery
from milaan_web.context import db


class HandInSchema(JobSchema):
    is_template = fields.Boolean()
    added = fields.Integer()
    unchanged = fields.Integer()
    unreadable = fields.Integer()


class ProgressSchema(Schema):
    is_settled = fields.Boolean(metadata={"description": "Every report is up to date."})
    files = fields.Integer()
    checked = fields.Integer()
    failed = fields.Integer()
    hand_ins = fields.List(fields.Nested(HandInSchema))


class AssignmentSchema(Schema):
    id = fields.Integer(dump_only=True)
    name = fields.String(required=True)
    names_hidden = fields.Boolean()
    collection_id = fields.Integer(dump_only=True, metadata={"description": "Share it by this."})
    template = fields.Function(
        lambda assignment: intake.template_names(db(), assignment),
        dump_only=True,
        metadata={"type": "array", "items": {"type": "string"}},
    )
    progress = fields.Method("get_progress", dump_only=True, metadata={"type": "object"})

    def get_progress(self, assignment: Assignment) -> Any:
        return ProgressSchema().dump(progress_of(db(), assignment))


class FilesSchema(Schema):
    file = fields.List(fields.File(), required=True)


class UploadSchema(FilesSchema):
    student = fields.String(metadata={"description": "If all of it is one student's."})


class TableQuery(Schema):
    sort = fields.String(validate=validators.OneOf(list(ORDERS)))
    reverse = fields.Boolean()
    show = fields.String(validate=validators.OneOf(list(FILTERS)))
    q = fields.String(validate=validators.Length(max=200))
    least = fields.Integer(metadata={"description": "The lowest similarity, in per cent."})
    group = fields.Integer()


class SubmissionQuery(TableQuery, PageQuery):
    pass


class CorrectionSchema(Schema):
    student = fields.String(required=True)
    all_files = fields.Boolean(load_default=True)


class PairQuery(Schema):
    first = fields.Integer(required=True)
    second = fields.Integer(required=True)


class PairSchema(Schema):
    report = fields.Dict(metadata={"description": "The first's, against the second alone."})
    second_text = fields.String()


class ObjectPage(Schema):
    items = fields.List(fields.Dict())
    page, per_page, pages, total = (fields.Integer() for _ in range(4))
