"""What a file says of its text beside the words: headings, notes, block quotations and tables."""

from typing import Literal, NamedTuple

# A `mark` is the place that a `note` with the same label refers to. A `file` is one of several
# that make up the text.
Role = Literal["heading", "bookmark", "file", "quote", "note", "mark", "table", "row", "cell"]


class Element(NamedTuple):
    """It is stored as a plain list. Its label is a level or a number, never the writer's words."""

    start: int
    end: int
    role: Role
    label: int = 0

    def moved(self, offset: int, label_offset: int = 0) -> "Element":
        label = self.label + label_offset * (self.role in ("note", "mark"))
        return Element(self.start + offset, self.end + offset, self.role, label)
