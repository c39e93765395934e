"""The pages of an assignment."""

from collections.abc import Sequence
from typing import Any

from flask import flash, redirect, render_template, request, url_for
from flask_babel import gettext
from sqlalchemy import select
from werkzeug import Response
from werkzeug.datastructures import FileStorage

from milaan_store.checks.reports import source_texts
from milaan_store.classes import assignments, corrections, intake, question_paper, receipts, roster
from milaan_store.classes.loading import load_results
from milaan_store.classes.models import Assignment, Submission
from milaan_store.classes.pairs import pair_report
from milaan_store.classes.progress import Progress, progress_of
from milaan_store.classes.restarts import perhaps_own_sources
from milaan_store.classes.results import FILTERS, ORDERS
from milaan_store.corpus.access import readable_collections
from milaan_store.corpus.collections import delete_collection
from milaan_store.reports.reviews import give_verdict
from milaan_web.addresses import wants_json, way_back
from milaan_web.classes import pictures, wording
from milaan_web.context import db, me
from milaan_web.pages import page_blueprint, require_as_seen
from milaan_web.paging import page_of_list, paginate
from milaan_web.reports.presenting import source_blocks

blueprint = page_blueprint(
    "classes", class_wording=wording, perhaps_own_sources=perhaps_own_sources
)

ROWS_A_PAGE = 200
GROUPS_A_PAGE = 24


def viewed(assignment_id: int) -> Assignment:
    return assignments.get_assignment(db(), me(), assignment_id)


def owned(assignment_id: int) -> Assignment:
    return assignments.get_assignment(db(), me(), assignment_id, to_change=True)


def files_of(uploads: Sequence[FileStorage]) -> list[assignments.File]:
    """A file field that was left empty is sent without a name."""
    return [(upload.filename, upload.stream) for upload in uploads if upload.filename]


@blueprint.app_template_global()
def assignment_of(collection_id: int | None) -> Assignment | None:
    return db().scalar(select(Assignment).filter_by(collection_id=collection_id or 0))


def page_of_class(
    name: str, assignment: Assignment, progress: Progress | None = None, **context: Any
) -> str:
    is_own = assignment.collection.owner_id == me().id
    latest = corrections.changes_of(assignment).limit(1)
    change = db().scalar(latest) if is_own and "changed" in request.args else None
    return render_template(
        f"classes/{name}.html",
        assignment=assignment,
        progress=progress or progress_of(db(), assignment),
        editable=is_own,
        change=change if change and change.id == request.args.get("changed", type=int) else None,
        **context,
    )


def saved(assignment_id: int, endpoint: str = ".show", **values: Any) -> Response:
    db().commit()
    return redirect(url_for(endpoint, assignment_id=assignment_id, **values), 303)


@blueprint.get("/assignments")
def index() -> str:
    page = paginate(assignments.assignments_of(me()), per_page=24)
    progress = {assignment.id: progress_of(db(), assignment) for assignment in page.items}
    return render_template("classes/index.html", page=page, progress=progress)


@blueprint.post("/assignments")
def create() -> Response:
    assignment = assignments.create_assignment(db(), me(), request.form["name"])
    assignment.names_hidden = "names_hidden" in request.form
    for field, is_template in (("template", True), ("files", False)):
        if files := files_of(request.files.getlist(field)):
            assignments.deliver(db(), assignment, files, is_template=is_template)
    return saved(assignment.id)


@blueprint.get("/assignments/<int:assignment_id>")
def show(assignment_id: int) -> str:
    assignment, args = viewed(assignment_id), request.args
    query: dict[str, Any] = {
        "sort": args["sort"] if args.get("sort") in ORDERS else "similarity",
        "reverse": "reverse" in args,
        "show": args["show"] if args.get("show") in FILTERS else "all",
        "q": args.get("q", "").strip()[:200],
        "least": args.get("least", 0, type=int),
        "group": args.get("group", type=int),
    }
    # Read first: a class that settles in between is then polled once more, and shown again.
    progress = progress_of(db(), assignment)
    results = load_results(db(), me(), assignment)
    page = page_of_list(results.table(**query), per_page=ROWS_A_PAGE)
    counts = {name: sum(map(keeps, results.rows)) for name, keeps in FILTERS.items()}
    last = next((one for one in progress.hand_ins if not one.is_template), None)
    return page_of_class(
        "table",
        assignment,
        progress,
        tables=receipts.tables_of(assignment, last) if last else [],
        last=last,
        results=results,
        page=page,
        query=query,
        counts=counts,
    )


@blueprint.get("/assignments/<int:assignment_id>/progress")
def progress(assignment_id: int) -> str:
    return page_of_class("progress", viewed(assignment_id))


@blueprint.get("/assignments/<int:assignment_id>/groups")
def groups(assignment_id: int) -> str:
    assignment = viewed(assignment_id)
    progress = progress_of(db(), assignment)
    results = load_results(db(), me(), assignment)
    page = page_of_list(results.groups, per_page=GROUPS_A_PAGE)
    drawn = [(group, pictures.draw(results, group)) for group in page.items]
    return page_of_class("groups", assignment, progress, results=results, page=page, drawn=drawn)


@blueprint.get("/assignments/<int:assignment_id>/pair")
def pair(assignment_id: int) -> str:
    assignment = viewed(assignment_id)
    results = load_results(db(), me(), assignment)
    first, second, key = results.pair(*(request.args.get(n, 0, int) for n in ("first", "second")))
    context: dict[str, Any] = {"results": results, "first": first, "second": second}
    if first.is_done:
        report = pair_report(db(), me(), first, second)
        text = source_texts(db(), [key]).get(key, "")
        context |= {"report": report, "theirs": source_blocks(report, text)}
    return page_of_class("pair", assignment, **context)


@blueprint.post("/assignments/<int:assignment_id>/submissions")
def upload(assignment_id: int) -> Response:
    files = files_of(request.files.getlist("files"))
    student, same_as = request.form.get("student"), request.form.get("same_as", type=int)
    assignments.deliver(db(), owned(assignment_id), files, student=student, same_as=same_as)
    return saved(assignment_id)


def _owned_submission(assignment_id: int, submission_id: int) -> tuple[Assignment, Submission]:
    assignment = owned(assignment_id)
    return assignment, assignments.get_submission(db(), assignment, submission_id)


@blueprint.post("/assignments/<int:assignment_id>/submissions/<int:submission_id>/verdict")
def verdict(assignment_id: int, submission_id: int) -> Response:
    check = _owned_submission(assignment_id, submission_id)[1].check
    give_verdict(db(), check, request.form.get("verdict") or None)
    db().commit()
    return Response(status=204) if wants_json() else redirect(way_back(), 303)


@blueprint.post("/assignments/<int:assignment_id>/submissions/<int:submission_id>/delete")
def withdraw(assignment_id: int, submission_id: int) -> Response:
    assignment, chosen = _owned_submission(assignment_id, submission_id)
    intake.withdraw(db(), assignment, [chosen])
    flash(gettext("The file and its report are deleted."), "success")
    return saved(assignment_id)


@blueprint.post("/assignments/<int:assignment_id>/names")
def hide_names(assignment_id: int) -> Response:
    roster.hide_names(db(), owned(assignment_id), request.form.get("hidden") == "1")
    db().commit()
    return redirect(way_back(), 303)


@blueprint.get("/assignments/<int:assignment_id>/settings")
def settings(assignment_id: int) -> str:
    assignment = owned(assignment_id)
    return page_of_class(
        "settings",
        assignment,
        templates=question_paper.template_names(db(), assignment),
        shown=_shown(assignment),
        collections=[
            c for c in readable_collections(db(), me()) if c.id != assignment.collection_id
        ],
    )


def _shown(assignment: Assignment) -> list[object]:
    return [assignment.collection_ids, assignment.web]


@blueprint.post("/assignments/<int:assignment_id>/sources")
def choose_sources(assignment_id: int) -> Response:
    assignment, form = owned(assignment_id), request.form
    require_as_seen(_shown(assignment))
    chosen = form.getlist("collection", int) if form.get("search") == "chosen" else None
    assignments.choose_sources(db(), assignment, chosen)
    assignments.choose_web(db(), assignment, "web" in form)
    flash(gettext("The settings are saved."), "success")
    return saved(assignment_id, ".settings")


@blueprint.post("/assignments/<int:assignment_id>/template")
def set_template(assignment_id: int) -> Response:
    assignment = owned(assignment_id)
    if "remove" in request.form:
        question_paper.set_template(db(), assignment, [])
    else:
        files = files_of(request.files.getlist("template"))
        assignments.deliver(db(), assignment, files, is_template=True)
    return saved(assignment_id, ".settings")


@blueprint.post("/assignments/<int:assignment_id>/check")
def check_again(assignment_id: int) -> Response:
    assignments.check_again(db(), owned(assignment_id))
    return saved(assignment_id)


@blueprint.post("/assignments/<int:assignment_id>/delete")
def delete(assignment_id: int) -> Response:
    delete_collection(db(), owned(assignment_id).collection)
    db().commit()
    flash(gettext("The assignment is deleted."), "success")
    return redirect(url_for(".index"), 303)
