"""The resources in the user's cache folder, each loaded when first used."""

import json
from functools import cached_property
from typing import Any

from milaan_engine.scorers.papers.agarwal.equivalence import Clusters
from milaan_engine.scorers.papers.agarwal.similarity import WordSimilarity
from milaan_engine.scorers.papers.parsing import Parser
from milaan_engine.scorers.papers.resources.layout import Layout
from milaan_engine.scorers.papers.resources.vectors import Vectors, read_vectors
from milaan_engine.scorers.papers.resources.wordnet import WordNet


class Library:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout

    @cached_property
    def parser(self) -> Parser:
        return Parser(self.layout.path("parser"))

    @cached_property
    def tagger(self) -> Parser:
        return Parser(self.layout.path("parser"), dependencies=False)

    @cached_property
    def vectors(self) -> Vectors:
        with self.layout.reading("vectors") as path:
            return Vectors(*read_vectors(path))

    @cached_property
    def wordnet(self) -> WordNet:
        return WordNet(self.layout.path("wordnet"))

    @cached_property
    def clusters(self) -> Clusters:
        return Clusters(self.read_json("treebank"), self.vectors)

    def similarity(self, method: str) -> WordSimilarity:
        return WordSimilarity(self.wordnet, self.vectors, method)

    def read_json(self, part: str) -> Any:
        with self.layout.reading(part) as path:
            return json.loads(path.read_text(encoding="utf-8"))
