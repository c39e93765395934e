"""Departments, their heads, and integrity officers."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError
from milaan_store.accounts.members import department_named
from milaan_store.audit.models import Action
from milaan_store.audit.recording import record
from milaan_store.checks.models import Check
from milaan_store.college.models import Case
from milaan_store.corpus.models import ASSIGNMENT, Collection
from milaan_store.dashboard.selection import IS_DONE, STATES
from milaan_store.users.models import User

_HAS_OPEN_CASE = Check.id.in_(select(Case.check_id).filter_by(decision=None))
COUNTED = {"checked": IS_DONE, **STATES, "cases": _HAS_OPEN_CASE}


def set_roles(
    session: Session, user: User, department: str, *, is_head: bool, is_officer: bool
) -> None:
    name = department_named(session, department)
    if is_head and not name:
        raise MilaanError("A head needs a department.", "invalid")
    roles = name, is_head, is_officer
    if roles != (user.department, user.is_head, user.is_officer):
        user.department, user.is_head, user.is_officer = roles
        detail = ", ".join(filter(None, [name, "head" * is_head, "officer" * is_officer]))
        record(session, Action.SET_ROLE, "user", [user.id], detail or "no department")


def department_figures(session: Session, head: User) -> Sequence[Any]:
    """For each teacher, counts of her classes' files. They name no student and open no report."""
    if not head.is_head:
        raise MilaanError("Only the head of a department may see this.", "forbidden")
    counts = (func.count(Check.id).filter(state).label(name) for name, state in COUNTED.items())
    return session.execute(
        select(User.name, func.count(Collection.id.distinct()).label("assignments"), *counts)
        .outerjoin(Collection, (Collection.owner_id == User.id) & (Collection.kind == ASSIGNMENT))
        .outerjoin(Check, (Check.collection_id == Collection.id) & Check.origin_id.is_(None))
        .where(User.department == head.department)
        .group_by(User.name)
        .order_by(User.name)
    ).all()
