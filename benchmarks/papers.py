"""The papers' scorers on public data. Run `milaan papers setup --data FOLDER` first.

Whatever set-up fitted to a set is fitted again here for each fold of that set.
"""

import time
from collections import Counter
from functools import cached_property
from itertools import product
from pathlib import Path

import click
import numpy as np
from scipy.stats import pearsonr, spearmanr
from sklearn.metrics import f1_score
from sklearn.model_selection import KFold, PredefinedSplit, train_test_split

from milaan_engine.scorers.names import OPTIONS
from milaan_engine.scorers.papers.agarwal.cuts import fit_cuts
from milaan_engine.scorers.papers.agarwal.svm import SvmAligner, fit_weights, lessons_from
from milaan_engine.scorers.papers.agarwal.system import cluster_aligner
from milaan_engine.scorers.papers.agarwal.thresholds import best_thresholds, trial_scores
from milaan_engine.scorers.papers.bhargava.features import feature_table
from milaan_engine.scorers.papers.bhargava.system import BitsSystem, task_rows
from milaan_engine.scorers.papers.loading import link_features, load_aligner
from milaan_engine.scorers.papers.parsing import measure_parser
from milaan_engine.scorers.papers.resources import sources
from milaan_engine.scorers.papers.resources.fitting import Examples
from milaan_engine.scorers.papers.resources.layout import SCORERS, Layout
from milaan_engine.scorers.papers.resources.library import Library
from milaan_engine.scorers.papers.resources.pairs import read_pairs
from milaan_engine.scorers.papers.resources.parser_training import hold_out
from milaan_engine.scorers.papers.resources.treebanks import read_treebanks
from milaan_engine.scorers.registry import load_scorer
from milaan_engine.text.folds import fold
from milaan_engine.text.words import split_words

# Section 6 of Agarwal et al.
FAILURES = {
    "world knowledge": (
        "राम भक्तों के अनुसार दीवाली वाले दिन अयोध्या के राजा राम लंका के अत्याचारी राजा रावण "
        "का वध करके घर लौटे थे ।",
        "हिंदू मान्यताओं में राम भक्तों के अनुसार भगवान श्री रामचंद्रजी असुरी वृत्तियों के प्रतीक "
        "रावणादि का संहार करके अयोध्या लौटे थे ।",
    ),
    "event in several words": (
        "पंछी नदी में स्नान कर रहा है ।",
        "पंछी अपने आप को तालाब में धो रहा है ।",
    ),
    "metaphor": (
        "पीएम मोदी ने धनियावा - बिहार शरीफ रेल लाइन को भी हरी झंडी दिखाई ।",
        "प्रधानमंत्री नरेन्द्र मोदी ने धनियावा - बिहार शरीफ रेल लाइन का उद्घाटन किया ।",
    ),
}
VARIANTS = [
    (system, options)
    for system in ("rules", "clusters", "svm")
    for options in product(*OPTIONS[system])
]


def row(*cells: object) -> None:
    shown = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("| " + " | ".join(shown) + " |", flush=True)


def correlations(scores, gold) -> tuple[float, float]:
    return pearsonr(scores, gold).statistic, spearmanr(scores, gold).statistic


def agreement(guessed, gold) -> tuple[float, float]:
    return np.mean(guessed == gold), f1_score(gold, guessed, average="macro")


class Benchmark:
    def __init__(self, data: Path, plot: Path) -> None:
        self.data, self.plot = data, plot
        self.library = Library(Layout.in_cache())
        self.dpil = Examples(self.library, read_pairs(data / sources.LABELLED, "label"))
        self.semrel = Examples(self.library, read_pairs(data / sources.SCORED, "score"))
        self.stsb = Examples(self.library, read_pairs(data / "pairs/stsb-hi-test.jsonl", "score"))
        self.labels = np.array(self.dpil.gold.answers)
        self.dpil_folds = list(PredefinedSplit(self.dpil.gold.folds).split())
        self.semrel_folds = list(
            KFold(6, shuffle=True, random_state=0).split(self.semrel.gold.texts)
        )

    def parser(self) -> None:
        _, held_out = hold_out(read_treebanks(sorted(self.data.glob(sources.PARSER_TREEBANKS))))
        print(f"{len(held_out)} held-out sentences, with the treebank's own tokens")
        for name, share in measure_parser(self.library.parser, held_out).items():
            row(name, share)

    def scores(self) -> None:
        row("scorer", "SemRel Pearson", "Spearman", "STS-B Pearson", "Spearman", "link accuracy")
        for system, options in VARIANTS:
            links = "-"
            if system == "rules":
                semrel = self._fitted_scores(self.semrel, system, options)
            elif system == "clusters":
                semrel = self._clusters_by_fold(*options)
            else:
                semrel, links = self._svm_by_fold(options)
            stsb = self._fitted_scores(self.stsb, system, options)
            row(":".join((system, *options)), *self._both(semrel, stsb), links)
        bits = BitsSystem(self._table, self.labels, "forest", "plain", "task2")
        scores = ([c.score for c in bits.judge(s.trees)] for s in (self.semrel, self.stsb))
        row("bits", *self._both(*scores), "-")

    def labelling(self) -> None:
        row("scorer", "3 labels: accuracy", "F", "P or NP: accuracy", "NP taken for a match")
        for system, options in VARIANTS:
            scores = np.array(self._fitted_scores(self.dpil, system, options))
            guessed = self.labels.copy()
            for train, test in self.dpil_folds:
                cuts = fit_cuts(scores[train], self.labels[train])
                guessed[test] = [cuts.label(score) for score in scores[test]]
            right = (guessed == "NP") == (self.labels == "NP")
            two = right[self.labels != "SP"].mean()
            false = 1 - right[self.labels == "NP"].mean()
            row(":".join((system, *options)), *agreement(guessed, self.labels), two, false)

    def bits(self) -> None:
        row("scorer", "75/25: accuracy", "F", "by fold: accuracy", "F", "NP taken for a match")
        classifiers, feature_sets, tasks = OPTIONS["bits"]
        for task, features, classifier in product(tasks, feature_sets, classifiers):
            options = (classifier, features, task)
            rows = np.flatnonzero(task_rows(self.labels, task))
            split = train_test_split(
                rows, test_size=0.25, random_state=0, stratify=self.labels[rows]
            )
            guessed = self.labels.copy()
            for train, test in self.dpil_folds:
                guessed[test] = self._classify(train, test, options)
            row(
                ":".join(("bits", *options)),
                *agreement(self._classify(*split, options), self.labels[split[1]]),
                *agreement(guessed[rows], self.labels[rows]),
                np.mean(guessed[self.labels == "NP"] != "NP"),
            )

    def examples(self) -> None:
        vectors, (root, flew) = self.library.vectors, map(fold, ("उड़", "उड़े"))
        row("उड़, उड़े: cosine", float(vectors[root] @ vectors[flew]), vectors.in_top(flew, root))
        row("scorer", *FAILURES)
        for name in ("default", *SCORERS):
            comparisons = load_scorer(name).compare(list(FAILURES.values()))
            row(name, *(f"{c.score:.1f} {c.label}" for c in comparisons))

    def speed(self) -> None:
        row("scorer", "sentences a second", "a CPU second")
        for number, name in enumerate(("default", *SCORERS)):
            scorer = load_scorer(name)
            scorer.compare(self.semrel.gold.texts[:2])
            # Other pairs for each, since the scorers share what they have worked out for a word.
            pairs = self.dpil.gold.texts[number::5]
            wall, cpu = time.perf_counter(), time.process_time()
            scorer.compare(pairs)
            spent = (time.perf_counter() - wall, time.process_time() - cpu)
            row(name, *(round(2 * len(pairs) / seconds) for seconds in spent))

    def default(self) -> None:
        """It was fitted to DPIL and SemRel, so only STS-B can measure it."""
        scores = [comparison.score for comparison in load_scorer().compare(self.stsb.gold.texts)]
        row("default: STS-B Pearson, Spearman", *correlations(scores, self.stsb.gold.answers))

    def plots(self) -> None:
        """Figures 1 and 2 of Bhargava et al."""
        from matplotlib.figure import Figure

        counts = Counter()
        for texts, label in zip(self.dpil.gold.texts, self.labels, strict=True):
            first, second = ({word.fold for word in split_words(text)} for text in texts)
            counts[label, len(first & second)] += 1
        common = range(max(number for _, number in counts) + 1)
        figure = Figure(figsize=(9, 3.2), layout="constrained")
        tasks = {"Task 1": ("P", "NP"), "Task 2": ("P", "NP", "SP")}
        for axes, task in zip(figure.subplots(1, 2, sharey=True), tasks, strict=True):
            for label in tasks[task]:
                axes.plot(common, [counts[label, n] for n in common], marker=".", label=label)
            axes.set(title=task, xlabel="Words in common", ylabel="Pairs")
            axes.legend()
        figure.savefig(self.plot)
        print(f"Wrote {self.plot}")

    @cached_property
    def _table(self) -> np.ndarray:
        return feature_table(self.dpil.trees)

    @cached_property
    def _teachers(self) -> dict[str, list]:
        """For each method, `clusters` with its thresholds chosen without each SemRel fold."""
        gold, clusters = np.array(self.semrel.gold.answers), self.library.clusters
        teachers = {}
        for method in OPTIONS["clusters"][0]:
            trials = trial_scores(self.semrel.pairs(method), clusters)
            teachers[method] = [
                cluster_aligner(clusters, best_thresholds(trials[..., train], gold[train]))
                for train, _ in self.semrel_folds
            ]
        return teachers

    def _both(self, semrel, stsb) -> tuple[float, ...]:
        first = correlations(semrel, self.semrel.gold.answers)
        return first + correlations(stsb, self.stsb.gold.answers)

    def _fitted_scores(self, examples: Examples, system: str, options) -> list[float]:
        align, method, lift_conjuncts = load_aligner(self.library, system, options)
        return [align(pair).score for pair in examples.pairs(method, lift_conjuncts)]

    def _clusters_by_fold(self, method: str) -> np.ndarray:
        pairs = self.semrel.pairs(method)
        scores = np.zeros(len(pairs))
        for align, (_, test) in zip(self._teachers[method], self.semrel_folds, strict=True):
            scores[test] = [align(pairs[n]).score for n in test]
        return scores

    def _svm_by_fold(self, options) -> tuple[np.ndarray, str]:
        pairs, gold = self.semrel.pairs(), np.array(self.semrel.gold.answers)
        features = link_features(self.library, *options)
        scores, right, linked = np.zeros(len(pairs)), [], []
        for teacher, parts in zip(self._teachers["top20"], self.semrel_folds, strict=True):
            taught, (rows, answers) = (
                features.examples(lessons_from(teacher, [pairs[n] for n in part], gold[part]))
                for part in parts
            )
            weights = fit_weights(*taught)
            scores[parts[1]] = [SvmAligner(features, weights)(pairs[n]).score for n in parts[1]]
            right += list((rows @ weights[:-1] + weights[-1] > 0) == answers)
            linked += list(answers)
        return scores, f"{np.mean(right):.3f} of {len(right)}, {np.mean(linked):.0%} linked"

    def _classify(self, train, test, options) -> np.ndarray:
        system = BitsSystem(self._table[train], self.labels[train], *options)
        return np.array([comparison.label for comparison in system.classify(self._table[test])])


SECTIONS = ("parser", "scores", "labelling", "bits", "examples", "speed", "default", "plots")


@click.command()
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--plot", type=click.Path(path_type=Path), default="common-words.png")
@click.argument("sections", type=click.Choice(SECTIONS), nargs=-1)
def main(data: Path, plot: Path, sections: tuple[str, ...]) -> None:
    benchmark = Benchmark(data, plot)
    for section in sections or SECTIONS:
        print(f"\n## {section}")
        getattr(benchmark, section)()


if __name__ == "__main__":
    main()
