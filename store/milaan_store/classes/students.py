"""Whose file is whose. One student's files are never compared, so doubt keeps files apart."""

import secrets
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import regex

from milaan_engine.errors import MilaanError
from milaan_engine.text.sounds import sound_key
from milaan_engine.text.words import split_words
from milaan_store.base import storable
from milaan_store.classes.models import Submission

MAX_NAME_LENGTH = 200

_ROLL_NUMBER = regex.compile(r"(?i)\broll|enrol+ment|student[ _]id|रोल|अनुक्रमांक")
_EXTENSION = regex.compile(r"\.[A-Za-z]\w{1,4}$")
# A browser numbers the second download of an export.
_DOWNLOAD_NUMBER = regex.compile(r"(?i) ?\(\d+\)(?=\.(?:zip/|(?:csv|xlsx?):))")
_DRAFT = regex.compile(r"(?i)(?<=.)[ _-]+(?:draft|final|revised|v(?=\d)|मसौदा|अंतिम)[ _-]*\d*$")
_NOBODY = regex.compile(
    r"(?i)(?:[\W\d_]|my|new|hindi|english|essay|assignment|answers?|homework|doc(?:ument)?|file"
    r"|text|untitled|scan|img|image|submission|student|निबंध|निबन्ध|उत्तर|लेख|गृहकार्य)*+"
)


@dataclass(frozen=True, slots=True)
class Signature:
    """What an upload says about one of its documents."""

    # Starts with "id:", "name:" or "file:".
    identity: str
    student: str
    file: str
    # False if `student` is no more than a file's name such as "essay" or "07".
    is_name: bool = True
    # How the first name beside a roll number sounds. Sections repeat those numbers.
    first_name: str = ""


def valid_student(name: str) -> str:
    name = " ".join(storable(name).split())
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise MilaanError(f"A student's name has 1 to {MAX_NAME_LENGTH} characters.", "invalid")
    return name


def name_key(name: str) -> str:
    return " ".join(word.fold for word in split_words(name.replace("_", " "))) or name


def signature_of(path: str, details: dict[str, Any], student: str | None = None) -> Signature:
    path = _DOWNLOAD_NUMBER.sub("", storable(path))
    file = path.rpartition("/")[2][-MAX_NAME_LENGTH:] or "file"
    if student:
        return Signature(f"name:{name_key(student)}", student, file)
    roll = next((value for key, value in details.items() if _ROLL_NUMBER.search(key)), None)
    number = details.get("author_id") or roll or details.get("email")
    author = storable(" ".join(str(details.get("author") or number or "").split()))
    if author := author[:MAX_NAME_LENGTH]:
        identity = f"id:{number}".lower() if number else f"name:{name_key(author)}"
        is_typed = roll and not details.get("author_id")
        first_name = sound_key(name_key(author).split()[0]) if is_typed else ""
        return Signature(identity, author, file, first_name=first_name)
    stem = _DRAFT.sub("", _EXTENSION.sub("", file)) or file
    if _NOBODY.fullmatch(stem) or ":" in stem:
        return Signature(f"file:{path}", stem, file, is_name=False)
    return Signature(f"file:{path.removesuffix(file)}{stem}", stem, file)


def new_code(taken: set[int]) -> int:
    """Adds it to `taken`."""
    while (code := 10_000 + secrets.randbelow(90_000)) in taken:
        pass
    taken.add(code)
    return code


def _first_name(submission: Submission) -> str:
    """As it was uploaded, whatever it has been corrected to."""
    return signature_of(submission.file, submission.details).first_name


class Register:
    """Finds the student of each document of one upload, among those of the earlier uploads."""

    def __init__(self, earlier: Sequence[Submission], arriving: Iterable[Signature]) -> None:
        self._codes = {submission.code for submission in earlier}
        self._known: dict[str, list[Submission]] = defaultdict(list)
        self._by_name: dict[str, dict[int, Submission]] = defaultdict(dict)
        for submission in earlier:
            self._known[submission.identity].append(submission)
            self._by_name[name_key(submission.student)][submission.code] = submission
        names = {one.identity: name_key(one.student) for one in arriving}
        self._arriving = Counter(names.values())
        self._new: dict[tuple[str, str], tuple[int, str]] = {}

    def student_of(self, signature: Signature) -> tuple[int, str]:
        """The code and the name, as corrected."""
        if earlier := self._earlier(signature):
            return earlier.code, earlier.student
        person = signature.identity, signature.first_name
        if person not in self._new:
            self._new[person] = new_code(self._codes), signature.student
        return self._new[person]

    def _earlier(self, signature: Signature) -> Submission | None:
        known = self._known.get(signature.identity, [])
        if signature.first_name:
            known = [one for one in known if _first_name(one) in ("", signature.first_name)]
        # "07.txt" may be a roll number, but everybody has an "essay.docx".
        if known and (signature.is_name or any(map(str.isdigit, signature.student))):
            return next((one for one in known if one.file == signature.file), known[0])
        key = name_key(signature.student)
        namesakes = list(self._by_name.get(key, {}).values())
        if not signature.is_name or len(namesakes) != 1 or self._arriving[key] > 1:
            return None
        numbered = all(one.identity.startswith("id:") for one in (signature, namesakes[0]))
        return None if numbered else namesakes[0]
