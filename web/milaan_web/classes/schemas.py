"""What the API of assignments takes and gives."""

from typing import Any

from apiflask import Schema, fields, validators

from milaan_store.classes import question_paper
from milaan_store.classes.models import Assignment
from milaan_store.classes.progress import progress_of
from milaan_store.classes.results import FILTERS, ORDERS
from milaan_store.classes.searches import is_out_of_date
from milaan_web.api.conventions import JobSchema, PageQuery, list_of
from milaan_web.context import db


class HandInSchema(JobSchema):
    is_template = fields.Boolean()
    added = fields.Integer()
    unchanged = fields.Integer()
    unreadable = fields.Integer()


class ProgressSchema(Schema):
    is_settled = fields.Boolean(
        metadata={"description": "Every report is up to date, but for the provisional ones."}
    )
    provisional = fields.Integer(
        metadata={"description": "Reports that are older than a classmate's hand-in or expiry."}
    )
    waits_until = fields.DateTime(
        allow_none=True, metadata={"description": "When those are made again."}
    )
    files = fields.Integer()
    checked = fields.Integer()
    failed = fields.Integer()
    hand_ins = list_of(HandInSchema, "HandInProgress")


class AssignmentSchema(Schema):
    id = fields.Integer(dump_only=True)
    name = fields.String(required=True)
    names_hidden = fields.Boolean()
    collection_id = fields.Integer(dump_only=True, metadata={"description": "Share it by this."})
    collection_ids = fields.List(
        fields.Integer(),
        allow_none=True,
        validate=validators.Length(max=1000),
        metadata={"description": "Searched besides the classmates. Null is all that you may read."},
    )
    pool_course = fields.String(
        attribute="collection.pool_course",
        allow_none=True,
        metadata={"description": "Puts it in a college's pool, as this course. Null withdraws it."},
    )
    web = fields.Boolean(metadata={"description": "Whether each file also searches the web."})
    is_out_of_date = fields.Function(
        lambda assignment: is_out_of_date(db(), assignment),
        dump_only=True,
        metadata={"type": "boolean", "description": "Sources have changed since it was checked."},
    )
    template = fields.Function(
        lambda assignment: question_paper.template_names(db(), assignment),
        dump_only=True,
        metadata={"type": "array", "items": {"type": "string"}},
    )
    progress = fields.Method("get_progress", dump_only=True, metadata={"type": "object"})

    def get_progress(self, assignment: Assignment) -> Any:
        return ProgressSchema().dump(progress_of(db(), assignment))


class FilesSchema(Schema):
    file = fields.List(fields.File(), required=True)


class UploadSchema(FilesSchema):
    student = fields.String(metadata={"description": "If all of it is one new student's."})
    same_as = fields.Integer(metadata={"description": "Or the student of this submission."})


class FileSchema(Schema):
    file = fields.File(required=True)


class ReceiptSchema(Schema):
    id, added, unchanged, unreadable = (fields.Integer() for _ in range(4))
    status, received = fields.String(), fields.String()
    error = fields.Dict(allow_none=True)
    lines = fields.List(fields.Dict(), metadata={"description": "One for each file and row."})
    tables = fields.List(fields.Dict(), metadata={"description": "With the columns taken."})
    questions = fields.List(fields.Dict())


class ColumnsSchema(Schema):
    """By heading. What is left out stays as it is."""

    name = fields.List(fields.String())
    number = fields.String(allow_none=True)
    answers = fields.List(fields.String())


class AnswerSchema(Schema):
    first = fields.Integer(required=True)
    second = fields.Integer(required=True)
    same = fields.Boolean(required=True)


class JoinSchema(Schema):
    same_as = fields.Integer(required=True, metadata={"description": "A submission's id."})


class ChangeSchema(Schema):
    id = fields.Integer()
    kind = fields.String(metadata={"enum": ["rename", "join", "split", "same", "different"]})
    made = fields.String()
    files = fields.List(fields.Dict(), metadata={"description": "Each with whose it `was`."})
    pairs = fields.List(fields.List(fields.Dict()))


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
