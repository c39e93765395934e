"""What an upload says about whose each document is, and whether that is certain."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import regex

from milaan_engine.reading.authors import authors_of, names_nobody
from milaan_store.classes.arrivals import Arrival
from milaan_store.classes.columns import Columns, email_in
from milaan_store.classes.models import Basis
from milaan_store.classes.students import MAX_NAME_LENGTH, name_key, name_sounds
from milaan_store.corpus.documents import text_digest

_EXTENSION = regex.compile(r"\.[A-Za-z]\w{1,4}$")
_VERSION = regex.compile(
    r"(?i)(?<=.)(?:[ _-]+(?:draft|final|revised|copy|v(?=\d)|मसौदा|अंतिम)[ _-]*\d*| ?\(\d+\))+$"
)
_ROLL = regex.compile(r"(?i)(?|(?:\broll|रोल|अनुक्रमांक)\D{0,6}(\d{1,12})|^(\d{1,12})(?=$|[ _.-]+\D))")
_A_ROOMS_ACCOUNT = regex.compile(r"(?i)lab(?![a-z])|computer|library|office|school|\bpc|guest|लैब")
_THROUGH_THE_ZIP = regex.compile(r"(?i)^.*?\.zip/")


@dataclass(frozen=True, slots=True)
class Signature:
    student: str
    basis: Basis
    # Equal for two documents only if they are one student's for certain. Empty if nothing is.
    identity: str = ""
    number: str = ""
    # The same in a second download of the same export.
    mark: str = ""
    # A name that may begin with a group's: see `teams_of`.
    team: str | None = None


def file_of(path: str) -> str:
    return path.rpartition("/")[2][-MAX_NAME_LENGTH:] or "file"


def stem_of(path: str) -> str:
    """A file's name without its extension and without "final" or "draft 2"."""
    file = file_of(path)
    return _VERSION.sub("", _EXTENSION.sub("", file)) or file


def inner_path(path: str) -> str:
    return _THROUGH_THE_ZIP.sub("", path)


def signatures_of(
    arrivals: Sequence[Arrival], columns: Mapping[str, Columns], earlier_paths: Sequence[str]
) -> list[Signature]:
    """`columns` are by table. The class's earlier files show whether a lone one is a platform's."""
    paths = [arrival.path for arrival in arrivals]
    in_class = authors_of([*paths, *earlier_paths])
    guessed = _guessed_authors([arrival.path for arrival in arrivals if arrival.row is None])
    names_by_email = defaultdict(set)
    for one in filter(None, (arrival.row for arrival in arrivals)):
        names_by_email[email_in(one.cells)].add(name_key(columns[one.table].name_in(one.cells)))
    own_emails = {email for email, names in names_by_email.items() if email and len(names) == 1}

    signatures = []
    for arrival, author in zip(arrivals, in_class, strict=False):
        row, mark = arrival.row, inner_path(arrival.path)
        if row:
            others = [cell for heading, cell in row.cells.items() if heading not in row.answers]
            mark = f"row:{text_digest(repr(others))}"
        if platform := next((a for a in (author, arrival.details) if a.get("author_id")), None):
            signature = _by_platform(str(platform.get("author") or ""), str(platform["author_id"]))
            # Moodle puts the group before the member: "Group A-Asha Verma".
            if "_assignsubmission_" in arrival.path and "-" in signature.student:
                signature = replace(signature, team=signature.student)
        elif row:
            signature = _by_row(arrival.path, row.cells, columns[row.table], own_emails)
        else:
            # A late file is named in the way of the class's earlier ones.
            by_class = author.get("author") if " - " in file_of(arrival.path) else None
            signature = _by_path(arrival.path, guessed[arrival.path] or by_class)
        signatures.append(replace(signature, student=_tidy(signature.student), mark=mark))
    return signatures


def _guessed_authors(paths: list[str]) -> dict[str, str | None]:
    """Each ZIP has a layout of its own."""
    by_zip = defaultdict(list)
    for path in paths:
        by_zip[path.removesuffix(inner_path(path))].append(path)
    return {
        path: author.get("author")
        for own in by_zip.values()
        for path, author in zip(own, authors_of(own), strict=True)
    }


def _tidy(name: str) -> str:
    return " ".join(name.split())[:MAX_NAME_LENGTH] or "?"


def _by_platform(name: str, number: str) -> Signature:
    shown = f"{name} {number}" if names_nobody(name) and name != number else name
    return Signature(shown, Basis.PLATFORM, f"platform:{number}:{name}")


def _is_hers(email: str, name: str) -> bool:
    """Whether the address is made of the name, or of a student's number."""
    box = email.partition("@")[0]
    is_named = any(len(word) > 2 and word in box for word in name_key(name).split())
    is_own = is_named or name_sounds(name) & name_sounds(box) or regex.search(r"\d{3}", box)
    return bool(is_own) and not _A_ROOMS_ACCOUNT.search(f"{box} {name}")


def _by_row(
    path: str, cells: Mapping[str, str], columns: Columns, own_emails: set[str]
) -> Signature:
    """Namesakes share a name, sections a roll number, and a computer room an address."""
    name, number, email = columns.name_in(cells), columns.number_in(cells), email_in(cells)
    is_personal = number or (email in own_emails and _is_hers(email, name))
    if name and not names_nobody(name) and is_personal:
        identity = f"row:{text_digest(repr(columns.identifying(cells)))}"
        return Signature(name, Basis.COLUMNS, identity, number)
    if label := name or number or email:
        return Signature(label, Basis.ROW, number=number)
    return Signature(file_of(path), Basis.NOTHING)


def _by_path(path: str, author: str | None) -> Signature:
    stem = stem_of(path)
    label = author if author and not names_nobody(author) else stem
    number = roll[1] if (roll := _ROLL.search(label) or _ROLL.search(stem)) else ""
    if names_nobody(label) and not number:
        return Signature(label, Basis.NOTHING)
    is_folder = label == author and label not in file_of(path)
    return Signature(label, Basis.FOLDER if is_folder else Basis.FILE_NAME, number=number)
