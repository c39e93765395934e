"""A case's pages, for the teacher, the officer and the student."""

from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask import session as cookie
from flask.typing import ResponseReturnValue
from flask_babel import gettext, lazy_gettext
from sqlalchemy import ColumnElement, func, select

from milaan_engine.errors import MilaanError
from milaan_store.chat.models import Conversation
from milaan_store.chat.operations import goes_with
from milaan_store.checks.models import Check
from milaan_store.college import cases
from milaan_store.college.models import Case, Decision
from milaan_store.college.pooling import require_college
from milaan_store.settings import is_college
from milaan_web.access import cookieless, public
from milaan_web.addresses import site_address
from milaan_web.context import db, me
from milaan_web.errors.handlers import refuse_keeping
from milaan_web.limits import takes_bytes
from milaan_web.pages import require_as_seen
from milaan_web.paging import paginate
from milaan_web.reports import originals
from milaan_web.reports.views import own_check, report_page

blueprint = Blueprint("cases", __name__)
blueprint.before_request(require_college)

DECISIONS = {
    Decision.UPHELD: lazy_gettext("Upheld: it is misconduct"),
    Decision.DISMISSED: lazy_gettext("Dismissed: it is no misconduct"),
}
REPLY_PATH = "/reply"


@blueprint.context_processor
def _wording() -> dict[str, object]:
    return {"decisions": DECISIONS, "most": cases.MAX_LENGTH, "link_days": cases.LINK_DAYS}


@blueprint.after_request
def _unlisted(response: Response) -> Response:
    response.headers["X-Robots-Tag"] = "noindex"
    return response


def waiting_cases() -> int:
    hers = cases.cases_of(me()).where(Case.officer_id == me().id, Case.decision.is_(None))
    return db().scalars(hers.order_by(None).with_only_columns(func.count(Case.id))).one()


@blueprint.app_template_global()
def case_warning(*conditions: ColumnElement[bool], **columns: int) -> str:
    """What to add to the question before such checks are deleted."""
    checks = select(Check.id).where(*conditions).filter_by(**columns)
    ids = db().scalars(select(Case.id).where(Case.check_id.in_(checks)).order_by(Case.id)).all()
    warning = gettext(
        "A case is erased with its file, reply and decision included. Cases here: %(numbers)s.",
        numbers=", ".join(map(str, ids)),
    )
    return f" {warning}" if ids else ""


@blueprint.app_template_global()
def chat_case_warning(conversation: Conversation) -> str:
    return case_warning(goes_with(me(), conversation)) if is_college() else ""


def _case(case_id: int) -> Case:
    return cases.get_case(db(), me(), case_id)


def _saved(case_id: int) -> ResponseReturnValue:
    db().commit()
    return redirect(url_for(".show", case_id=case_id), 303)


@blueprint.get("/cases")
def index() -> str:
    return render_template("college/cases.html", page=paginate(cases.cases_of(me())))


@blueprint.get("/reports/<int:check_id>/case")
def referral(check_id: int) -> str:
    check = own_check(check_id)
    officers = db().scalars(cases.officers_for(me())).all()
    case = cases.case_about(db(), check)
    return render_template("college/referral.html", check=check, case=case, officers=officers)


@blueprint.post("/reports/<int:check_id>/case")
def refer(check_id: int) -> ResponseReturnValue:
    check, form = own_check(check_id), request.form
    return _saved(cases.refer(db(), check, form.get("officer", 0, int), form.get("reason", "")).id)


@blueprint.get("/cases/<int:case_id>")
def show(case_id: int) -> str:
    case = _case(case_id)
    of_case, link = cookie.pop("reply_link", (None, None))
    return render_template("college/case.html", case=case, link=of_case == case_id and link)


@blueprint.get("/cases/<int:case_id>/report")
def report(case_id: int, on_pages: bool = False) -> str:
    found = cases.report_for_officer(db(), _case(case_id))
    return report_page(found, on_pages, base=url_for(".report", case_id=case_id), editable=False)


@blueprint.get("/cases/<int:case_id>/report/pages")
def report_pages(case_id: int) -> str:
    return report(case_id, on_pages=True)


@blueprint.get("/cases/<int:case_id>/report/<any(pages, files):what>/<int:number>")
def original(case_id: int, what: str, number: int) -> ResponseReturnValue:
    send = originals.picture if what == "pages" else originals.file
    return send(db(), cases.report_for_officer(db(), _case(case_id)).content, number)


@blueprint.post("/cases/<int:case_id>/link")
def make_link(case_id: int) -> ResponseReturnValue:
    secret = cases.new_link(db(), _case(case_id))
    cookie["reply_link"] = case_id, f"{site_address().rstrip('/')}{REPLY_PATH}/{secret}"
    return _saved(case_id)


@blueprint.post("/cases/<int:case_id>/decision")
def decide(case_id: int) -> ResponseReturnValue:
    case, form = _case(case_id), request.form
    try:
        # A decision is final, so it must not pass over a reply that came meanwhile.
        require_as_seen([case.reason, case.reply])
    except MilaanError as error:
        return refuse_keeping("grounds", error, lambda: show(case_id))
    cases.decide(db(), me(), case, form.get("decision", ""), form.get("grounds", ""))
    return _saved(case_id)


@blueprint.post("/cases/<int:case_id>/take-back")
def take_back(case_id: int) -> ResponseReturnValue:
    cases.take_back(db(), me(), _case(case_id))
    db().commit()
    return redirect(url_for(".index"), 303)


@blueprint.get(f"{REPLY_PATH}/<secret>")
@public
def for_student(secret: str) -> str:
    return render_template("college/reply.html", case=cases.case_at(db(), secret), secret=secret)


@blueprint.get(f"{REPLY_PATH}/<secret>/report")
@public
def students_report(secret: str) -> str:
    return report_page(cases.report_for_student(db(), cases.case_at(db(), secret)), editable=False)


@blueprint.post(f"{REPLY_PATH}/<secret>")
@cookieless
# A form sends a letter as up to twelve bytes.
@takes_bytes(12 * cases.MAX_LENGTH)
def reply(secret: str) -> ResponseReturnValue:
    try:
        cases.take_reply(db(), cases.case_at(db(), secret), request.form.get("reply", ""))
    except MilaanError as error:
        return refuse_keeping("reply", error, lambda: for_student(secret))
    db().commit()
    return redirect(url_for(".for_student", secret=secret), 303)
