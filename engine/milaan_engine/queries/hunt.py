"""The search for one text's sources: each query and each page is chosen by what came before.

Every guess at a source has a weight. A query is the one that would find most weight. The guesses
that it would have found then lose theirs, and so do those whose passage a fetched page explains.
"""

import re
from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from milaan_engine.queries.guesses import Guesses, by_chance
from milaan_engine.queries.prose import Sentence
from milaan_engine.queries.service import FEW_HITS, Hit, Service
from milaan_engine.queries.terms import Terms, stems_of
from milaan_engine.text.folds import fold
from milaan_engine.text.stems import stem

MOST_WORDS, MOST_STRICT_WORDS = 12, 6
# So many first words are tried for a strict query.
SEEDS = 12
# In a lenient query: what a word gains as its repeats double, and loses once it has been sent.
REPEAT_BITS, USED_FACTOR = 5.0, 0.7
# No query is sent for less than this share of all weight.
LEAST_GAIN = 0.001

# The share of a passage's rare words, beyond chance, at which a page as likely as not explains it.
COPY_COVER, REWRITE_COVER, COVER_SPREAD = 0.55, 0.4, 0.07
USUAL_PAGE_STEMS = 130

SNIPPET_ODDS_A_BIT, MOST_SNIPPET_BITS = 0.14, 60
# A passage is more often taken from a long article than from a stub.
USUAL_SIZE, LONG_SIZE = 10_000, 40_000
# For a hit whose title the text names, and for that article in the other language.
TITLE_ODDS, TWIN_ODDS = 4.0, 1.0
# That a guess's source is none of the hits.
UNSEEN_ODDS = 0.3

# The site's name, or what tells namesakes apart.
_AFTER_TITLE = re.compile(r"\s[-–—|(].*")


class Hunt:
    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self._terms = Terms.of(sentences)
        self._guesses = Guesses.of(sentences, self._terms)
        self._stems = [stem(fold(word)) for word in self._terms.words]
        self._unexplained = np.ones(len(self._guesses.in_source), np.float32)
        # For each hit that is not read yet: the odds that it is each guess's source.
        self._odds: dict[str, np.ndarray] = {}
        self._taken: set[str] = set()

    def service(self, *, is_strict: bool) -> Service:
        return Service(is_strict, np.ones_like(self._unexplained))

    def next_query(self, service: Service) -> list[str]:
        """No words if nothing is left to ask. Otherwise `answered` must follow."""
        weights = self._unexplained * service.missed
        query = self._strict(weights, service)
        if query and not service.is_strict:
            query = self._lenient(query, weights, service)
        if not query or service.has_asked(query):
            return []
        if weights @ self._finds(query, service) < LEAST_GAIN * len(weights):
            return []
        service.asked.append(query)
        return [self._terms.words[term] for term in query]

    def answered(self, service: Service, hits: Sequence[Hit] | None) -> None:
        """None if the service failed."""
        query = service.asked[-1]
        finds = self._finds(query, service)
        if hits is not None and (service.is_strict or len(hits) < FEW_HITS):
            # Only a source with every word can be among them, and a short list will be read.
            has_all = self._guesses.in_source[:, query].all(axis=1)
            service.missed *= 1 - has_all * np.maximum(finds, 2 / max(len(hits), 2))
        else:
            service.missed *= 1 - finds
        if hits is not None:
            service.learn(hits)
            for rank, hit in enumerate(hits, 1):
                self._weigh(hit, query, finds / rank)

    def next_page(self) -> str | None:
        if not self._odds:
            return None
        odds = np.array(list(self._odds.values()))
        worth = odds @ (self._unexplained / (UNSEEN_ODDS + odds.sum(axis=0)))
        url = list(self._odds)[worth.argmax()]
        del self._odds[url]
        self._taken.add(url)
        return url

    def read(self, page: str) -> None:
        stems = stems_of(page)
        chance = by_chance(self._terms, len(stems) / USUAL_PAGE_STEMS)
        bits, in_passage = self._terms.bits, self._guesses.in_passage
        beyond = in_passage @ (bits * (self._among(stems) - chance))
        cover = beyond / (in_passage @ (bits * (1 - chance)) + 1e-6)
        enough = np.where(self._guesses.is_copied, COPY_COVER, REWRITE_COVER).astype(np.float32)
        left = expit((enough - cover) / COVER_SPREAD)
        self._unexplained = np.minimum(self._unexplained, left)

    def _strict(self, weights: np.ndarray, service: Service) -> list[int]:
        promise = (weights @ self._guesses.in_source) * self._terms.bits**2
        grown = (self._grown(int(seed), weights, service) for seed in np.argsort(-promise)[:SEEDS])
        return max((one for one in grown if not service.has_asked(one[1])), default=(0, []))[1]

    def _grown(self, seed: int, weights: np.ndarray, service: Service) -> tuple[float, list[int]]:
        """Words are added while the hits that they save outweigh the sources that they lose."""
        query, best, bits = [seed], 0.0, self._terms.bits
        rows = np.flatnonzero(self._guesses.in_source[:, seed])
        has, weights = self._guesses.in_source[rows], weights[rows]
        while len(query) < MOST_STRICT_WORDS:
            most, total = np.maximum(bits[query].max(), bits), bits[query].sum() + bits
            gains = (weights @ has) * service.narrows(most, total)
            gains[query] = 0
            term = int(gains.argmax())
            if gains[term] <= best:
                break
            query, best, weights = [*query, term], float(gains[term]), weights * has[:, term]
        return best, query

    def _lenient(self, strict: list[int], weights: np.ndarray, service: Service) -> list[int]:
        """The best words of the passages that a strict query aims at."""
        has, terms = self._guesses.in_source, self._terms
        aim = weights * has[:, strict].all(axis=1)
        worth = aim @ (has * self._guesses.in_passage) * (terms.bits + REPEAT_BITS * terms.repeats)
        for query in service.asked:
            worth[query] *= USED_FACTOR
        return [int(term) for term in np.argsort(-worth)[:MOST_WORDS] if worth[term] > 0]

    def _finds(self, query: list[int], service: Service) -> np.ndarray:
        return service.finds(self._guesses.in_source[:, query], self._terms.bits[query])

    def _weigh(self, hit: Hit, query: list[int], odds: np.ndarray) -> None:
        """Words of its title and snippet count if the passage has them and the query had not."""
        shown = self._among(stems_of(f"{hit.title} {hit.snippet}"))
        shown[query] = False
        bits = self._guesses.in_passage[:, shown] @ self._terms.bits[shown]
        odds = odds * np.exp(SNIPPET_ODDS_A_BIT * np.minimum(bits, MOST_SNIPPET_BITS))
        odds *= min(hit.size or USUAL_SIZE, LONG_SIZE) / USUAL_SIZE
        title = stems_of(_AFTER_TITLE.sub("", hit.title))
        is_named = title and title.issubset(self._stems)
        offers = {hit.twin: TWIN_ODDS, hit.url: TITLE_ODDS} if is_named else {hit.url: 1}
        for url, factor in offers.items():
            if url and url not in self._taken:
                self._odds[url] = self._odds.get(url, 0) + odds * factor

    def _among(self, stems: set[str]) -> np.ndarray:
        return np.array([one in stems for one in self._stems])
