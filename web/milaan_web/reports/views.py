"""The report page, the pair view and the page behind a share link."""

from typing import Any

from flask import Response, make_response, redirect, render_template, request, url_for
from flask import session as cookie
from werkzeug import Response as Redirect

from milaan_engine.report import REGIONS
from milaan_store.checks.models import Check, CheckContent
from milaan_store.checks.operations import get_check
from milaan_store.checks.reports import source_texts
from milaan_store.errors import not_found
from milaan_store.jobs.models import Status
from milaan_store.originals.joining import check_as_one, sent_with
from milaan_store.originals.operations import originals_of
from milaan_store.reports import reviews, sharing
from milaan_store.reports.building import Report, build_report
from milaan_store.reports.choices import UGC_CHOICES
from milaan_store.reports.evidence import Evidence, evidence_for
from milaan_web.access import public
from milaan_web.addresses import link_to, wants_json
from milaan_web.context import db, me
from milaan_web.limits import limiter
from milaan_web.pages import page_blueprint
from milaan_web.reports import originals, presenting
from milaan_web.reports.templating import TEMPLATE_GLOBALS

blueprint = page_blueprint("reports", **TEMPLATE_GLOBALS)
_EXCLUDING = ("exclude_source", "exclude_match")


def viewed_report(check_id: int) -> Report:
    return build_report(db(), me(), get_check(db(), me(), check_id))


def own_check(check_id: int) -> Check:
    return get_check(db(), me(), check_id, to_change=True)


def read_content(check_id: int) -> CheckContent:
    if content := get_check(db(), me(), check_id).content:
        return content
    raise not_found("such file")


@blueprint.get("/reports/<int:check_id>")
def show(check_id: int, on_pages: bool = False) -> str:
    check = get_check(db(), me(), check_id)
    if check.status != Status.DONE:
        return render_template("reports/unfinished.html", check=check)
    editable = check.owner_id == me().id
    return report_page(
        build_report(db(), me(), check),
        on_pages,
        base=url_for(".show", check_id=check_id),
        editable=editable,
        links=db().scalars(sharing.live_links(check)).all() if editable else [],
        siblings=sent_with(db(), check) if editable else [],
        new_link=cookie.pop("new_link", None),
    )


@blueprint.get("/reports/<int:check_id>/pages")
def show_pages(check_id: int) -> str:
    return show(check_id, on_pages=True)


@blueprint.get("/reports/<int:check_id>/pages/<int:number>")
def show_page(check_id: int, number: int) -> Response:
    return originals.picture(db(), read_content(check_id), number)


@blueprint.get("/reports/<int:check_id>/files/<int:number>")
def download(check_id: int, number: int) -> Response:
    return originals.file(db(), read_content(check_id), number)


@blueprint.get("/shared/<token>")
@public
def shared(token: str, on_pages: bool = False) -> Response:
    report, base = sharing.shared_report(db(), token), url_for(".shared", token=token)
    response = make_response(report_page(report, on_pages, base=base, editable=False))
    response.headers["X-Robots-Tag"] = "noindex"
    return response


@blueprint.get("/shared/<token>/pages")
@public
def shared_pages(token: str) -> Response:
    return shared(token, on_pages=True)


@blueprint.get("/shared/<token>/<any(pages, files):what>/<int:number>")
@public
@limiter.limit("300 per minute")
def shared_original(token: str, what: str, number: int) -> Response:
    send = originals.picture if what == "pages" else originals.file
    return send(db(), sharing.shared_report(db(), token).content, number)


def report_page(report: Report, on_pages: bool = False, **context: object) -> str:
    """The page's script asks for a chosen passage alone."""
    chosen: Evidence | None = None
    part, number = request.args.get("part", 1, type=int), request.args.get("passage", type=int)
    # An exclusion or a new search may have taken away the passage that a link names.
    if number is not None and (wants_json() or 0 < number <= len(report.shown)):
        (chosen,) = evidence_for(db(), report, [number])
        part = min(max(part, 1), len(chosen.parts))
    context["is_gone"] = number is not None and chosen is None
    template = "reports/chosen.html"
    if not (chosen and wants_json()):
        template = "reports/report.html"
        # They are served under `base`, where a view has one.
        context["originals"] = originals_of(db(), report.content) if "base" in context else []
        context |= originals.pages_context(db(), report) if on_pages else {}
    return render_template(template, report=report, chosen=chosen, part=part, **context)


@blueprint.get("/reports/<int:check_id>/pair")
def pair(check_id: int) -> str:
    report = viewed_report(check_id)
    key = request.args.get("source", type=int)
    if key not in report.sources:
        raise not_found("such source")
    report = report.against(key)
    blocks = presenting.source_blocks(report, source_texts(db(), [key]).get(key, ""))
    return render_template("reports/pair.html", report=report, key=key, source_blocks=blocks)


@blueprint.post("/reports/<int:check_id>/exclusions")
def choose(check_id: int) -> Redirect:
    """Changes only what differs from what the page showed, so an older tab undoes nothing."""
    form = request.form
    chosen: dict[str, Any] = {name: name in form for name in (*REGIONS, "lone_sentences")}
    chosen["min_words"] = form.get("min_words", 0, type=int)
    changes = {name: new for name, new in chosen.items() if str(new) != form.get(f"seen_{name}")}
    reviews.choose(db(), own_check(check_id), **(UGC_CHOICES if "ugc" in form else changes))
    return _saved(check_id)


@blueprint.post("/reports/<int:check_id>/excluded")
def exclude(check_id: int) -> Redirect:
    """The name of the button that was pressed says what to do."""
    check, form = own_check(check_id), request.form
    reason = _reason()
    wanted: dict[str, Any] = {name: form[name] for name in _EXCLUDING if form.get(name)}
    if wanted and not reason:
        # Without the page's script, the page comes again and asks.
        return redirect(url_for(".show", check_id=check_id, **wanted), 303)
    for action, excluded in (("exclude", True), ("restore", False)):
        for source in form.getlist(f"{action}_source", type=int):
            reviews.exclude_source(db(), check, source, excluded, reason)
        for key in filter(None, form.getlist(f"{action}_match")):
            reviews.exclude_match(db(), check, key, excluded, reason)
    if "author" in form:
        reviews.exclude_own_work(db(), check, form["author"])
    if not {"restore_source", "restore_match"} & form.keys():
        # The chat excludes a source from all the documents in hand.
        for one in (check, *map(own_check, form.getlist("also", type=int))):
            for key in form.getlist("key"):
                reviews.give_reason(db(), one, key, reason)
    return _saved(check_id)


def _reason() -> str:
    """A usual one's button, with whatever was typed beside it."""
    return ": ".join(filter(None, map(str.strip, request.form.getlist("reason"))))


@blueprint.post("/reports/<int:check_id>/verdict")
def give_verdict(check_id: int) -> Redirect:
    verdict, note = request.form.get("verdict") or None, request.form.get("note", "")
    seen = request.form.get("seen_note"), request.form.get("seen_verdict")
    reviews.give_verdict(db(), own_check(check_id), verdict, note.replace("\r\n", "\n"), *seen)
    return _saved(check_id)


@blueprint.post("/reports/<int:check_id>/shares")
def share(check_id: int) -> Redirect:
    report = build_report(db(), me(), own_check(check_id))
    days = request.form.get("days", sharing.DEFAULT_DAYS, type=int)
    _, secret = sharing.create_link(db(), report, days)
    cookie["new_link"] = link_to(".shared", token=secret)
    return _saved(check_id)


@blueprint.post("/reports/<int:check_id>/shares/<int:link_id>/revoke")
def revoke(check_id: int, link_id: int) -> Redirect:
    sharing.revoke_link(db(), own_check(check_id), link_id)
    return _saved(check_id)


@blueprint.post("/reports/<int:check_id>/joined")
def join(check_id: int) -> Redirect:
    siblings = sent_with(db(), own_check(check_id))
    places = [(request.form.get(f"place{one.id}", type=int), one.id) for one in siblings]
    ids = [id_ for _, id_ in sorted(place for place in places if place[0] is not None)]
    whole = check_as_one(db(), me(), ids, request.form.get("name", "").strip())
    db().commit()
    return redirect(url_for(".show", check_id=whole.id), 303)


def _saved(check_id: int) -> Redirect:
    db().commit()
    pages = url_for(".show_pages", check_id=check_id)
    is_on_pages = (request.referrer or "").partition("?")[0].endswith(pages)
    return redirect(pages if is_on_pages else url_for(".show", check_id=check_id), 303)
