"""Who is who in an assignment: receipts, questions, corrections and the class list."""

from typing import Any

from milaan_store.classes import assignments, corrections, receipts
from milaan_store.classes.as_json import change_json, question_json, receipt_json
from milaan_store.classes.class_list import set_class_list
from milaan_store.classes.loading import load_results
from milaan_store.classes.models import Assignment, Change, HandIn
from milaan_web.api.conventions import PageQuery, api_blueprint, page_of
from milaan_web.classes import schemas
from milaan_web.classes.schemas import ChangeSchema, ObjectPage, ReceiptSchema
from milaan_web.classes.views import owned, viewed
from milaan_web.context import db, me
from milaan_web.paging import Page, page_of_list, paginate

blueprint = api_blueprint("students")

Json = dict[str, Any]
_UPLOAD = "/assignments/<int:assignment_id>/uploads/<int:hand_in_id>"
_SUBMISSION = "/assignments/<int:assignment_id>/submissions/<int:submission_id>"


def _receipt(assignment: Assignment, hand_in: HandIn) -> Json:
    results = load_results(db(), me(), assignment)
    return receipt_json(results, receipts.receipt_of(db(), assignment, hand_in))


def _changed(assignment: Assignment, change: Change) -> Json:
    db().commit()
    return change_json(load_results(db(), me(), assignment), change)


@blueprint.get("/assignments/<int:assignment_id>/uploads")
@blueprint.input(PageQuery, location="query")
@blueprint.output(page_of(schemas.HandInSchema))
def uploads(assignment_id: int, query_data: dict[str, int]) -> Page:
    """List the uploads, newest first"""
    return paginate(receipts.uploads_of(owned(assignment_id)), **query_data)


@blueprint.get(_UPLOAD)
@blueprint.output(ReceiptSchema)
def receipt(assignment_id: int, hand_in_id: int) -> Json:
    """What became of each file and row, as `milaan class receipt --json`"""
    assignment = owned(assignment_id)
    return _receipt(assignment, receipts.get_upload(db(), assignment, hand_in_id))


@blueprint.put(f"{_UPLOAD}/tables/<int:number>")
@blueprint.input(schemas.ColumnsSchema)
@blueprint.output(ReceiptSchema)
def choose_columns(assignment_id: int, hand_in_id: int, number: int, json_data: Json) -> Json:
    """Read a table's rows again with other columns"""
    assignment = owned(assignment_id)
    hand_in = receipts.get_upload(db(), assignment, hand_in_id)
    receipts.choose_columns(
        db(), assignment, hand_in, number, receipts.columns_of(hand_in, number, **json_data)
    )
    db().commit()
    return _receipt(assignment, hand_in)


@blueprint.post(f"{_UPLOAD}/lines/<int:line_id>/add")
@blueprint.output(ReceiptSchema)
def add_passed_over(assignment_id: int, hand_in_id: int, line_id: int) -> Json:
    """Add a file that was passed over, as another student's"""
    assignment = owned(assignment_id)
    hand_in = receipts.get_upload(db(), assignment, hand_in_id)
    receipts.add_passed_over(db(), assignment, hand_in, line_id)
    db().commit()
    return _receipt(assignment, hand_in)


@blueprint.get("/assignments/<int:assignment_id>/questions")
@blueprint.input(PageQuery, location="query")
@blueprint.output(ObjectPage)
def questions(assignment_id: int, query_data: dict[str, int]) -> Page:
    """Pairs that may be one student, as `milaan class questions --json`"""
    results = load_results(db(), me(), viewed(assignment_id))
    page = page_of_list(results.questions, **query_data)
    page.items = [question_json(results, question) for question in page.items]
    return page


@blueprint.post("/assignments/<int:assignment_id>/answers")
@blueprint.input(schemas.AnswerSchema)
@blueprint.output(ChangeSchema)
def answer(assignment_id: int, json_data: Json) -> Json:
    """Say whether two submissions are one student's"""
    assignment, pair = owned(assignment_id), (json_data["first"], json_data["second"])
    return _changed(assignment, corrections.answer(db(), assignment, [pair], json_data["same"]))


@blueprint.patch(_SUBMISSION)
@blueprint.input(schemas.CorrectionSchema)
@blueprint.output({}, 204)
def rename(assignment_id: int, submission_id: int, json_data: Json) -> None:
    """Correct a student's name. With `all_files` false, this file becomes another student's"""
    assignment = owned(assignment_id)
    submission = assignments.get_submission(db(), assignment, submission_id)
    corrections.rename(
        db(), assignment, submission, json_data["student"], only_this=not json_data["all_files"]
    )
    db().commit()


@blueprint.post(f"{_SUBMISSION}/join")
@blueprint.input(schemas.JoinSchema)
@blueprint.output(ChangeSchema)
def join(assignment_id: int, submission_id: int, json_data: Json) -> Json:
    """Give all of this student's files to the student of another submission"""
    assignment, ids = owned(assignment_id), (submission_id, json_data["same_as"])
    submission, other = (assignments.get_submission(db(), assignment, id_) for id_ in ids)
    return _changed(assignment, corrections.join(db(), assignment, submission, other))


@blueprint.post(f"{_SUBMISSION}/split")
@blueprint.output(ChangeSchema)
def split(assignment_id: int, submission_id: int) -> Json:
    """Make this file a student of its own, outside any group"""
    assignment = owned(assignment_id)
    submission = assignments.get_submission(db(), assignment, submission_id)
    return _changed(assignment, corrections.split(db(), assignment, submission))


@blueprint.get("/assignments/<int:assignment_id>/changes")
@blueprint.input(PageQuery, location="query")
@blueprint.output(page_of(ChangeSchema))
def changes(assignment_id: int, query_data: dict[str, int]) -> Page:
    """List the corrections, the latest first"""
    assignment = owned(assignment_id)
    results = load_results(db(), me(), assignment)
    page = paginate(corrections.changes_of(assignment), **query_data)
    page.items = [change_json(results, change) for change in page.items]
    return page


@blueprint.post("/assignments/<int:assignment_id>/changes/<int:change_id>/undo")
@blueprint.output({}, 204)
def undo(assignment_id: int, change_id: int) -> None:
    """Take back one correction"""
    assignment = owned(assignment_id)
    corrections.undo(db(), assignment, corrections.get_change(db(), assignment, change_id))
    db().commit()


@blueprint.put("/assignments/<int:assignment_id>/class-list")
@blueprint.input(schemas.FileSchema, location="files")
@blueprint.output({}, 204)
def set_list(assignment_id: int, files_data: Json) -> None:
    """Set the class list, from CSV or Excel"""
    set_class_list(db(), owned(assignment_id), files_data["file"].stream)
    db().commit()


@blueprint.delete("/assignments/<int:assignment_id>/class-list")
@blueprint.output({}, 204)
def remove_list(assignment_id: int) -> None:
    """Remove the class list"""
    set_class_list(db(), owned(assignment_id), None)
    db().commit()


@blueprint.get("/assignments/<int:assignment_id>/missing")
@blueprint.input(PageQuery, location="query")
@blueprint.output(ObjectPage)
def missing(assignment_id: int, query_data: dict[str, int]) -> Page:
    """Those on the class list who have handed in nothing"""
    page = page_of_list(load_results(db(), me(), viewed(assignment_id)).missing, **query_data)
    page.items = [{"name": e.name, "number": e.number, "email": e.email} for e in page.items]
    return page
