"""The dashboard of a head of department."""

from flask import Blueprint, render_template

from milaan_store.college.pooling import require_college
from milaan_store.college.roles import department_figures
from milaan_web.context import db, me

blueprint = Blueprint("department", __name__)
blueprint.before_request(require_college)


@blueprint.get("/department")
def index() -> str:
    return render_template("college/department.html", rows=department_figures(db(), me()))
