"""Tuning a peer on the planted set, then timing and scoring it at its best setting."""

import gc
import random
import time
from collections.abc import Iterator
from functools import cached_property

from benchmarks.peers.peer import Hit, Peer, Setting, Texts, sentences_of
from benchmarks.peers.results import Encoding, Result, Time, Trial
from benchmarks.peers.vectors import seconds_to_encode
from benchmarks.planted_set import PlantedSet, Report

SAMPLE_DOCUMENTS = 1_000


class Bench:
    def __init__(self, planted: PlantedSet) -> None:
        self._planted = planted
        self.encodings: dict[str, Encoding] = {}

    def measure(self, peer: Peer) -> Result:
        print(peer.name, flush=True)
        planted = self._planted
        _, setting = max(self._tried(peer))
        add, check, hits = self._timed(peer, planted.corpus, setting)
        if peer.model:
            # Only the planted corpus has vectors. Indexing is a small part of these peers' time.
            sample, sample_add, sample_check = planted.corpus, add, check
        else:
            documents = random.Random(0).sample(
                list(planted.large_corpus.items()), SAMPLE_DOCUMENTS
            )
            sample = dict(documents)
            sample_add, sample_check, _ = self._timed(peer, sample, setting)
        scale = _characters(planted.large_corpus) / _characters(sample)
        encoding = self._encoding(peer)
        basis = "scaled" if peer.model else "whole"
        return Result(
            peer.name,
            peer.setting.format(**setting._asdict()),
            Trial(
                Time(add + encoding.planted, basis),
                Time(check + encoding.submissions, basis),
                self._score(hits),
            ),
            Trial(
                Time(sample_add * scale + encoding.large, "scaled"),
                Time(sample_check * scale + encoding.submissions, "scaled")
                if peer.scans
                else Time(check + encoding.submissions, "at least"),
            ),
        )

    def _tried(self, peer: Peer) -> Iterator[tuple[float, Setting]]:
        """Each setting with its F1. One search at the lowest threshold serves for the others."""
        for size in peer.sizes:
            *_, hits = self._timed(peer, self._planted.corpus, Setting(size, peer.thresholds[0]))
            f1, threshold = max(
                (self._score([hit for hit in hits if hit.score >= threshold])["f1"], threshold)
                for threshold in peer.thresholds
            )
            setting = Setting(size, threshold)
            print(f"  {peer.setting.format(**setting._asdict())}: F1 {f1:.3f}", flush=True)
            yield f1, setting

    def _timed(self, peer: Peer, corpus: Texts, setting: Setting) -> tuple[float, float, list[Hit]]:
        # No peer should pay for collecting among the other peers' objects.
        gc.disable()
        started = time.perf_counter()
        index = peer.add(corpus, setting)
        added = time.perf_counter()
        hits = peer.check(index, self._planted.submissions, setting)
        checked = time.perf_counter()
        del index
        gc.enable()
        return added - started, checked - added, hits

    def _score(self, hits: list[Hit]) -> dict[str, float]:
        reports: dict[str, Report] = {
            name: {"document": name, "matches": []} for name in self._planted.submissions
        }
        for hit in sorted(hits, key=lambda hit: -hit.score):
            reports[hit.document]["matches"].append(hit._asdict())
        return self._planted.score(list(reports.values()))

    def _encoding(self, peer: Peer) -> Encoding:
        if not peer.model:
            return Encoding()
        if peer.model not in self.encodings:
            seconds = (seconds_to_encode(peer.model, peer.to_encode(s)) for s in self._sentences)
            self.encodings[peer.model] = Encoding(*seconds)
        return self.encodings[peer.model]

    @cached_property
    def _sentences(self) -> list[list[str]]:
        sets = self._planted.submissions, self._planted.corpus, self._planted.large_corpus
        return [[sentence.text for sentence in sentences_of(texts)] for texts in sets]


def _characters(texts: Texts) -> int:
    return sum(map(len, texts.values()))
