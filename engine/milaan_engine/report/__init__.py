"""Similarity and its shares from a text, its matches and the chosen exclusions. Needs no model."""

from milaan_engine.report.choices import REGIONS, Exclusions
from milaan_engine.report.figures import Passage, Similarity, SourceShare
from milaan_engine.report.layout import Layout
from milaan_engine.report.rounding import percent, percents
from milaan_engine.report.similarity import GIVEN_TEXT, measure
from milaan_engine.report.ugc import UGC, ugc_level, ugc_percent

__all__ = [
    "GIVEN_TEXT",
    "REGIONS",
    "UGC",
    "Exclusions",
    "Layout",
    "Passage",
    "Similarity",
    "SourceShare",
    "measure",
    "percent",
    "percents",
    "ugc_level",
    "ugc_percent",
]
