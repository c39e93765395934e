"""The results as Markdown."""

from collections.abc import Iterable

from benchmarks.peers.results import Command, Encoding, Result, Time

_FOUND = ("verbatim", "fragment", "disguised", "edited", "paraphrased", "translated")
_FLAGGED = ("original", "same-story")
_MARKS = {"whole": "", "scaled": "≈ ", "at least": "≥ "}


def tables(results: list[Result], commands: list[Command], labse: Encoding | None) -> str:
    parts = [_accuracy(results), _speed(results)]
    if commands:
        parts.append(_commands(commands, labse))
    return "\n\n".join(parts)


def _accuracy(results: list[Result]) -> str:
    scored = [(result.tool, result.planted.figures) for result in results]
    scored += [(f"{result.tool}, large corpus", result.large.figures) for result in results]
    rows = [
        [
            tool,
            f"{figures['f1']:.3f}",
            *(f"{figures[f'recall {kind}']:.1%}" for kind in _FOUND),
            *(f"{figures[f'false {kind}']:.2%}" for kind in _FLAGGED),
        ]
        for tool, figures in scored
        if figures
    ]
    return _table(["Tool", "F1", *_FOUND, *(f"flagged: {kind}" for kind in _FLAGGED)], rows)


def _speed(results: list[Result]) -> str:
    head = ["Tool", "Setting", "Add, planted", "Check, planted", "Add, large", "Check, large"]
    rows = []
    for result in results:
        times = result.planted.add, result.planted.check, result.large.add, result.large.check
        rows.append([result.tool, result.setting, *map(_time, times)])
    legend = "≈ is scaled up from a sample. ≥ repeats the planted corpus's time, as a lower bound."
    return f"{_table(head, rows)}\n\n{legend}"


def _commands(commands: list[Command], labse: Encoding | None) -> str:
    rows = []
    for command in commands:
        beside = ["", ""]
        if labse and command.texts:
            seconds = getattr(labse, command.texts)
            beside = [_time(Time(seconds, "scaled")), _figure(seconds / command.seconds)]
        memory = f"{command.megabytes:,.0f} MB"
        rows.append([command.title, _time(Time(command.seconds)), memory, *beside])
    head = ["Milaan's command", "Time", "Peak memory", "LaBSE encoding its texts", "Times as fast"]
    return _table(head, rows)


def _time(time: Time) -> str:
    if time.seconds < 200:
        amount = f"{_figure(time.seconds)} s"
    elif time.seconds < 2 * 3600:
        amount = f"{_figure(time.seconds / 60)} min"
    else:
        amount = f"{_figure(time.seconds / 3600)} h"
    return _MARKS[time.basis] + amount


def _figure(number: float) -> str:
    return f"{number:,.{2 if number < 1 else 1 if number < 10 else 0}f}"


def _table(head: list[str], rows: Iterable[list[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in (head, *rows)]
    lines.insert(1, "|---" * len(head) + "|")
    return "\n".join(lines)
