"""A generated class, in the ways that teachers get one. A layout gives an upload's files."""

import csv
import io
import random
from dataclasses import dataclass

from tests.classes.room import OWN, zipped

WORDS = sorted(
    {word for text in OWN[:5] for word in text.split() if word.isalpha() or len(word) > 3}
)
FIRST_NAMES = ["Asha", "Rahul", "Rahul", "Priya", "देव"]


@dataclass(frozen=True)
class Essay:
    student: int
    name: str
    section: str
    roll: int
    text: str
    draft: int = 1


def essay_text(chance):
    sentences = (" ".join(chance.sample(WORDS, 10)).replace("।", "") for _ in range(4))
    return "। ".join(sentences) + "।"


def generated_class(seed):
    """With namesakes, roll numbers that two sections share, exact copies and second drafts."""
    chance, essays = random.Random(seed), []
    for student in range(chance.randint(4, 7)):
        name = f"{chance.choice(FIRST_NAMES)} {chance.choice(['Verma', 'Verma', 'Das'])}"
        is_copy = student == 1 or (student and chance.random() < 0.3)
        text = chance.choice(essays).text if is_copy else essay_text(chance)
        who = student, name, "AB"[student % 2], student // 2 + 1
        essays.append(Essay(*who, text))
        if chance.random() < 0.25:
            essays.append(Essay(*who, f"{text} {essay_text(chance)}", draft=2))
    return essays


def _zip(path):
    return lambda essays: {"class.zip": zipped([(path(essay), essay.text) for essay in essays])}


def _form(header, row):
    def layout(essays):
        text = io.StringIO()
        csv.writer(text).writerows([[*header, "Essay"], *([*row(e), e.text] for e in essays)])
        return {"responses.csv": text.getvalue()}

    return layout


def _loose(name):
    return lambda essays: [(name(essay), essay.text) for essay in essays]


LAYOUTS = {
    "moodle": _zip(lambda e: f"{e.name}_{700 + e.student}_assignsubmission_file/v{e.draft}.txt"),
    "moodle, blind": _zip(
        lambda e: f"Participant_{700 + e.student}_assignsubmission_file/v{e.draft}.txt"
    ),
    "canvas": _zip(
        lambda e: f"{e.name.lower().replace(' ', '')}_7{e.student}_90{e.student}{e.draft}_a.txt"
    ),
    "canvas, anonymous": _zip(
        lambda e: f"anon_Xk3p{e.student}_{9000 + 2 * e.student + e.draft}_a.txt"
    ),
    "classroom": _zip(lambda e: f"Rain/{e.name} - Rain.txt"),
    "form uploads": _zip(lambda e: f"Nibandh - {e.name}.txt"),
    "topic and roll": _zip(lambda e: f"My village - Roll {e.roll}.txt"),
    "sections": _zip(lambda e: f"9{e.section}/{e.roll:02}.txt"),
    "a folder each": _zip(lambda e: f"{e.name}/essay.txt"),
    "loose, by name": _loose(lambda e: f"{e.name}.txt"),
    "loose, all alike": _loose(lambda e: "Assignment 1.txt"),
    "names alone": _form(["Name"], lambda e: [e.name]),
    "anonymous e-mail": _form(["Email", "Name", "Your name"], lambda e: ["anonymous", "", e.name]),
    "the lab's e-mail": _form(
        ["Email", "Name", "Admission no."],
        lambda e: ["lab@school.example", e.name, 500 + e.student],
    ),
    "year": _form(["Name", "Year of enrolment"], lambda e: [e.name, 2024]),
    "roll and section": _form(
        ["Name", "Roll No", "Section"], lambda e: [e.name, f"{e.roll:0{e.draft}}", e.section]
    ),
    "roll alone": _form(["रोल नंबर"], lambda e: [e.roll]),
}
