"""The student's side. A name opens nothing: only her private link leads to her work."""

import hashlib
import hmac
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import PurePosixPath

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.reading.albums import is_photo
from milaan_store.accounts.tickets import signing_key
from milaan_store.base import storable
from milaan_store.classes.assignments import File, deliver
from milaan_store.classes.class_list import Listed
from milaan_store.classes.intake import MAX_SENT_FILES
from milaan_store.classes.models import HandIn, Outcome, ReceiptLine, Submission, identity_of_sender
from milaan_store.classes.restarts import Namesakes, restarts_in
from milaan_store.classes.signatures import file_of
from milaan_store.classes.students import valid_student
from milaan_store.hand_in.models import ClassLink, Sender
from milaan_store.jobs.models import Priority, Status
from milaan_store.reports.building import Report
from milaan_store.reports.sharing import report_for_outsider
from milaan_store.uploads.models import Upload
from milaan_store.users.operations import digest_of

MAX_BYTES = 50 * 2**20
# She waits to hear whether it can be read, so no class's checks go before so small a hand-in.
URGENT_BYTES = 2**20
MAX_NUMBER_LENGTH = 40
# What could not be read or checked costs no attempt, up to this many times.
SPARE_TRIES = 10
_LEAST_NONCE_LENGTH = 16


@dataclass(frozen=True, slots=True)
class Draft:
    hand_in: HandIn
    lines: list[ReceiptLine]

    @property
    def is_unchecked(self) -> bool:
        """It was read, and all of it proved to be in another language, or the like."""
        added = (line.submission for line in self.lines if line.outcome == Outcome.ADDED)
        checks = [one.check for one in added if one and one.check]
        return len(checks) == self.hand_in.added and all(c.status == Status.FAILED for c in checks)


@dataclass(frozen=True, slots=True)
class Receipt:
    link: ClassLink
    # The latest first.
    drafts: list[Draft]
    submissions: list[Submission]
    # What has come under her name, if some of it came through another link.
    namesakes: Namesakes | None = None

    @property
    def student(self) -> Listed | None:
        """None until something of hers is stored, and once the teacher has deleted it all."""
        return next((Listed(one.signed_as, one.number) for one in self.submissions), None)

    @property
    def is_reading(self) -> bool:
        return any(not draft.hand_in.is_finished for draft in self.drafts)

    @property
    def attempts_left(self) -> int:
        """A namesake's attempts count only once the teacher has said that they are hers."""
        codes = {one.code for one in self.submissions}
        files = self.namesakes.files if self.namesakes else []
        used = {one.hand_in_id for one in files if one.code in codes}
        used.update(draft.hand_in.id for draft in self.drafts if draft.hand_in.added)
        used -= {draft.hand_in.id for draft in self.drafts if draft.is_unchecked}
        return max(0, self.link.attempts - max(len(used), len(self.drafts) - SPARE_TRIES))

    @property
    def is_in_doubt(self) -> bool:
        return self.namesakes is not None and any(self.namesakes.unanswered())

    @property
    def over_the_limit(self) -> set[int]:
        """The submissions that are past the attempts under her name. They show her no report."""
        attempts = self.namesakes.attempts() if self.namesakes else {}
        return {id_ for id_, attempt in attempts.items() if attempt > self.link.attempts}


def _live(link: ClassLink | None) -> ClassLink:
    if link is None or not link.assignment.collection.owner.is_active:
        raise MilaanError("This link does not work. Ask your teacher for a new one.", "not-found")
    return link


def link_at(session: Session, secret: str) -> ClassLink:
    return _live(session.scalar(select(ClassLink).filter_by(secret=secret)))


def sender_at(session: Session, secret: str) -> Sender:
    sender = session.scalar(select(Sender).filter_by(digest=digest_of(secret)))
    _live(sender.link if sender else None)
    assert sender is not None
    return sender


def known_sender(session: Session, link: ClassLink, student: Listed) -> Sender:
    """For a student with an identity. Not stored until she sends, and no private link opens it."""
    own = select(Sender).filter_by(assignment_id=link.assignment_id, identity=student.identity)
    unopenable = digest_of(secrets.token_hex())
    return session.scalar(own) or Sender(link=link, identity=student.identity, digest=unopenable)


def names_to_pick(link: ClassLink) -> list[Listed]:
    """Without their e-mail addresses."""
    entries = link.assignment.class_list if link.shows_class_list and link.takes_work else []
    return [Listed(entry["name"], entry["number"]) for entry in entries]


def receipt_of(session: Session, sender: Sender) -> Receipt:
    if sender.id is None:
        return Receipt(sender.link, [], [])
    own = select(HandIn).filter_by(sender_id=sender.id).order_by(HandIn.id.desc())
    hand_ins = session.scalars(own).all()
    lines = select(ReceiptLine).where(ReceiptLine.hand_in_id.in_([one.id for one in hand_ins]))
    found = session.scalars(lines.order_by(ReceiptLine.id)).all()
    identity = sender.identity or identity_of_sender(sender.id)
    hers = select(Submission).filter_by(assignment_id=sender.assignment_id, identity=identity)
    stored = session.scalars(
        hers.where(Submission.check_id.is_not(None)).order_by(Submission.id)
    ).all()
    restarts = restarts_in(session, sender.assignment_id) if stored else {}
    return Receipt(
        sender.link,
        [Draft(one, [line for line in found if line.hand_in_id == one.id]) for one in hand_ins],
        list(stored),
        next((restarts[one.id] for one in stored if one.id in restarts), None),
    )


def report_of(session: Session, sender: Sender, submission_id: int) -> Report:
    receipt = receipt_of(session, sender)
    is_shown = sender.link.shows_reports and submission_id not in receipt.over_the_limit
    hers = receipt.submissions if is_shown else []
    check = next((one.check for one in hers if one.id == submission_id), None)
    if check is None or check.status == Status.FAILED:
        raise MilaanError("There is no report for you here.", "not-found")
    if check.status != Status.DONE:
        raise MilaanError("The report is not ready. Try again in a few minutes.", "conflict")
    return report_for_outsider(session, check)


def work_of(files: Sequence[File], text: str) -> list[File]:
    """Photos are numbered in the order of sending, which makes them the pages of one essay."""
    work, pages = [], 0
    are_pages = sum(is_photo(name) for name, _ in files) > 1
    for name, data in files:
        if are_pages and is_photo(name):
            pages += 1
            name = f"page {pages}{PurePosixPath(name).suffix}"
        work.append((file_of(name.replace("\\", "/")), data))
    if text.strip():
        work.append(("text.txt", BytesIO(storable(text).encode())))
    if not work:
        raise MilaanError("Choose a file or a photo, or write your text.", "invalid")
    if len(work) > MAX_SENT_FILES:
        raise MilaanError(Worded("Send at most {most} files.", most=MAX_SENT_FILES), "too-large")
    return work


def send_first(
    session: Session, link: ClassLink, student: Listed, work: Sequence[File], nonce: str
) -> str:
    """Returns the secret of her private link. `nonce` is her copy of the form's.

    A phone that sends the very same form again gets the same link. On a shared computer the next
    student may have the same nonce, but not with the same name and work.
    """
    _take_turn(session, link)
    nonce = nonce if len(nonce) >= _LEAST_NONCE_LENGTH else secrets.token_hex()
    digest = _digest(work)
    sent = storable(repr((link.assignment_id, nonce, student, digest))).encode()
    secret = hmac.new(signing_key(session, "hand-in").encode(), sent, "sha256").hexdigest()[:40]
    if session.scalar(select(Sender.id).filter_by(digest=digest_of(secret))) is None:
        sender = Sender(link=link, digest=digest_of(secret))
        session.add(sender)
        session.flush()
        _deliver(session, sender, student, work, digest)
    return secret


def send_draft(session: Session, sender: Sender, student: Listed, work: Sequence[File]) -> None:
    """It stands beside her earlier ones. `student` counts only if none of those is left."""
    _take_turn(session, sender.link)
    receipt, digest = receipt_of(session, sender), _digest(work)
    for last in receipt.drafts[:1]:
        if last.hand_in.digest == digest and (receipt.is_reading or last.lines):
            return
    if receipt.is_reading:
        raise MilaanError("Your last draft is still being read. Wait a moment.", "conflict")
    if not receipt.attempts_left:
        raise MilaanError("You have used all your attempts.", "forbidden")
    _deliver(session, sender, receipt.student or student, work, digest)


def send_as(session: Session, link: ClassLink, student: Listed, work: Sequence[File]) -> None:
    """The first or a later draft of a student with an identity."""
    _take_turn(session, link)
    session.add(sender := known_sender(session, link, student))
    session.flush()
    send_draft(session, sender, student, work)


def _take_turn(session: Session, link: ClassLink) -> None:
    """Writing the row makes a request wait for its double."""
    own = update(ClassLink).filter_by(assignment_id=link.assignment_id)
    session.execute(own.values(attempts=ClassLink.attempts))
    session.refresh(link)


def _digest(work: Sequence[File]) -> str:
    whole = hashlib.sha256()
    for _, data in work:
        whole.update(hashlib.sha256(data.read()).digest())
        data.seek(0)
    return whole.hexdigest()


def _deliver(
    session: Session, sender: Sender, student: Listed, work: Sequence[File], digest: str
) -> None:
    if not sender.link.takes_work:
        raise MilaanError("Hand-in is closed. Nothing was handed in.", "forbidden")
    try:
        hand_in = deliver(
            session, sender.link.assignment, work, student=valid_student(student.name)
        )
    except MilaanError as error:
        if error.code != "storage-limit":
            raise
        # Its message tells of the teacher's account.
        raise MilaanError("There is no room for it. Tell your teacher.", error.code) from None
    hand_in.sender_id, hand_in.identity, hand_in.digest = sender.id, sender.identity, digest
    if session.get_one(Upload, hand_in.upload_id).size <= URGENT_BYTES:
        hand_in.priority = Priority.INTERACTIVE
    hand_in.number = " ".join(student.number.split())[:MAX_NUMBER_LENGTH]
