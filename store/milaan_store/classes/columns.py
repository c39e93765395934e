"""Which columns of a form's export, or of a class list, say who a row is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import mean

import regex

from milaan_store.classes.students import name_key, number_key

Cells = Mapping[str, str]

_NAME = regex.compile(
    r"(?i)\bname\b|_name|name_|surname|author|^students?$|नाम|^छात्रा?$|^विद्यार्थी$"
)
_PART_OF_NAME = regex.compile(r"(?i)(first|given|middle|last|family|sur)[ _]?name|उपनाम")
_NOT_THE_STUDENT = regex.compile(
    r"(?i)father|mother|parent|guardian|teacher|school|college|file|topic|essay|subject|course"
    r"|user|पिता|माता|अभिभावक|शिक्षक|विद्यालय|स्कूल|विषय|निबंध"
)
# The likelier first.
_NUMBERS = (
    regex.compile(r"(?i)\broll|रोल|अनुक्रमांक"),
    regex.compile(
        r"(?i)admission|enrol+ment|registration|\breg\b|scholar|(student|candidate)[ _](id|no|num)"
        r"|\bid[ _]?(no|num)|प्रवेश|नामांकन|पंजी"
    ),
)
# In a list this is the line's number; a form has no such thing, and asks for a roll number so.
_SERIAL = regex.compile(r"^क्रमांक$")
# These differ each time that one student answers, if they hold a figure.
_CHANGING = regex.compile(
    r"(?i)\btime|\bdate\b|started|completed|submitted|duration|score|marks|points|grade/|status"
    r"|^state$|^id$|^response$|^s\.? ?no\.?$|समय|दिनांक|तारीख|टाइमस्टैम्प|अंक$"
)
# These tell two students apart, but are neither a name nor a number.
_LASTING = regex.compile(r"(?i)\byear\b|birth|admission date|date of admission|वर्ष|जन्म")
_COUNTS_RESPONSES = regex.compile(r"(?i)(start|completion) time")
_YEAR = regex.compile(r"(19|20)\d\d([-–/]\d+)?")
_CLOCK = regex.compile(r"\d:\d\d")
_EMAIL = regex.compile(r"[^@\s]+@[^@\s]+")
_LONGEST = 80


@dataclass(slots=True)
class Columns:
    """By heading. A name may lie in several, and so may the answers."""

    name: list[str] = field(default_factory=list)
    number: str | None = None
    answers: list[str] = field(default_factory=list)

    def name_in(self, cells: Cells) -> str:
        return " ".join(" ".join(cells.get(heading, "") for heading in self.name).split())

    def number_in(self, cells: Cells) -> str:
        """A filler, such as "NA" or 0, is no number."""
        cell = cells.get(self.number or "", "")[:_LONGEST]
        return cell if any(c.isdecimal() and int(c) for c in cell) else ""

    def identifying(self, cells: Cells) -> list[str]:
        """Whatever else may tell two students apart, such as a section or a father's name."""
        others = (
            number_key(cell) if any(map(str.isdecimal, cell)) else name_key(cell)
            for heading, cell in cells.items()
            if heading not in (*self.name, self.number, *self.answers)
            and 0 < len(cell) <= _LONGEST
            and not _changes(heading, cells)
        )
        return [name_key(self.name_in(cells)), number_key(self.number_in(cells)), *sorted(others)]


def _changes(heading: str, cells: Cells) -> bool:
    if heading.lower() == "id":
        # Microsoft Forms' own is the number of the response.
        return any(map(_COUNTS_RESPONSES.search, cells))
    cell = cells[heading]
    is_figure = _CHANGING.search(heading) and any(map(str.isdecimal, cell))
    return not _LASTING.search(heading) and bool(is_figure or _CLOCK.search(cell))


def email_in(cells: Mapping[str, object]) -> str:
    return next((str(cell).lower() for cell in cells.values() if _EMAIL.fullmatch(str(cell))), "")


def is_heading(cell: str) -> bool:
    return len(cell) < _LONGEST and any(one.search(cell) for one in (_NAME, *_NUMBERS))


def guess_columns(rows: Sequence[Cells], answers: Sequence[str] = ()) -> Columns:
    """By heading and by content: a column that says the same in most rows is nobody's."""
    headings = dict.fromkeys(heading for row in rows for heading in row if heading not in answers)
    filled = {heading: [row[heading] for row in rows if row.get(heading)] for heading in headings}
    variety = {heading: len(set(cells)) for heading, cells in filled.items()}
    usable = [h for h in headings if variety[h] and not (_CHANGING.search(h) or _LASTING.search(h))]
    named = [h for h in usable if _NAME.search(h) and not _NOT_THE_STUDENT.search(h)]
    # A form numbers its responses, and has their times too.
    is_form = any(_CHANGING.search(heading) for heading in headings if heading.lower() != "id")
    numbers = (
        heading
        for pattern in ((*_NUMBERS, _SERIAL) if is_form else _NUMBERS)
        for heading in usable
        if pattern.search(heading) and 4 * variety[heading] > len(filled[heading])
        if not _is_shared(filled[heading], heading)
    )
    ids = (heading for heading in headings if heading.lower() == "id" and not is_form)
    number = next(numbers, None) or next(ids, None)
    parts = [heading for heading in named if _PART_OF_NAME.search(heading)]
    whole = [heading for heading in named if heading not in parts]
    if len(parts) > 1:
        return Columns(sorted(parts, key=lambda h: "first" not in h.lower()), number, [*answers])
    unnamed = [
        heading
        for heading in usable
        if heading != number and not _NOT_THE_STUDENT.search(heading)
        if 2 * variety[heading] > len(rows) and _look_like_names(filled[heading])
    ]
    best = max(
        whole or parts or unnamed[:1],
        # Of equals, the form's own question comes after the reader's "author".
        key=lambda h: (_look_like_names(filled[h]), variety[h], h != "author"),
        default=None,
    )
    return Columns([best, *(parts if whole else [])] if best else [], number, [*answers])


def _is_shared(cells: list[str], heading: str) -> bool:
    """A year, or the school's own number, which a small table's few rows do not give away."""
    is_repeated = 2 * len(set(cells)) <= len(cells) + 1 and len(cells) > 1
    return is_repeated and bool(
        _NOT_THE_STUDENT.search(heading) or all(map(_YEAR.fullmatch, cells))
    )


def _look_like_names(cells: list[str]) -> bool:
    return mean(len(c.split()) <= 4 and not regex.search(r"[\d@?।]", c) for c in cells) > 0.7
