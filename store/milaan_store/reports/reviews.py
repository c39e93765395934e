"""Changing a check's exclusions and verdict. Callers get it with `get_check(to_change=True)`."""

from dataclasses import asdict, replace
from typing import Any

from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.report import measure
from milaan_engine.report.authors import is_among
from milaan_store.audit.models import Action
from milaan_store.audit.recording import record
from milaan_store.base import now, storable
from milaan_store.checks.models import Check
from milaan_store.checks.reports import visible_sources
from milaan_store.checks.reuse import record_reuse
from milaan_store.db import scrub_after_commit, upsert
from milaan_store.reports.choices import MAX_MIN_WORDS, Choices, match_key
from milaan_store.reports.models import Review, Verdict

MAX_NOTE_LENGTH = 10_000
MAX_REASON_LENGTH = 300


def _review(session: Session, check: Check) -> Review:
    """Writes first, so that two changes to one review take turns."""
    session.execute(
        upsert(session, Review)
        .values(check_id=check.id)
        .on_conflict_do_update(index_elements=["check_id"], set_={"check_id": check.id})
    )
    return session.get_one(Review, check.id, populate_existing=True)


def choose(
    session: Session, check: Check, reason: str = "", *, is_own_work: bool = False, **changes: Any
) -> None:
    """Sets the given fields of `Choices`, and leaves the others. The reason is for what is new."""
    _validate(reason)
    if not 0 <= changes.get("min_words", 0) <= MAX_MIN_WORDS:
        raise MilaanError(
            Worded("The shortest match has 0 to {most} words.", most=MAX_MIN_WORDS), "invalid"
        )
    review = _review(session, check)
    earlier = Choices(**review.choices)
    before, chosen = asdict(earlier), replace(earlier, **changes)
    review.choices = asdict(chosen)
    entry = _entry(check, reason) | ({"is_own_work": True} if is_own_work else {})
    entries = dict.fromkeys(set(chosen.entry_keys()) - set(earlier.entry_keys()), entry)
    entries = (review.record or {}) | entries
    review.record = {key: entries[key] for key in chosen.entry_keys() if key in entries}
    if any(entries[key]["reason"] for key in entries.keys() - review.record.keys()):
        scrub_after_commit(session)
    if changed := [
        f"{name}: {len(value) if isinstance(value, list) else value}"
        for name, value in review.choices.items()
        if value != before[name]
    ]:
        record(session, Action.EXCLUDE, "check", [check.id], ", ".join(changed))
    session.flush()
    apply_choices(session, check)


def _validate(reason: str) -> None:
    if len(reason) > MAX_REASON_LENGTH:
        raise MilaanError(
            Worded("A reason has at most {most} characters.", most=MAX_REASON_LENGTH), "too-large"
        )


def _entry(check: Check, reason: str) -> dict[str, Any]:
    """Only its owner changes a check."""
    at = now().isoformat(timespec="seconds")
    return {"by": check.owner.name, "at": at, "reason": " ".join(storable(reason).split())}


def give_reason(session: Session, check: Check, key: str, reason: str) -> None:
    """For an exclusion that is in force, by its entry's key. It keeps its time."""
    _validate(reason)
    review = _review(session, check)
    if key not in Choices(**review.choices).entry_keys():
        raise MilaanError("This report has no such exclusion.", "not-found")
    entries, given = review.record or {}, _entry(check, reason)
    entry = entries.get(key, given) | {"reason": given["reason"]}
    if not (entry["reason"] or entry.get("is_own_work")) and key.startswith(("source:", "match:")):
        raise MilaanError("Say why it is left out.", "invalid")
    review.record = entries | {key: entry}
    record(session, Action.EXCLUDE, "check", [check.id], "reason")
    scrub_after_commit(session)


def restore_entries(session: Session, check: Check, entries: dict[str, Any]) -> None:
    """Gives the exclusions that are in force the author, time and reason that they had before."""
    review = _review(session, check)
    present = review.record or {}
    review.record = {key: entries.get(key, entry) for key, entry in present.items()}
    if review.record != present:
        record(session, Action.EXCLUDE, "check", [check.id], "reason")
        scrub_after_commit(session)


def exclude_own_work(session: Session, check: Check, author: str, reason: str = "") -> None:
    """Leaves out every source of the report that names this person among its authors."""
    sources = visible_sources(session, check.owner, (match.source for match in check.matches))
    own = {key for key, source in sources.items() if is_among(author, source.author)}
    if not own:
        raise MilaanError("No source of this report has that author.", "not-found")
    earlier = Choices(**_review(session, check).choices).sources
    choose(session, check, reason, is_own_work=True, sources=sorted(own.union(earlier)))


def exclude_source(
    session: Session, check: Check, source: int, excluded: bool, reason: str = ""
) -> None:
    if excluded and all(match.source != source for match in check.matches):
        raise MilaanError("This report has no such source.", "not-found")
    others = set(Choices(**_review(session, check).choices).sources) - {source}
    choose(session, check, reason, sources=sorted(others | {source} if excluded else others))


def exclude_match(
    session: Session, check: Check, key: str, excluded: bool, reason: str = ""
) -> None:
    if excluded and key not in map(match_key, check.matches):
        raise MilaanError("This report has no such match.", "not-found")
    others = set(Choices(**_review(session, check).choices).matches) - {key}
    choose(session, check, reason, matches=sorted(others | {key} if excluded else others))


def apply_choices(session: Session, check: Check) -> None:
    """Brings the check's own figures, which lists and charts read, in line with its report."""
    review = session.get(Review, check.id)
    if review is None or check.content is None or check.similarity is None:
        return
    exclusions = Choices(**review.choices).exclusions(check.matches)
    result = measure(check.content.layout(), check.matches, exclusions, check.content.unchecked)
    check.similarity = result.similarity
    for kind, share in result.shares.items():
        setattr(check, kind, share)
    record_reuse(session, check, result)


def give_verdict(
    session: Session,
    check: Check,
    verdict: str | None,
    note: str | None = None,
    seen_note: str | None = None,
    seen_verdict: str | None = None,
) -> None:
    """A verdict of None withdraws an earlier one. A note of None leaves the earlier note.

    The `seen_` ones are as the sender's page showed them. Another tab may have changed them since.
    """
    if verdict is not None and verdict not in list(Verdict):
        raise MilaanError(
            Worded("A verdict is one of: {choices}.", choices=", ".join(Verdict)), "invalid"
        )
    if note and len(note) > MAX_NOTE_LENGTH:
        raise MilaanError(
            Worded("A note has at most {most:,} characters.", most=MAX_NOTE_LENGTH), "too-large"
        )
    review = _review(session, check)
    if (verdict or "") == seen_verdict:
        verdict = review.verdict
    if note is None or _is_same(note, seen_note):
        note = review.note
    elif seen_note is not None and not _is_same(review.note, seen_note, note):
        raise MilaanError(
            "The note was changed elsewhere, so nothing was saved. "
            "Copy yours, and reload the page.",
            "conflict",
        )
    if verdict != review.verdict or note.strip() != review.note:
        # Which verdict it was is the owner's secret, and administrators read the log.
        record(session, Action.VERDICT, "check", [check.id], "given" if verdict else "none")
    if review.note not in ("", note):
        scrub_after_commit(session)
    review.verdict, review.note, review.reviewed_at = verdict, note.strip(), now()
    review.similarity = check.similarity


def _is_same(note: str, *others: str | None) -> bool:
    """As any of the others. Browsers change a form's line ends."""
    lines = note.strip().splitlines()
    return any(other is not None and other.strip().splitlines() == lines for other in others)
