"""Assignments."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from flask import Response, stream_with_context

from milaan_engine.errors import MilaanError
from milaan_store.checks.reports import source_texts
from milaan_store.classes import assignments, intake, question_paper, roster
from milaan_store.classes.as_json import group_json, row_json
from milaan_store.classes.loading import load_results
from milaan_store.classes.models import Assignment, HandIn
from milaan_store.classes.pairs import pair_report
from milaan_store.classes.progress import Progress, progress_of
from milaan_store.college.pooling import set_course
from milaan_store.corpus.collections import delete_collection, rename_collection
from milaan_store.reports.as_json import report_as_json
from milaan_web.api.conventions import (
    A_FILE,
    PageQuery,
    api_blueprint,
    page_of,
    take_paging,
)
from milaan_web.classes import exporting
from milaan_web.classes.schemas import (
    AssignmentSchema,
    FilesSchema,
    HandInSchema,
    ObjectPage,
    PairQuery,
    PairSchema,
    ProgressSchema,
    SubmissionQuery,
    TableQuery,
    UploadSchema,
)
from milaan_web.classes.views import files_of, owned, viewed
from milaan_web.context import db, me
from milaan_web.paging import Page, page_of_list, paginate
from milaan_web.reports.exporting import file_name
from milaan_web.spreadsheets import csv_response

blueprint = api_blueprint("assignments")


@blueprint.get("/assignments")
@blueprint.input(PageQuery, location="query")
@blueprint.output(page_of(AssignmentSchema))
def index(query_data: dict[str, int]) -> Page:
    """List the assignments that you may read, newest first"""
    return paginate(assignments.assignments_of(me()), **query_data)


@blueprint.post("/assignments")
@blueprint.input(AssignmentSchema)
@blueprint.output(AssignmentSchema, 201)
def create(json_data: dict[str, Any]) -> Assignment:
    """Make an assignment"""
    assignment = assignments.create_assignment(db(), me(), json_data["name"])
    assignment.names_hidden = json_data.get("names_hidden", False)
    assignments.choose_sources(db(), assignment, json_data.get("collection_ids"))
    set_course(db(), assignment, json_data.get("collection", {}).get("pool_course"))
    assignments.choose_web(db(), assignment, json_data.get("web", False))
    db().commit()
    return assignment


@blueprint.get("/assignments/<int:assignment_id>")
@blueprint.output(AssignmentSchema)
def show(assignment_id: int) -> Assignment:
    """An assignment. Poll it until `progress.is_settled`"""
    return viewed(assignment_id)


@blueprint.patch("/assignments/<int:assignment_id>")
@blueprint.input(AssignmentSchema(partial=True), schema_name="AssignmentChange")
@blueprint.output(AssignmentSchema)
def change(assignment_id: int, json_data: dict[str, Any]) -> Assignment:
    """Rename an assignment, choose what it searches, or hide or show its students' names"""
    assignment = owned(assignment_id)
    if "name" in json_data:
        rename_collection(db(), assignment.collection, json_data["name"])
    if "collection_ids" in json_data:
        assignments.choose_sources(db(), assignment, json_data["collection_ids"])
    if "collection" in json_data:
        set_course(db(), assignment, json_data["collection"]["pool_course"])
    if "web" in json_data:
        assignments.choose_web(db(), assignment, json_data["web"])
    if "names_hidden" in json_data:
        roster.hide_names(db(), assignment, json_data["names_hidden"])
    db().commit()
    return assignment


@blueprint.delete("/assignments/<int:assignment_id>")
@blueprint.output({}, 204)
def delete(assignment_id: int) -> None:
    """Delete an assignment with all its files and reports"""
    delete_collection(db(), owned(assignment_id).collection)
    db().commit()


@blueprint.post("/assignments/<int:assignment_id>/submissions")
@blueprint.input(UploadSchema, location="files")
@blueprint.output(HandInSchema, 202)
def upload(assignment_id: int, files_data: dict[str, Any]) -> HandIn:
    """Hand in a ZIP, a form export or single files

    Its receipt is at `uploads/{id}`. Sending the same export again changes nothing.
    """
    files = files_of(files_data.pop("file"))
    hand_in = assignments.deliver(db(), owned(assignment_id), files, **files_data)
    db().commit()
    return hand_in


@blueprint.get("/assignments/<int:assignment_id>/submissions")
@blueprint.input(SubmissionQuery, location="query")
@blueprint.output(ObjectPage)
def submissions(assignment_id: int, query_data: dict[str, Any]) -> Page:
    """The class's table, as `milaan class show --json`

    Reports, exclusions and verdicts are under `/checks/{check_id}`.
    """
    paging = take_paging(query_data)
    results = load_results(db(), me(), viewed(assignment_id))
    page = page_of_list(results.table(**query_data), **paging)
    page.items = [row_json(row) for row in page.items]
    return page


@blueprint.delete("/assignments/<int:assignment_id>/submissions/<int:submission_id>")
@blueprint.output({}, 204)
def withdraw(assignment_id: int, submission_id: int) -> None:
    """Delete one file with its report"""
    assignment = owned(assignment_id)
    submission = assignments.get_submission(db(), assignment, submission_id)
    intake.withdraw(db(), assignment, [submission])
    db().commit()


@blueprint.get("/assignments/<int:assignment_id>/groups")
@blueprint.input(PageQuery, location="query")
@blueprint.output(ObjectPage)
def groups(assignment_id: int, query_data: dict[str, int]) -> Page:
    """Who shares text with whom, as `milaan class groups --json`"""
    results = load_results(db(), me(), viewed(assignment_id))
    page = page_of_list(results.groups, **query_data)
    page.items = [group_json(results, group) for group in page.items]
    return page


@blueprint.get("/assignments/<int:assignment_id>/pair")
@blueprint.input(PairQuery, location="query")
@blueprint.output(PairSchema)
def pair(assignment_id: int, query_data: dict[str, int]) -> dict[str, Any]:
    """What one submission shares with another"""
    results = load_results(db(), me(), viewed(assignment_id))
    first, second, key = results.pair(query_data["first"], query_data["second"])
    report = pair_report(db(), me(), first, second)
    return {"report": report_as_json(report), "second_text": source_texts(db(), [key]).get(key)}


@blueprint.put("/assignments/<int:assignment_id>/template")
@blueprint.input(FilesSchema, location="files")
@blueprint.output(HandInSchema, 202)
def set_template(assignment_id: int, files_data: dict[str, Any]) -> HandIn:
    """Set the question paper or template, whose words count for nobody"""
    files = files_of(files_data["file"])
    hand_in = assignments.deliver(db(), owned(assignment_id), files, is_template=True)
    db().commit()
    return hand_in


@blueprint.delete("/assignments/<int:assignment_id>/template")
@blueprint.output({}, 204)
def remove_template(assignment_id: int) -> None:
    """Remove the question paper"""
    question_paper.set_template(db(), owned(assignment_id), [])
    db().commit()


@blueprint.post("/assignments/<int:assignment_id>/check")
@blueprint.output(ProgressSchema, 202)
def check_again(assignment_id: int) -> Progress:
    """Check every file again, against the corpus as it is now"""
    assignment = owned(assignment_id)
    assignments.check_again(db(), assignment)
    db().commit()
    return progress_of(db(), assignment)


@blueprint.get("/assignments/<int:assignment_id>/table.csv")
@blueprint.input(TableQuery, location="query")
@blueprint.output(A_FILE, content_type="text/csv")
def download_csv(assignment_id: int, query_data: dict[str, Any]) -> Response:
    """The class's table, for a spreadsheet"""
    results = load_results(db(), me(), viewed(assignment_id))
    name = file_name(results.assignment.name, "csv")
    return csv_response(name, *exporting.table(results, results.table(**query_data)))


@blueprint.get("/assignments/<int:assignment_id>/reports.zip")
@blueprint.output(A_FILE, content_type="application/zip")
def download_zip(assignment_id: int) -> Response:
    """Every report as a page of its own, and the table"""
    assignment = viewed(assignment_id)
    if not progress_of(db(), assignment).is_settled:
        raise MilaanError(
            "The class is still being checked. Try again when it is done.", "conflict"
        )

    def parts() -> Iterator[bytes]:
        results = load_results(db(), me(), viewed(assignment_id))
        yield from exporting.zip_parts(db(), me(), results)

    name = quote(file_name(assignment.name, "zip"))
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{name}"}
    return Response(stream_with_context(parts()), mimetype="application/zip", headers=headers)
