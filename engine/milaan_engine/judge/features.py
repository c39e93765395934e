"""What the judge sees of a region's sentences, and of a passage. Every feature has a name."""

import numpy as np

from milaan_engine.align.cover import Cover, Details, Grid
from milaan_engine.align.passages import Passage

Columns = dict[str, np.ndarray]

# In sentences: how far apart two neighbours' counterparts may lie and still be near.
_NEAR = 3.0
_RARE = 0.8
# A text that is all one passage is likelier derived; beyond this, its length says nothing.
_CONTEXT_WORDS = 100


def sentence_features(grid: Grid) -> Columns:
    """A row for each sentence: how it fits its counterpart, and how those around it fit theirs."""
    here, there, counterparts = grid.here, grid.there, grid.counterparts
    region = grid.region
    vectors = region.document.vectors[region.sentences.start : region.sentences.stop]
    source_vectors = region.source.vectors[region.source_sentences.start + counterparts]
    opens = here.paragraphs
    columns = {
        "translated": here.languages != there.languages[counterparts],
        "mass": np.log(here.masses),
        "source mass": np.log(there.masses[counterparts]),
        "numbers": here.total(here.entries.traits["number"]) / here.masses,
        "rare": here.total(here.entries.traits["weight"] > _RARE) / here.masses,
        "cosine": np.einsum("ij,ij->i", vectors, source_vectors),
        "opens paragraph": opens[:-1],
        "ends paragraph": opens[1:],
        "near the source's start": np.exp(-_source_starts(grid)[counterparts] / 400),
    }
    own = {"fit": grid.counterpart_fits}
    for name, cover in grid.covers.items():
        shares = _shares(cover, counterparts)
        columns |= {f"{name} {feature}": column for feature, column in shares.items()}
        own |= {
            f"{name} {feature}": shares[feature]
            for feature in ("by three", "plain by three", "back by three")
        }
    return columns | {"fit": own["fit"]} | _neighbours(own, grid, opens)


def _shares(cover: Cover, counterparts: np.ndarray) -> Columns:
    own = np.arange(len(counterparts)), counterparts
    by_one, back_by_five = cover.of_sentences(), cover.of_source_sentences(2, 2)
    masses = cover.there.masses
    around = np.abs(np.arange(len(masses)) - counterparts[:, None]) <= 2
    here = cover.here
    near = np.clip(counterparts[here.owners] + [[-1], [0], [1]], 0, len(masses) - 1)
    by_three = cover.forward[near, np.arange(len(here.owners))].max(axis=0)
    by_all, plain = cover.forward.max(axis=0), _is_plain(here)
    return {
        "by one": by_one[own],
        "by three": here.total(by_three) / here.masses,
        "by all": here.total(by_all) / here.masses,
        "plain by three": here.total(by_three * plain) / (here.total(plain) + 0.5),
        "rare missed": np.log1p(here.total((1 - by_all) * ~plain)),
        "by chance": by_one.mean(axis=1),
        "by another": (by_one * ~around).max(axis=1),
        "back by one": cover.of_source_sentences()[own],
        "back by three": cover.of_source_sentences(1, 1)[own],
        "back around": (back_by_five * around) @ masses / (around @ masses),
        "back by chance": back_by_five @ masses / masses.sum(),
    }


def _neighbours(own: Columns, grid: Grid, opens: np.ndarray) -> Columns:
    """Means of `own` over the sentences before, after and in the same paragraph."""
    numbers, counterparts = np.arange(len(grid.here)), grid.counterparts
    steps = numbers - numbers[:, None]
    source_steps = (counterparts - counterparts[:, None]) * np.sign(steps)
    paragraphs = opens[:-1].cumsum()
    groups = {
        "previous": steps == -1,
        "next": steps == 1,
        "before": (steps < 0) * 0.75 ** np.abs(steps),
        "after": (steps > 0) * 0.75 ** np.abs(steps),
        "paragraph": (paragraphs == paragraphs[:, None]) * 0.9 ** np.abs(steps),
    }
    near = np.exp(-np.abs(source_steps) / np.maximum(_NEAR, 1.5 * np.abs(steps)))
    values = np.transpose(list(own.values()))
    columns: Columns = {}
    for group, members in groups.items():
        weights = members * np.sqrt(grid.here.masses)
        totals = weights.sum(axis=1)
        weights = weights / np.maximum(totals, 1e-6)[:, None]
        means = (weights @ values).T
        columns |= {f"{group} {name}": mean for name, mean in zip(own, means, strict=True)}
        columns[f"{group} mass"] = np.log1p(totals)
        columns[f"{group} near"] = (weights * near).sum(axis=1)
        columns[f"{group} in order"] = (weights * np.sign(source_steps)).sum(axis=1)
        columns[f"{group} near fit"] = (weights * near) @ own["fit"]
    return columns


def passage_features(passage: Passage) -> dict[str, float]:
    grid, sentences, stretch = passage.grid, passage.sentences, passage.source_sentences
    masses, source_masses = grid.here.masses[sentences], grid.there.masses[stretch]
    counterparts, fits = grid.counterparts[sentences], grid.counterpart_fits[sentences]
    steps = np.diff(counterparts) if len(counterparts) > 1 else np.array([np.inf])
    odds = passage.region_odds[sentences].clip(-4, 6)
    words, opens = grid.here.words(sentences), grid.here.paragraphs
    document, numbers = grid.region.document, grid.region.sentences[sentences]
    own_words = document.bounds[numbers.stop] - document.bounds[numbers.start]
    features = {
        "translated": np.mean(grid.here.languages[sentences] != grid.there.languages[counterparts]),
        "sentences": np.log(len(masses)),
        "mass": np.log(masses.sum()),
        "source mass": np.log(source_masses.sum()),
        "other words": np.log1p(min(len(document.words) - own_words, _CONTEXT_WORDS) / 20),
        "whole paragraphs": int(opens[sentences.start]) + int(opens[sentences.stop]),
        "numbers": grid.here.entries.traits["number"][words].mean(),
        "near the source's start": np.exp(-_source_starts(grid)[stretch.start] / 400),
        "mean odds": odds @ masses / masses.sum(),
        "total odds": np.arcsinh(odds @ masses / 10),
        "mean fit": fits @ masses / masses.sum(),
        "fit spread": fits.std(),
        "in order": np.mean(steps >= 0),
        "source told": len(set(counterparts.tolist())) / len(source_masses),
        "in step": np.exp(-np.abs(steps - 1) / _NEAR).mean(),
        "distinct counterparts": len(set(counterparts.tolist())) / len(counterparts),
    }
    for name, cover in grid.covers.items():
        forward, backward = cover.of_stretches(sentences, stretch)
        told = cover.of_source_sentences(1, 1)[sentences, stretch].max(axis=0)
        shares = _shares(cover, grid.counterparts)
        local = shares["by three"][sentences]
        features |= {
            f"{name} cover": forward,
            f"{name} source cover": backward,
            f"{name} weakest third": np.quantile(local, 0.3),
            f"{name} source's weakest third": np.quantile(told, 0.3),
        }
        for share in ("by three", "plain by three", "rare missed", "by chance", "back by three"):
            features[f"{name} {share}"] = shares[share][sentences] @ masses / masses.sum()
    return features


def _is_plain(details: Details) -> np.ndarray:
    """Anybody who knows the facts has the names and numbers. Only a reader has the rest too."""
    traits = details.entries.traits
    return (traits["weight"] <= _RARE) & ~traits["number"]


def _source_starts(grid: Grid) -> np.ndarray:
    """An article opens with the facts that everybody knows."""
    return np.array([grid.region.source.spans[number][0] for number in grid.there.sentences])
