"""What the templates draw. Sizes are shares of the plot, so that text is never scaled."""

from dataclasses import dataclass
from math import ceil, floor, log10
from typing import Any

from babel.dates import format_date
from flask import url_for
from flask_babel import format_decimal, get_locale, gettext, ngettext

from milaan_store.dashboard.figures import Figures, Period, Unit
from milaan_store.dashboard.selection import Selection, band_limits
from milaan_web.dashboard.query import as_arguments

MOST_TICKS = 5
_TICKS: dict[Unit, str] = {"day": "d MMM", "week": "d MMM", "month": "MMM y", "year": "y"}


@dataclass(frozen=True, slots=True)
class Column:
    """`marked` is the part of `value` that is over 10% similar."""

    tick: str
    description: str
    value: int
    marked: int
    address: str


@dataclass(frozen=True, slots=True)
class Columns:
    columns: list[Column]

    @property
    def lines(self) -> range:
        """Round values for the grid, from 0 to the first that no column passes."""
        highest = max(2, *(column.value for column in self.columns))
        power = 10 ** max(0, floor(log10(highest / 4)))
        step = next(n * power for n in (1, 2, 5, 10) if 4 * n * power >= highest)
        return range(0, highest + step, step)


def checks_counted(count: int) -> str:
    return ngettext("%(n)s check", "%(n)s checks", count, n=format_decimal(count))


def reports_address(selection: Selection, **narrower: Any) -> str:
    return url_for("dashboard.reports", **(as_arguments(selection) | narrower))


def over_time(selection: Selection, figures: Figures) -> Columns:
    every = ceil(len(figures.periods) / MOST_TICKS)
    return Columns(
        [
            Column(
                format_date(period.first_day, _TICKS[figures.unit], get_locale())
                if place % every == every // 2
                else "",
                _described(period),
                period.checks,
                period.similar,
                reports_address(selection, **{"from": period.first_day, "to": period.last_day}),
            )
            for place, period in enumerate(figures.periods)
        ]
    )


def _described(period: Period) -> str:
    days = dict.fromkeys((period.first_day, period.last_day))
    return gettext(
        "%(days)s: %(checks)s, %(similar)s of them over 10%%",
        days=" – ".join(format_date(day, "d MMM y", get_locale()) for day in days),
        checks=checks_counted(period.checks),
        similar=format_decimal(period.similar),
    )


def band_name(band: int) -> str:
    return "{}–{}%".format(*band_limits(band))


def spread(selection: Selection, figures: Figures) -> Columns:
    return Columns(
        [
            Column(
                f"{band_limits(band)[1]}",
                f"{band_name(band)}: {checks_counted(count)}",
                count,
                count if band else 0,
                reports_address(selection, band=band),
            )
            for band, count in enumerate(figures.spread)
        ]
    )
