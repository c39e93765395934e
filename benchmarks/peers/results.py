"""What is measured of each tool."""

from dataclasses import dataclass
from typing import Literal, NamedTuple


class Time(NamedTuple):
    seconds: float
    basis: Literal["whole", "scaled", "at least"] = "whole"


@dataclass
class Trial:
    """Adding one corpus, and checking the submissions against it."""

    add: Time
    check: Time
    figures: dict[str, float] | None = None


@dataclass
class Result:
    tool: str
    setting: str
    planted: Trial
    large: Trial


class Encoding(NamedTuple):
    """The seconds that a model takes over each set of texts."""

    submissions: float = 0
    planted: float = 0
    large: float = 0


class Command(NamedTuple):
    """A whole command of Milaan's. `texts` names the field of `Encoding` to compare it with."""

    title: str
    seconds: float
    megabytes: float
    texts: str | None = None
