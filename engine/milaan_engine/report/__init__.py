"""Similarity and its shares from a text, its matches and the chosen exclusions. Needs no model."""

from milaan_engine.report.choices import UGC, Exclusions, percent, ugc_level
from milaan_engine.report.layout import Layout
from milaan_engine.report.similarity import Passage, Similarity, SourceShare, measure

__all__ = [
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
