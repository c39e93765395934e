"""F1 on the planted set, against the time for the whole job."""

from pathlib import Path

from benchmarks.peers.milaan import NAME
from benchmarks.peers.results import Result
from matplotlib.figure import Figure

_TICKS = {1: "1 s", 10: "10 s", 60: "1 min", 600: "10 min", 3600: "1 h", 36000: "10 h"}


def draw(results: list[Result], path: Path) -> None:
    figure = Figure(figsize=(8, 4.5), layout="constrained")
    axes = figure.subplots()
    times = [result.planted.add.seconds + result.planted.check.seconds for result in results]
    for result, seconds in zip(results, times, strict=True):
        assert result.planted.figures
        f1 = result.planted.figures["f1"]
        colour = "#c2410c" if result.tool == NAME else "#334155"
        fill = colour if result.planted.add.basis == "whole" else "white"
        axes.scatter(seconds, f1, s=70, facecolor=fill, edgecolor=colour, linewidth=1.8, zorder=2)
        label = f"{result.tool}\n{f1:.3f}"
        axes.annotate(label, (seconds, f1), (9, 0), textcoords="offset points", va="center")
    axes.set_xscale("log")
    axes.set_xticks(list(_TICKS), list(_TICKS.values()))
    axes.set_xlim(min(times) / 3, max(times) * 12)
    axes.set_ylim(axes.get_ylim()[0] - 0.03, 1)
    axes.minorticks_off()
    axes.set_xlabel(
        "Time to add the corpus and check the submissions (hollow: scaled from a sample)"
    )
    axes.set_ylabel("F1")
    axes.set_title("Accuracy and speed on the planted set", loc="left")
    axes.grid(color="#e2e8f0")
    axes.spines[["top", "right"]].set_visible(False)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=130)
