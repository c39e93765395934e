"""Which of a table's columns hold the answers. Contents decide, and headings settle doubts."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.reading.results import TableRow
from milaan_engine.results import Unchecked

SAMPLE_ROWS = 200
_PROSE_WORDS = 8
# No name, date or headline is this long, whatever its heading seems to say.
_ESSAY_WORDS = 30

# An address, or what a quiz or its marker wrote.
# Each student may get another question and other feedback.
_MARKERS = re.compile(
    r".*\[(score|feedback|स्कोर|फ़?ीडबैक|सुझाव)\]|(points|feedback) - .*"
    r"|(right|correct|model|sample|expected) (answer|response)s?( \d+)?|answer key|(सही|आदर्श) उत्तर"
    r"|((teacher|grader|marker|general|quiz)'?s? )(feedback|comments?|remarks?)|feedback comments"
    r"|शिक्षक की टिप्पणी|((home|postal) )?address|(घर का )?पता"
)
# Unlike "Question 1" or "Comments", under which a form's students write.
_BESIDE_PROSE = re.compile("question|prompt|feedback|remarks?|प्रश्न|सवाल")
# These are the teacher's only beside a column that is headed as the answer.
_BESIDE_ANSWERS = re.compile(
    r"(question|prompt|feedback|remarks?|comments?|प्रश्न|सवाल|टिप्पणी)( text)?( ?\d+)?"
)


@dataclass(frozen=True, slots=True)
class _Column:
    place: int
    heading: str
    role: str | None
    cells: list[str]

    @property
    def words(self) -> float:
        return mean([len(cell.split()) for cell in self.cells] or [0])

    @property
    def is_prose(self) -> bool:
        if self.role in (None, "text", "answer"):
            # Many may answer "no idea" to the question to which one hands in an essay.
            longest = max((len(cell.split()) for cell in self.cells), default=0)
            return self.words >= _PROSE_WORDS or longest >= _ESSAY_WORDS
        # "Write an essay (title)" only mentions a title.
        is_mentioned = len(self.heading.split()) > 2 and bool(re.search("[(/]", self.heading))
        return self.words >= (_PROSE_WORDS if is_mentioned else _ESSAY_WORDS)

    @property
    def is_set_text(self) -> bool:
        """The same in most rows. Beside several texts of their own, that is one much-copied one."""
        counts = Counter(self.cells).values()
        own = sum(count == 1 for count in counts)
        is_repeated = len(self.cells) - own > len(self.cells) / 2
        return is_repeated and own < max(2, len(self.cells) / 5)


@dataclass(frozen=True, slots=True)
class Columns:
    answers: list[int]
    # Left out for being the same in most rows, although they could be a copied answer.
    doubtful: Sequence[int] = ()

    def doubts(self, row: TableRow, end: int) -> list[Unchecked]:
        headings = list(row.cells)
        reason = (
            'The column "{name}" has the same text in most rows, and was taken for the question.'
        )
        return [
            Unchecked(end, end, "unread-column", Worded(reason, name=headings[place]))
            for place in self.doubtful
        ]


def choose_columns(
    header: Sequence[str], roles: Sequence[str | None], rows: Sequence[list[str]]
) -> Columns:
    columns = _columns(header, roles, rows[:: max(1, len(rows) // SAMPLE_ROWS)])
    columns = [column for column in columns if not _MARKERS.fullmatch(column.heading)]
    headed = [column for column in columns if column.role == "answer" and column.cells]
    if any(column.is_prose for column in headed):
        columns = [column for column in columns if not _BESIDE_ANSWERS.fullmatch(column.heading)]
    others = [column for column in columns if not _BESIDE_PROSE.fullmatch(column.heading)]
    if any(column.words >= _ESSAY_WORDS and not column.is_set_text for column in others):
        columns = others
    prose = [column for column in columns if column.is_prose and column not in headed]
    varied = [column for column in prose if not column.is_set_text]
    # An archive's other prose is a summary or a caption.
    if not headed and (text := [column for column in varied if column.role == "text"]):
        return Columns([text[0].place])
    if not (varied or any(column.is_prose for column in headed)):
        chosen = headed + prose or [_likeliest(columns)]
        return Columns(sorted(column.place for column in chosen))
    longest = max(column.words for column in headed + varied)
    doubtful = [
        column.place
        for column in prose
        if column not in varied
        and not headed
        and column.words > max(longest, _ESSAY_WORDS)
        and not _BESIDE_ANSWERS.fullmatch(column.heading)
    ]
    return Columns(sorted(column.place for column in headed + varied), doubtful)


def _columns(
    header: Sequence[str], roles: Sequence[str | None], rows: Sequence[list[str]]
) -> list[_Column]:
    return [
        _Column(
            place,
            header[place].lower() if header else "",
            roles[place] if header else None,
            [cell for row in rows if (cell := "".join(row[place : place + 1]).strip(" \n-"))],
        )
        for place in range(len(header) or max(map(len, rows)))
    ]


def _likeliest(columns: Sequence[_Column]) -> _Column:
    """Of a table without prose."""
    headed = [column for column in columns if column.role in ("text", "answer")]
    phrases = [column for column in columns if column.role is None and column.words >= 4]
    if not (headed or phrases):
        raise MilaanError('No column holds prose. Name the one to check "text".', "no-text-column")
    return max(headed or phrases, key=lambda column: column.words)
