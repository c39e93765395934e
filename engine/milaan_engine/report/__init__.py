"""Similarity and its shares from a text, its matches and the chosen exclusions. Needs no model."""

from milaan_engine.report.choices import UGC, Exclusions, percent, ugc_level
from milaan_engine.report.figures import Passage, Similarity, SourceShare
from milaan_engine.report.layout import Layout
from milaan_engine.report.similarity import GIVEN_TEXT, measure

__all__ = [
    "GIVEN_TEXT",
    "UGC",
    "Exclusions",
    "Layout",
    "Passage",
    "Similarity",
    "SourceShare",
    "measure",
    "percent",
    "ugc_level",
]
