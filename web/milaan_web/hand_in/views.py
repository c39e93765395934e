"""What a student sees: the form, her receipt and her report. The address is their guard."""

import secrets

from flask import Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_limiter.util import get_remote_address

from milaan_engine.errors import MilaanError
from milaan_store.classes.assignments import File
from milaan_store.classes.class_list import Listed
from milaan_store.classes.intake import MAX_SENT_FILES
from milaan_store.hand_in import sending
from milaan_store.hand_in.links import LINK_PATH
from milaan_store.hand_in.models import ClassLink
from milaan_web.access import cookieless, public
from milaan_web.classes.views import files_of
from milaan_web.context import db
from milaan_web.errors.handlers import refuse_keeping
from milaan_web.limits import limiter, takes_bytes
from milaan_web.pages import page_blueprint
from milaan_web.reports.views import report_page

blueprint = page_blueprint("hand_in")

# A whole college may be behind one address.
SENDING_RATE = "1000 per 10 minutes"


def _link_and_address() -> str:
    return f"{get_remote_address()} {request.path}"


@blueprint.after_request
def _unlisted(response: Response) -> Response:
    response.headers["X-Robots-Tag"] = "noindex"
    return response


def student_page(template: str, link: ClassLink, **context: object) -> str:
    return render_template(
        template,
        link=link,
        listed=sending.names_to_pick(link),
        nonce=request.form.get("nonce") or secrets.token_urlsafe(16),
        max_bytes=sending.MAX_BYTES,
        max_files=MAX_SENT_FILES,
        **context,
    )


def _student(link: ClassLink) -> Listed:
    form = request.form
    # By value, since the teacher may replace the list while the form is open.
    listed = {f"{one.number} {one.name}": one for one in sending.names_to_pick(link)}
    typed = Listed(form.get("student", ""), form.get("number", ""))
    return listed.get(form.get("listed", ""), typed)


def sent_work() -> list[File]:
    return sending.work_of(files_of(request.files.getlist("files")), request.form.get("text", ""))


@blueprint.get(f"{LINK_PATH}/<secret>")
@public
def form(secret: str) -> str:
    return student_page("hand_in/form.html", sending.link_at(db(), secret))


@blueprint.post(f"{LINK_PATH}/<secret>")
@cookieless
@takes_bytes(sending.MAX_BYTES)
@limiter.limit(SENDING_RATE, key_func=_link_and_address)
def send(secret: str) -> ResponseReturnValue:
    try:
        link = sending.link_at(db(), secret)
        own = sending.send_first(
            db(), link, _student(link), sent_work(), request.form.get("nonce", "")
        )
    except MilaanError as error:
        return refuse_keeping("text", error, lambda: form(secret))
    db().commit()
    return redirect(url_for(".receipt", secret=own), 303)


@blueprint.get("/receipt/<secret>")
@public
def receipt(secret: str) -> str:
    found = sending.receipt_of(db(), sending.sender_at(db(), secret))
    return student_page("hand_in/receipt.html", found.link, receipt=found, secret=secret)


@blueprint.post("/receipt/<secret>")
@cookieless
@takes_bytes(sending.MAX_BYTES)
@limiter.limit("30 per 10 minutes", key_func=_link_and_address)
def send_draft(secret: str) -> ResponseReturnValue:
    try:
        sender = sending.sender_at(db(), secret)
        sending.send_draft(db(), sender, _student(sender.link), sent_work())
    except MilaanError as error:
        return refuse_keeping("text", error, lambda: receipt(secret))
    db().commit()
    return redirect(url_for(".receipt", secret=secret), 303)


@blueprint.get("/receipt/<secret>/reports/<int:submission_id>")
@public
def report(secret: str, submission_id: int) -> str:
    sender = sending.sender_at(db(), secret)
    return report_page(sending.report_of(db(), sender, submission_id), editable=False)
