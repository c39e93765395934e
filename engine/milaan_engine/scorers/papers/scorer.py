"""What the papers' systems share: parsing, an order for each pair, links and changed facts."""

from collections.abc import Sequence
from typing import Protocol

from milaan_engine.errors import MilaanError
from milaan_engine.facts import changed_facts
from milaan_engine.results import Comparison, Link, LinkKind
from milaan_engine.scorers.papers.parsing import Parser
from milaan_engine.scorers.papers.tokens import Token, Tree
from milaan_engine.text.stems import stem
from milaan_engine.text.words import count_words

# Alignment is quadratic. A check never comes near this: it cuts long sentences into pieces.
MOST_WORDS = 500
_BATCH = 500

TreePair = tuple[Tree, Tree]


class System(Protocol):
    def judge(self, pairs: Sequence[TreePair]) -> list[Comparison]: ...


class PaperScorer:
    def __init__(self, parser: Parser, system: System) -> None:
        self._parser = parser
        self._system = system

    def compare(self, pairs: Sequence[tuple[str, str]]) -> list[Comparison]:
        if any(count_words(text) > MOST_WORDS for pair in pairs for text in pair):
            raise MilaanError(
                f"The papers' scorers compare sentences of up to {MOST_WORDS} words. "
                "For longer texts, use a check.",
                "too-large",
            )
        comparisons = []
        for start in range(0, len(pairs), _BATCH):
            batch = pairs[start : start + _BATCH]
            trees = parse_pairs(self._parser, batch)
            for pair, parsed, verdict in zip(batch, trees, self._system.judge(trees), strict=True):
                comparisons.append(_finish(pair, parsed, verdict))
        return comparisons


def parse_pairs(parser: Parser, pairs: Sequence[tuple[str, str]]) -> list[TreePair]:
    """Each pair's trees in sorted order, so that no system can tell A, B from B, A."""
    texts = list(dict.fromkeys(text for pair in pairs for text in pair))
    trees = dict(zip(texts, parser.parse(texts), strict=True))
    return [(trees[min(pair)], trees[max(pair)]) for pair in pairs]


def link_kind(a: Token, b: Token) -> LinkKind:
    if a.fold == b.fold:
        return "same" if a.form == b.form else "spelling"
    return "inflection" if a.lemma == b.lemma or stem(a.fold) == stem(b.fold) else "synonym"


def stem_links(first: Tree, second: Tree) -> list[Link]:
    """Link words with one stem, one to one; a repeated stem goes next to the last link."""
    words = [token for token in second if token.is_word]
    free: dict[str, list[int]] = {}
    for place, token in enumerate(words):
        free.setdefault(stem(token.fold), []).append(place)
    links = []
    expected = 0
    for token in first:
        if places := free.get(stem(token.fold)):
            _, place = min((abs(place - expected), place) for place in places)
            places.remove(place)
            expected = place + 1
            links.append(Link(token.span, words[place].span, link_kind(token, words[place])))
    return links


def _finish(pair: tuple[str, str], trees: TreePair, verdict: Comparison) -> Comparison:
    first, second = ([token.fold for token in tree if token.is_word] for tree in trees)
    if not first or not second:
        return Comparison(0.0, "NP", [])
    by_stem = stem_links(*trees)
    if first == second:
        verdict = Comparison(5.0, "P", by_stem)
    if verdict.links:
        # The aligners leave out function words and swapped roles, which the facts depend on.
        used_a, used_b = {link.a for link in by_stem}, {link.b for link in by_stem}
        others = [link for link in verdict.links if link.a not in used_a and link.b not in used_b]
        verdict.changes = changed_facts(min(pair), max(pair), by_stem + others)
    if verdict.label == "P" and {"negation", "roles"}.intersection(verdict.changes):
        verdict.label = "SP"
    if pair[0] > pair[1]:
        verdict.links = [Link(link.b, link.a, link.kind) for link in verdict.links]
    verdict.links.sort(key=lambda link: (link.a, link.b))
    verdict.score = round(verdict.score, 2)
    return verdict
