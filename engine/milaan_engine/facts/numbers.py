"""A number that gave way to another. One that is merely left out is no change."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from math import isclose
from typing import NamedTuple

from milaan_engine.facts.sides import Side
from milaan_engine.text.number_words import DOUBTFUL, UNITS
from milaan_engine.text.numbers import read_numbers
from milaan_engine.text.word_lists import folded

_REACH = 2
# A scale that a range shares (10-12 लाख) or that is abbreviated ($5m) is not a new number.
_SCALE_HINTS = folded("m k b से to hazar hazaar hajar")
# These are no sign that एक or one is a number, so the languages do not list them.
_UNITS = UNITS | {
    word: unit
    for unit, words in {
        "day": "दिन दिवसीय रोज़ day",
        "week": "हफ़्तों",
        "fortnight": "पखवाड़ा पखवाड़े पखवारे fortnight",
        "month": "महीनों",
        "year": "सालों वर्षों बरस",
        "decade": "दशक दशकों decade decades",
        "century": "सदी सदियों शताब्दी century centuries",
        "quintal": "क्विंटल कुंतल quintal quintals",
        "gram": "ग्राम grams",
        "acre": "एकड़ acre acres",
        "hectare": "हेक्टेयर hectare hectares",
    }.items()
    for word in folded(words)
}
_DAYS = {"day": 1, "week": 7, "fortnight": 14, "month": 30, "year": 365, "decade": 3650}
_HOURS = {"second": 1 / 3600, "minute": 1 / 60, "hour": 1} | {u: 24 * n for u, n in _DAYS.items()}
# Two weeks are 15 days, and a month is four weeks.
_ROUGHLY = 0.15
_ABOUT = folded("""
करीब करीबन लगभग तकरीबन अधिक ज़्यादा ऊपर पार आसपास about around nearly almost roughly approximately
over more
""")


class Figure(NamedTuple):
    first: int
    last: int
    value: float
    sure: bool


def number_changed(a: Side, b: Side) -> bool:
    ours = figures_of(a)
    theirs = figures_of(b) if ours else []
    only_ours, only_theirs = _missing(a, ours, b, theirs), _missing(b, theirs, a, ours)
    if any(_is_replaced(a, x, b, y) for x, y in _in_one_slot(a, only_ours, b, only_theirs)):
        return True
    return _exchanged(a, ours, b, theirs)


def figures_of(side: Side) -> list[Figure]:
    numbers = list(read_numbers(side.text, side.words, doubtful=True))
    sure = set(numbers if DOUBTFUL.isdisjoint(side.folds) else read_numbers(side.text, side.words))
    return [
        Figure(side.position(n.start), side.position(n.end - 1), n.value, n in sure)
        for n in numbers
    ]


def _missing(side: Side, ours: list[Figure], other: Side, theirs: list[Figure]) -> list[Figure]:
    values = {figure.value for figure in theirs}
    written = {_digits(other, figure) for figure in theirs}
    return [
        figure
        for figure in ours
        if figure.value not in values
        and not (_lacks_scale(side, figure) and _digits(side, figure) in written)
    ]


def _digits(side: Side, figure: Figure) -> str:
    return side.folds[figure.first].rstrip("mkb")


def _lacks_scale(side: Side, figure: Figure) -> bool:
    word, after = side.folds[figure.last], figure.last + 1
    if not word[0].isdigit():
        return False
    ranged = after < len(side.words) and side.gap_before(after) in ("-", "–")
    return ranged or word[-1] in _SCALE_HINTS or side.fold(after) in _SCALE_HINTS


def _counts_the_same(a: Side, x: Figure, b: Side, y: Figure) -> bool:
    counted = a.content(range(x.last + 1, min(x.last + 2, len(a.words))))
    return y.last + 1 in a.linked_to(counted) and bool(b.content([y.last + 1]))


def _in_one_slot(
    a: Side, ours: list[Figure], b: Side, theirs: list[Figure]
) -> Iterator[tuple[Figure, Figure]]:
    """The pairs of numbers that have linked words around them."""
    near = defaultdict(list)
    for y in theirs:
        for at in chain(*b.neighbours(y.first, y.last, _REACH)):
            near[at].append(y)
    for x in ours:
        for at in a.linked_to(chain(*a.neighbours(x.first, x.last, _REACH))):
            yield from ((x, y) for y in near[at])


def _is_replaced(a: Side, x: Figure, b: Side, y: Figure) -> bool:
    if _is_rounded(a, x, y) or _is_rounded(b, y, x) or _units_differ(a, x, b, y):
        return False
    if not (x.sure and y.sure):
        return (x.sure or y.sure) and _counts_the_same(a, x, b, y)
    return is_year(x) == is_year(y) or _counts_the_same(a, x, b, y)


def may_be_retold(source: Side, x: Figure, retelling: Side, y: Figure) -> bool:
    """Whether y may be x: rounded, abbreviated, or in another unit of time."""
    if x.value == y.value or _is_rounded(source, x, y) or _is_about(x, retelling, y):
        return True
    if _is_short_for(source, x, retelling, y) or _is_short_for(retelling, y, source, x):
        return True
    if {_unit(source, x), _unit(retelling, y)} <= _HOURS.keys():
        return _units_differ(source, x, retelling, y)
    # 1975-76
    return is_year(x) and x.value % 100 == y.value and retelling.gap_before(y.first) in ("-", "–")


def _is_short_for(side: Side, short: Figure, other: Side, full: Figure) -> bool:
    scaled = [short.value * scale for scale in (1e3, 1e6, 1e9)]
    has_its_digits = _digits(side, short) == _digits(other, full) or full.value in scaled
    return has_its_digits and _lacks_scale(side, short)


def _is_about(exact: Figure, side: Side, rough: Figure) -> bool:
    """2,140 may be told as "over 2,000", but 700 not as "about 800"."""
    digits = f"{rough.value:.0f}"
    step = 10 ** (len(digits) - len(digits.rstrip("0")))
    near = (side.fold(at) for at in range(rough.first - 2, rough.last + 4))
    is_round = step > 1 and abs(exact.value - rough.value) < min(step, _ROUGHLY * exact.value)
    return is_round and not _ABOUT.isdisjoint(near)


def _is_rounded(side: Side, exact: Figure, rough: Figure) -> bool:
    """28.2 लाख may be told as 28 लाख, and 64.7 as 65."""
    whole, point, decimals = side.folds[exact.first].partition(".")
    if not (whole.isdecimal() and decimals.isdecimal() and exact.value):
        return False
    written = float(whole + point + decimals)
    told = rough.value * written / exact.value
    forms = [round(written, places) for places in range(min(len(decimals), 3))] + [float(whole)]
    return any(isclose(told, form) for form in forms)


def _units_differ(a: Side, x: Figure, b: Side, y: Figure) -> bool:
    """Then the numbers may mean the same: two days are 48 hours, but not 72."""
    ours, theirs = _unit(a, x), _unit(b, y)
    if ours is None or theirs is None or ours == theirs:
        return False
    if ours in _HOURS and theirs in _HOURS:
        return isclose(x.value * _HOURS[ours], y.value * _HOURS[theirs], rel_tol=_ROUGHLY)
    return True


def _unit(side: Side, figure: Figure) -> str | None:
    return _UNITS.get(side.fold(figure.last + 1))


def is_year(figure: Figure) -> bool:
    return 1500 <= figure.value <= 2100


def _exchanged(a: Side, ours: list[Figure], b: Side, theirs: list[Figure]) -> bool:
    """The same numbers on other things: 5 मरे, 20 घायल against 20 मरे, 5 घायल."""
    pairs = _in_one_slot(a, _sole_counts(a, ours), b, _sole_counts(b, theirs))
    counted = {(x.value, y.value) for x, y in pairs if _counts_the_same(a, x, b, y)}
    return any(x != y and (y, x) in counted for x, y in counted)


def _sole_counts(side: Side, figures: list[Figure]) -> list[Figure]:
    """Links cannot tell apart two numbers of one unit: 5 रुपये और 20 रुपये."""
    units = {x: side.stem(x.last + 1) for x in figures if x.sure and side.fold(x.last + 1)}
    uses = Counter(units.values())
    return [figure for figure, unit in units.items() if uses[unit] == 1]
