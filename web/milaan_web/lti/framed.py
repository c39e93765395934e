"""The only pages that may stand in a frame. They use no cookie, and no secret in an address."""

from typing import Any

from flask import Response, g, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from milaan_engine.errors import MilaanError
from milaan_store.classes.assignments import assignments_of
from milaan_store.classes.models import Assignment
from milaan_store.college.pooling import require_college
from milaan_store.hand_in import links, sending
from milaan_store.lti import activities, protocol, teachers, visits
from milaan_store.lti.launches import Role
from milaan_store.lti.models import Activity
from milaan_store.lti.platforms import all_platforms, origin_of, platform_for
from milaan_store.lti.rosters import has_own_list
from milaan_store.lti.visits import Visitor
from milaan_store.settings import is_college
from milaan_store.users.operations import digest_of
from milaan_web.access import cookieless, public
from milaan_web.context import db
from milaan_web.errors.causes import CAUSES
from milaan_web.errors.explaining import explain
from milaan_web.errors.handlers import CODES, STATUSES, refuse_keeping
from milaan_web.hand_in.teacher import typed_terms
from milaan_web.hand_in.views import SENDING_RATE, sent_work, student_page
from milaan_web.headers import content_security_policy
from milaan_web.limits import limiter, takes_bytes
from milaan_web.lti.guards import act_for, require_own_form, this_visitor, tool_address, welcome
from milaan_web.pages import page_blueprint

blueprint = page_blueprint("lti", has_own_list=has_own_list)

# A whole college may be behind one address.
RATE = "3000 per 10 minutes"


@blueprint.before_request
def _begin() -> None:
    g.is_from_elsewhere = True
    require_college()


@blueprint.after_request
def _let_platform_frame(response: Response) -> Response:
    """A refusal that knows no platform may be read in any that is registered."""
    if request.endpoint != "lti.static" and is_college() and response.status_code < 500:
        platforms = [g.platform] if "platform" in g else db().scalars(all_platforms())
        origins = [origin for platform in platforms for origin in platform.origins]
        # The browser also holds the redirect after a form to this list.
        targets = [g.posts_to, *origins] if "posts_to" in g else []
        response.headers["Content-Security-Policy"] = content_security_policy(origins, targets)
    return response


@blueprint.context_processor
def _visitor() -> dict[str, Any]:
    return {"visitor": g.get("visitor")}


@blueprint.errorhandler(MilaanError)
def _refused(error: MilaanError) -> ResponseReturnValue:
    db().rollback()
    # An essay that she typed must outlive the end of her visit.
    typed = request.form.get("text") if request.endpoint == "lti.hand_in" else None
    message = explain(error.code, error.message)
    page = render_template("lti/refused.html", message=message, typed=typed)
    return page, STATUSES.get(error.code, 422)


@blueprint.errorhandler(HTTPException)
def _failed(error: HTTPException) -> ResponseReturnValue:
    message = CAUSES[CODES.get(error.code or 500, "error")]
    return render_template("lti/refused.html", message=message), error.code or 500


@blueprint.get("/lti/keys")
@public
@limiter.limit(RATE)
def keys() -> Response:
    found = protocol.public_keys(db())
    db().commit()
    return jsonify(found)


@blueprint.route("/lti/login", methods=["GET", "POST"])
@cookieless
@limiter.limit(RATE)
def login() -> str:
    asked = request.values
    g.platform = platform_for(db(), asked.get("iss", ""), asked.get("client_id"))
    hints = {name: asked[name] for name in ("login_hint", "lti_message_hint") if name in asked}
    begun = visits.begin(g.platform, tool_address("launch"), hints)
    same = {"iss": g.platform.issuer, "client_id": g.platform.client_id, **hints}
    return render_template("lti/login.html", login=begun, same=same)


@blueprint.post("/lti/launch")
@cookieless
@limiter.limit(RATE)
def launch() -> str:
    """Any site can post a token here. The page's script adds the proof, if this browser has it."""
    g.platform = visits.platform_of(db(), request.form.get("state", ""))
    if "id_token" not in request.form:
        raise MilaanError("Sign in to the platform, and open Milaan in a course.", "forbidden")
    return render_template("lti/launch.html")


@blueprint.post("/lti/enter")
@cookieless
@limiter.limit(RATE)
def enter() -> str:
    require_own_form()
    form = request.form
    g.platform = visits.platform_of(db(), form.get("state", ""))
    visitor = visits.enter(db(), g.platform, form.get("id_token", ""), form.get("proof", ""))
    activities.note_launch(db(), visitor)
    db().commit()
    return _page(welcome(visitor))


@blueprint.post("/lti/visit")
@cookieless
def visit() -> str:
    return _page(this_visitor())


def _page(visitor: Visitor) -> str:
    if teachers.is_staff(visitor):
        return _staffs_page(visitor)
    receipt = sending.receipt_of(db(), activities.sender_of(db(), visitor))
    return student_page("lti/student.html", receipt.link, receipt=receipt)


def _staffs_page(visitor: Visitor) -> str:
    member, activity = teachers.member_of(db(), visitor), activities.activity_for(db(), visitor)
    if activity is None and visitor.launch.role != Role.TEACHER:
        raise MilaanError("The course's teacher has yet to set this up.", "not-found")
    if member is None:
        return render_template("lti/account.html", may_join=teachers.may_join(visitor))
    if activity is None:
        return render_template("lti/set_up.html", member=member)
    if visitor.launch.deep_linking:
        return _way_back(visitor, activity)
    link = links.link_of(db(), activity.assignment)
    may_read = db().scalar(assignments_of(member).where(Assignment.id == activity.assignment_id))
    senders = links.count_senders(db(), link) if link and may_read else None
    return render_template(
        "lti/teacher.html", member=member, activity=activity, link=link, senders=senders
    )


def _way_back(visitor: Visitor, activity: Activity) -> str:
    launch, name = visitor.launch, activity.assignment.name
    address = str((launch.deep_linking or {}).get("deep_link_return_url"))
    g.posts_to = origin_of(address)
    url = tool_address("launch")
    answer = protocol.deep_link(db(), visitor.platform, launch, url, name, activity.key)
    db().commit()
    return render_template("lti/way_back.html", address=address, answer=answer)


@blueprint.post("/lti/join")
@cookieless
def join() -> str:
    teachers.join(db(), visitor := this_visitor())
    db().commit()
    return _page(visitor)


@blueprint.post("/lti/set-up")
@cookieless
def set_up() -> ResponseReturnValue:
    visitor = this_visitor()
    if member := teachers.member_of(db(), visitor):
        act_for(member)
        try:
            activities.set_up(db(), visitor, member, request.form.get("name", ""), **typed_terms())
        except MilaanError as error:
            return refuse_keeping("name", error, lambda: _page(visitor))
        db().commit()
    return _page(visitor)


@blueprint.post("/lti/hand-in")
@cookieless
@takes_bytes(sending.MAX_BYTES)
@limiter.limit(SENDING_RATE)
@limiter.limit("30 per 10 minutes", key_func=lambda: digest_of(request.form.get("visit", "")))
def hand_in() -> ResponseReturnValue:
    visitor = this_visitor()
    # Without an assignment, there is no form to show again.
    activities.sender_of(db(), visitor)
    try:
        activities.hand_in(db(), visitor, sent_work())
    except MilaanError as error:
        return refuse_keeping("text", error, lambda: _page(visitor))
    db().commit()
    return _page(visitor)
