"""The dashboard."""

from typing import Any

from apiflask import Schema, fields, validators
from flask import Response

from milaan_store.dashboard.figures import figures_of
from milaan_store.dashboard.health import health_of
from milaan_store.dashboard.selection import reports_of
from milaan_store.dashboard.tables import REPORT_COLUMNS, TABLES, dashboard_json, report_rows
from milaan_web.api.conventions import A_FILE, PageQuery, api_blueprint, page_of, take_paging
from milaan_web.context import db, me
from milaan_web.dashboard.query import ReportsQuery, SelectionQuery, take_selection
from milaan_web.paging import Page, paginate
from milaan_web.spreadsheets import csv_response

blueprint = api_blueprint("dashboard")


class ChartQuery(SelectionQuery):
    chart = fields.String(required=True, validate=validators.OneOf(list(TABLES)))


class ReportPageQuery(ReportsQuery, PageQuery):
    pass


class DashboardSchema(Schema):
    checks = fields.Integer()
    failed = fields.Integer()
    awaiting_verdict = fields.Integer()
    over_time = fields.List(fields.Dict())
    spread = fields.List(fields.Dict())
    sources = fields.List(fields.Dict())
    outlets = fields.List(fields.Dict())
    health = fields.Dict()


class ListedReportSchema(Schema):
    id = fields.Integer(attribute="Check.id")
    name = fields.String(attribute="Check.name")
    created_at = fields.DateTime(attribute="Check.created_at")
    status = fields.String(attribute="Check.status")
    similarity = fields.Float(attribute="Check.similarity", allow_none=True)
    documents_searched = fields.Integer(attribute="Check.documents_searched", allow_none=True)
    verdict = fields.String(allow_none=True)


@blueprint.get("/dashboard")
@blueprint.input(SelectionQuery, location="query")
@blueprint.output(DashboardSchema)
def show(query_data: dict[str, Any]) -> dict[str, Any]:
    """The figures of the checks that you may read, as `milaan dashboard --json`"""
    return dashboard_json(figures_of(db(), take_selection(query_data)), health_of(db(), me()))


@blueprint.get("/dashboard/chart.csv")
@blueprint.input(ChartQuery, location="query")
@blueprint.output(A_FILE, content_type="text/csv")
def chart_csv(query_data: dict[str, Any]) -> Response:
    """One chart's figures, for a spreadsheet"""
    columns, rows = TABLES[query_data["chart"]]
    figures = figures_of(db(), take_selection(query_data))
    return csv_response(f"milaan-{query_data['chart']}.csv", columns, rows(figures))


@blueprint.get("/dashboard/reports")
@blueprint.input(ReportPageQuery, location="query")
@blueprint.output(page_of(ListedReportSchema))
def reports(query_data: dict[str, Any]) -> Page:
    """The checks behind a figure"""
    paging = take_paging(query_data)
    selection = take_selection(query_data)
    page = paginate(reports_of(db(), selection, **query_data), **paging)
    page.items = [row._mapping for row in page.items]
    return page


@blueprint.get("/dashboard/reports.csv")
@blueprint.input(ReportsQuery, location="query")
@blueprint.output(A_FILE, content_type="text/csv")
def reports_csv(query_data: dict[str, Any]) -> Response:
    """The checks behind a figure, for a spreadsheet"""
    selection = take_selection(query_data)
    rows = report_rows(db(), reports_of(db(), selection, **query_data))
    return csv_response("milaan-reports.csv", REPORT_COLUMNS, rows)
