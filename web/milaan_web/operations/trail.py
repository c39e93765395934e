"""Feeds the audit log from every route, whichever feature added it."""

from concurrent.futures import ThreadPoolExecutor, wait

from flask import Blueprint, Response, g, request

from milaan_store.audit.models import Action
from milaan_store.audit.recording import Actor, act_as, note_read, record, save_reads, take_reads
from milaan_store.db import engine
from milaan_web.context import db

blueprint = Blueprint("trail", __name__)

# The store records these itself, by whatever way they are deleted.
RECORDED_BY_STORE = {"check", "collection", "document", "link", "story", "user"}
DELETING = {"delete", "remove", "revoke"}
# A page does not wait longer than this for SQLite's write lock. Its entry follows later.
PATIENCE_SECONDS = 0.05

_writer = ThreadPoolExecutor(1, "audit")


def _named_objects() -> list[tuple[str, int]]:
    """From the variables of the address, which are named KIND_id; the outermost first."""
    variables = (request.view_args or {}).items()
    return [(name[:-3], value) for name, value in variables if name.endswith("_id") and value]


@blueprint.before_app_request
def _begin() -> None:
    if "user" not in g:
        return
    if g.user is None:
        act_as(db(), Actor("link", None, request.remote_addr))
        return
    via = "api" if request.authorization and request.authorization.type == "bearer" else "web"
    act_as(db(), Actor(via, g.user.id, request.remote_addr))
    if request.method == "DELETE" or request.path.rpartition("/")[2] in DELETING:
        for kind, object_id in _named_objects()[-1:]:
            if kind not in RECORDED_BY_STORE:
                # It stands or falls with the view's commit.
                record(db(), Action.DELETE, kind, [object_id])


@blueprint.after_app_request
def _record_reads(response: Response) -> Response:
    if "db" not in g or response.status_code >= 300:
        return response
    if request.method == "GET":
        for kind, object_id in _named_objects():
            note_read(db(), kind, object_id)
    if rows := take_reads(db()):
        wait([_writer.submit(save_reads, engine(), rows)], PATIENCE_SECONDS)
    return response
