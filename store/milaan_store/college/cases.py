"""A case: the referred report, the student's reply and the officer's decision."""

import secrets
from dataclasses import replace
from datetime import timedelta

from sqlalchemy import Select, delete, false, select, update
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_store.audit.models import Action
from milaan_store.audit.recording import note_read, record
from milaan_store.base import now
from milaan_store.checks.models import Check
from milaan_store.college.models import Case, Decision
from milaan_store.corpus.access import readable_ids
from milaan_store.db import scrub_after_commit
from milaan_store.lookup import by_id
from milaan_store.reports.building import Report, build_report
from milaan_store.reports.sharing import report_from, snapshot_of
from milaan_store.users.models import User
from milaan_store.users.operations import digest_of

MAX_LENGTH = 10_000
LINK_DAYS = 90


def _written(text: str) -> str:
    text = text.replace("\r\n", "\n").strip()
    if not 0 < len(text) <= MAX_LENGTH:
        raise MilaanError(Worded("Write 1 to {most:,} characters.", most=MAX_LENGTH), "invalid")
    return text


def officers_for(user: User) -> Select[User]:
    """Nobody judges her own referral."""
    others = select(User).where(User.is_officer, User.is_active, User.id != user.id)
    return others.order_by(User.name)


def cases_of(user: User) -> Select[Case]:
    """Those that she referred, and those referred to her while she is an officer. Open first."""
    to_her = Case.officer_id == user.id if user.is_officer else false()
    hers = select(Case).join(Check).where((Check.owner_id == user.id) | to_her)
    return hers.order_by(Case.decided_at.is_not(None), Case.id.desc())


def get_case(session: Session, user: User, case_id: int) -> Case:
    return by_id(session, cases_of(user), case_id, "such case")


def case_about(session: Session, check: Check) -> Case | None:
    return session.scalar(select(Case).filter_by(check_id=check.id))


def refer(session: Session, check: Check, officer_id: int, reason: str) -> Case:
    """For the check's owner. An open case passes to this officer, with its report and reply."""
    officer = by_id(session, officers_for(check.owner), officer_id, "such officer")
    if case := case_about(session, check):
        _change_open(session, case, officer_id=officer.id, reason=_written(reason))
    else:
        snapshot = snapshot_of(session, build_report(session, check.owner, check))
        case = Case(check=check, officer=officer, reason=_written(reason), snapshot=snapshot)
        session.add(case)
        session.flush()
    record(session, Action.SHARE, "check", [check.id], f"case {case.id}, to {officer.name}")
    return case


def _change_open(session: Session, case: Case, **values: object) -> None:
    still_open = update(Case).filter_by(id=case.id, decision=None).values(**values)
    if session.scalar(still_open.returning(Case.id)) is None:
        raise MilaanError("This case has been decided.", "conflict")


def take_back(session: Session, user: User, case: Case) -> None:
    """For a referral by mistake."""
    if case.check.owner_id != user.id:
        raise MilaanError("Only the teacher who referred it may take it back.", "forbidden")
    untouched = delete(Case).filter_by(id=case.id, reply=None, decision=None)
    if session.scalar(untouched.returning(Case.id)) is None:
        raise MilaanError("A case with a reply or a decision stays.", "conflict")
    record(session, Action.UNSHARE, "check", [case.check_id], f"case {case.id}")
    scrub_after_commit(session)


def decide(session: Session, user: User, case: Case, decision: str, grounds: str) -> None:
    if case.officer_id != user.id:
        raise MilaanError("Only its officer may decide a case.", "forbidden")
    if decision not in list(Decision):
        raise MilaanError("Choose a decision.", "invalid")
    _change_open(session, case, decision=decision, grounds=_written(grounds), decided_at=now())
    record(session, Action.VERDICT, "case", [case.id], decision)


def report_for_student(session: Session, case: Case) -> Report:
    note_read(session, "check", case.check_id, f"case {case.id}")
    return report_from(session, case.check, case.snapshot)


def report_for_officer(session: Session, case: Case) -> Report:
    """With its sources' names and passages, but for those that the pool opened to the teacher."""
    report = report_for_student(session, case)
    readable = set(session.scalars(readable_ids(case.check.owner)))
    lent = (k for k, s in report.sources.items() if not (s.check_id or s.collection_id in readable))
    return replace(report, withheld=frozenset(lent))


def new_link(session: Session, case: Case) -> str:
    """The secret of the student's link, which ends her earlier one."""
    secret = secrets.token_urlsafe(32)
    case.digest, case.link_expires_at = digest_of(secret), now() + timedelta(days=LINK_DAYS)
    record(session, Action.SHARE, "case", [case.id], "the student's link")
    return secret


def case_at(session: Session, secret: str) -> Case:
    live = select(Case).where(Case.digest == digest_of(secret), Case.link_expires_at > now())
    if (case := session.scalar(live)) is None:
        raise MilaanError("This link has expired or was revoked.", "not-found")
    note_read(session, "case", case.id)
    return case


def take_reply(session: Session, case: Case, text: str) -> None:
    """One reply, which nobody can change."""
    first = update(Case).filter_by(id=case.id, reply=None, decision=None)
    first = first.values(reply=_written(text), replied_at=now())
    if session.scalar(first.returning(Case.id)) is None and case.reply != _written(text):
        raise MilaanError("This case takes no further reply.", "conflict")
