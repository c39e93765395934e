"""The pages on who is who: receipts, questions, corrections and the class list."""

from flask import flash, request
from flask_babel import gettext
from werkzeug import Response

from milaan_engine.errors import MilaanError
from milaan_store.classes import assignments, corrections, receipts
from milaan_store.classes.as_json import questions_on
from milaan_store.classes.class_list import set_class_list
from milaan_store.classes.columns import Columns
from milaan_store.classes.loading import load_results
from milaan_store.classes.models import Change
from milaan_store.classes.progress import progress_of
from milaan_store.errors import not_found
from milaan_web.classes import wording
from milaan_web.classes.views import blueprint, files_of, owned, page_of_class, saved
from milaan_web.context import db, me
from milaan_web.paging import page_of_list

LINES_A_PAGE = 200
QUESTIONS_A_PAGE = 50
CHANGES_SHOWN = 30


@blueprint.get("/assignments/<int:assignment_id>/uploads", defaults={"hand_in_id": None})
@blueprint.get("/assignments/<int:assignment_id>/uploads/<int:hand_in_id>")
def receipt(assignment_id: int, hand_in_id: int | None) -> str:
    assignment = owned(assignment_id)
    progress = progress_of(db(), assignment)
    uploads = db().scalars(receipts.uploads_of(assignment)).all()
    if hand_in_id is None and not uploads:
        return page_of_class("receipt", assignment, progress)
    chosen = uploads[0] if hand_in_id is None else receipts.get_upload(db(), assignment, hand_in_id)
    results, found = (
        load_results(db(), me(), assignment),
        receipts.receipt_of(db(), assignment, chosen),
    )
    return page_of_class(
        "receipt",
        assignment,
        progress,
        results=results,
        uploads=uploads,
        receipt=found,
        questions=questions_on(results, found),
        page=page_of_list(found.lines, per_page=LINES_A_PAGE),
    )


@blueprint.post("/assignments/<int:assignment_id>/uploads/<int:hand_in_id>/tables/<int:number>")
def choose_columns(assignment_id: int, hand_in_id: int, number: int) -> Response:
    assignment, form = owned(assignment_id), request.form
    names = [heading for heading in form.getlist("name") if heading]
    columns = Columns(names, form.get("number") or None, form.getlist("answers"))
    hand_in = receipts.get_upload(db(), assignment, hand_in_id)
    receipts.choose_columns(db(), assignment, hand_in, number, columns)
    flash(gettext("The rows are read again with these columns."), "success")
    return saved(assignment_id, ".receipt", hand_in_id=hand_in_id)


@blueprint.post("/assignments/<int:assignment_id>/uploads/<int:hand_in_id>/lines/<int:line_id>/add")
def add_passed_over(assignment_id: int, hand_in_id: int, line_id: int) -> Response:
    assignment = owned(assignment_id)
    hand_in = receipts.get_upload(db(), assignment, hand_in_id)
    added = receipts.add_passed_over(db(), assignment, hand_in, line_id)
    return saved(assignment_id, ".submission", submission_id=added.id)


@blueprint.get("/assignments/<int:assignment_id>/students")
def students(assignment_id: int) -> str:
    assignment = owned(assignment_id)
    progress = progress_of(db(), assignment)
    results = load_results(db(), me(), assignment)
    return page_of_class(
        "students",
        assignment,
        progress,
        results=results,
        page=page_of_list(results.questions, per_page=QUESTIONS_A_PAGE),
        changes=db().scalars(corrections.changes_of(assignment).limit(CHANGES_SHOWN)).all(),
    )


def _changed(assignment_id: int, change: Change) -> Response:
    """The next page says what changed, and offers to undo it."""
    endpoint = ".students" if request.form.get("back") == "students" else ".show"
    return saved(assignment_id, endpoint, changed=change.id)


@blueprint.post("/assignments/<int:assignment_id>/answers")
def answer(assignment_id: int) -> Response:
    assignment, form = owned(assignment_id), request.form
    pairs = list(zip(form.getlist("first", int), form.getlist("second", int), strict=False))
    if not pairs or form.get("same") not in ("yes", "no"):
        raise MilaanError(gettext("Answer yes or no."), "invalid")
    return _changed(
        assignment_id, corrections.answer(db(), assignment, pairs, form["same"] == "yes")
    )


@blueprint.get("/assignments/<int:assignment_id>/submissions/<int:submission_id>")
def submission(assignment_id: int, submission_id: int) -> str:
    assignment = owned(assignment_id)
    results = load_results(db(), me(), assignment)
    if (row := results.by_id.get(submission_id)) is None:
        raise not_found("such submission")
    others = [one for one in wording.choices(results) if results.by_id[one[0]].code != row.code]
    return page_of_class("submission", assignment, results=results, row=row, others=others)


@blueprint.post("/assignments/<int:assignment_id>/submissions/<int:submission_id>")
def rename(assignment_id: int, submission_id: int) -> Response:
    assignment = owned(assignment_id)
    chosen = assignments.get_submission(db(), assignment, submission_id)
    change = corrections.rename(db(), assignment, chosen, request.form["student"])
    return _changed(assignment_id, change)


@blueprint.post("/assignments/<int:assignment_id>/submissions/<int:submission_id>/join")
def join(assignment_id: int, submission_id: int) -> Response:
    assignment = owned(assignment_id)
    ids = submission_id, request.form.get("same_as", 0, int)
    chosen, other = (assignments.get_submission(db(), assignment, id_) for id_ in ids)
    return _changed(assignment_id, corrections.join(db(), assignment, chosen, other))


@blueprint.post("/assignments/<int:assignment_id>/submissions/<int:submission_id>/split")
def split(assignment_id: int, submission_id: int) -> Response:
    assignment = owned(assignment_id)
    chosen = assignments.get_submission(db(), assignment, submission_id)
    change = corrections.split(db(), assignment, chosen, request.form.get("student"))
    return _changed(assignment_id, change)


@blueprint.post("/assignments/<int:assignment_id>/changes/<int:change_id>/undo")
def undo(assignment_id: int, change_id: int) -> Response:
    assignment = owned(assignment_id)
    corrections.undo(db(), assignment, corrections.get_change(db(), assignment, change_id))
    flash(gettext("The change is undone."), "success")
    return saved(assignment_id, ".students" if request.form.get("back") == "students" else ".show")


@blueprint.post("/assignments/<int:assignment_id>/class-list")
def class_list(assignment_id: int) -> Response:
    assignment = owned(assignment_id)
    files = files_of(request.files.getlist("list"))
    if not files and "remove" not in request.form:
        raise MilaanError("Choose at least one file.", "invalid")
    set_class_list(db(), assignment, None if "remove" in request.form else files[0][1])
    return saved(assignment_id, ".students")
