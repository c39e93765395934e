"""What an assignment's pages, its CSV and the chat say, in the viewer's language."""

from milaan_store.classes.groups import Group
from milaan_store.classes.models import Basis, Change, HandIn, Outcome
from milaan_store.classes.questions import Question, Sign
from milaan_store.classes.results import Results, Row
from milaan_web.reports.wording import VERDICTS, percent, pooled_name
from milaan_web.translations import format_decimal, gettext, lazy_gettext, ngettext

FILTERS = {
    "all": lazy_gettext("All files"),
    "awaiting": lazy_gettext("Awaiting a verdict"),
    "questions": lazy_gettext("The same student?"),
    "classmates": lazy_gettext("Shares text with a classmate"),
    "flagged": lazy_gettext("With a caution"),
    "unreadable": lazy_gettext("Not checked"),
    **VERDICTS,
}
BASES = {
    Basis.PLATFORM: lazy_gettext("By the learning platform's own number"),
    Basis.COLUMNS: lazy_gettext("By the row's name with its number or e-mail address"),
    Basis.TEACHER: lazy_gettext("As you said"),
    Basis.LINK: lazy_gettext("Handed in by the student, under the name that she gave"),
    Basis.ROW: lazy_gettext("By the row's name or number alone"),
    Basis.FOLDER: lazy_gettext("A guess from the folder's name"),
    Basis.FILE_NAME: lazy_gettext("A guess from the file's name"),
    Basis.NOTHING: lazy_gettext("Nothing says whose it is"),
}
OUTCOMES = {
    Outcome.ADDED: lazy_gettext("Added"),
    Outcome.REPEATED: lazy_gettext("Passed over: it is here already"),
    Outcome.PAGE: lazy_gettext("A further page of this student's essay"),
    Outcome.UNREADABLE: lazy_gettext("Not checked"),
    Outcome.REFUSED: lazy_gettext("Not taken"),
    Outcome.SKIPPED: lazy_gettext("Passed over: a system file"),
}
_SIGNS = {
    Sign.NAME: lazy_gettext("They have the same name."),
    Sign.LIKE_NAME: lazy_gettext("Their names are alike."),
    Sign.NUMBER: lazy_gettext("They have the same number."),
    Sign.EMAIL: lazy_gettext("They have the same e-mail address."),
    Sign.FILE_NAME: lazy_gettext("The files have the same name."),
    Sign.SENT_ALONE: lazy_gettext("One was sent on its own, and may be a revision."),
    Sign.LIST: lazy_gettext("Both fit the same line of the class list."),
    Sign.RESTART: lazy_gettext(
        "One name came through two private links: the student may have started again."
    ),
    Sign.JOINED: lazy_gettext(
        "They were joined on a guess, and are not compared until you say no."
    ),
    Sign.ELSEWHERE: lazy_gettext("It may be the student's own work in another assignment."),
}
MOST_NAMED = 3


def students(count: int) -> str:
    return ngettext("%(n)s student", "%(n)s students", count, n=format_decimal(count))


def files(count: int) -> str:
    return ngettext("%(n)s file", "%(n)s files", count, n=format_decimal(count))


def source_name(results: Results, key: int) -> str:
    if key in results.pooled:
        return pooled_name(results.pooled[key])
    if source := results.sources.get(key):
        return str(source.details.get("title") or source.name)
    return gettext("A source that is deleted or not shared with you")


def group_title(results: Results, group: Group) -> str:
    count = len(group.members)
    if group.source is None:
        return gettext("%(n)s students share text", n=count)
    source = source_name(results, group.source)
    return gettext("%(n)s students used the same source: %(source)s", n=count, source=source)


def delivered(hand_in: HandIn) -> str:
    if hand_in.is_template:
        return gettext("The question paper is set.")
    return gettext("Last upload: %(counts)s", counts=counts(hand_in))


def counts(hand_in: HandIn) -> str:
    return gettext(
        "%(added)s new, %(unchanged)s already here, %(unreadable)s unreadable.",
        added=hand_in.added,
        unchanged=hand_in.unchanged,
        unreadable=hand_in.unreadable,
    )


def student(row: Row) -> str:
    is_new = row.number and row.number not in row.student
    return f"{row.student} ({row.number})" if is_new else row.student


def perhaps_own(row: Row) -> str:
    return gettext("%(share)s may be the student's own draft", share=percent(row.perhaps_own))


def who(results: Results, submission_id: int) -> str:
    """Enough to tell namesakes apart."""
    if (row := results.by_id.get(submission_id)) is None:
        return gettext("A student of another assignment")
    return f"{student(row)} — {row.file}" if row.file else row.student


def choices(results: Results) -> list[tuple[int, str]]:
    """A submission for each student, to pick her by."""
    firsts = (row for row in results.table("student") if row.draft == 1)
    return [(row.id, who(results, row.id)) for row in firsts]


def second(results: Results, question: Question) -> str:
    if question.other:
        return " — ".join(filter(None, question.other))
    return who(results, question.second)


def sign(question: Question) -> str:
    shared = gettext("%(share)s of the text is shared.", share=percent(question.share))
    return f"{_SIGNS[question.sign]} {shared if question.share else ''}".strip()


def changed(results: Results, change: Change) -> str:
    hidden = results.assignment.names_hidden
    said = [
        gettext(
            "%(file)s now belongs to %(student)s (before: %(was)s).",
            file=row.file or gettext("A file"),
            student=student(row),
            was=f"#{move.code}" if hidden else move.student,
        )
        for move in change.moves
        if (row := results.by_id.get(move.submission_id))
    ]
    if change.kind in ("same", "different"):
        pairs = [
            (who(results, one.first_id), who(results, one.second_id)) for one in change.answers
        ]
        said = [
            gettext("One student: %(first)s and %(second)s.", first=first, second=second)
            if change.kind == "same"
            else gettext("Two students: %(first)s and %(second)s.", first=first, second=second)
            for first, second in pairs
        ]
    if len(said) > MOST_NAMED:
        said[MOST_NAMED:] = [gettext("And %(count)s more.", count=len(said) - MOST_NAMED)]
    return " ".join(said) or gettext("Its files are deleted.")
