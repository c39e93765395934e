"""Wording that belongs to everybody: greetings, formulas, idioms and proverbs.

Each language's lists are model-written, one phrase a line. `a/b` is either word (join the
words of a longer choice with hyphens), `(a/b)` may be left out, and `…` is a slot of a few words.
"""

from collections.abc import Iterator, Sequence
from functools import cache

from milaan_engine.languages import LANGUAGES
from milaan_engine.results import Span
from milaan_engine.text.stems import stem
from milaan_engine.text.words import Word, split_words

SLOT = "…"
SLOT_WORDS = 6
_END = ""
_SENTENCE_ENDS = frozenset("।॥|?!")
_AGREEING = {word: plain for language in LANGUAGES for word, plain in language.agreeing.items()}

_Trie = dict[str, "_Trie"]


def stock_spans(text: str) -> list[Span]:
    """The stock phrases of a text, in order. Phrases that touch or overlap make one span."""
    words = split_words(text)
    stems = [_key(word) for word in words]
    phrases = _phrases()
    spans: list[Span] = []
    covered = -1
    for first, key in enumerate(stems):
        if key not in phrases:
            continue
        stop = max(_ends(phrases[key], first + 1, stems, words, text), default=0)
        if stop <= max(first, covered):
            continue
        start = spans.pop().start if first <= covered else words[first].start
        spans.append(Span(start, words[stop - 1].end))
        covered = stop
    return spans


def _key(word: Word) -> str:
    return _AGREEING.get(word.fold) or stem(word.fold)


def _ends(
    node: _Trie, at: int, stems: Sequence[str], words: Sequence[Word], text: str
) -> Iterator[int]:
    """Each word position at which a phrase that has reached `node` can end."""
    if _END in node:
        yield at
    if at < len(stems) and stems[at] in node:
        yield from _ends(node[stems[at]], at + 1, stems, words, text)
    if SLOT in node:
        for after in range(at, min(at + SLOT_WORDS + 1, len(stems))):
            if not _SENTENCE_ENDS.isdisjoint(text[words[after - 1].end : words[after].start]):
                break
            yield from _ends(node[SLOT], after, stems, words, text)


@cache
def _phrases() -> _Trie:
    root: _Trie = {}
    for file in (file for language in LANGUAGES for file in language.stock_phrases):
        for line in file.read_text(encoding="utf-8").splitlines():
            if line and not line.startswith("#"):
                _insert(root, line)
    return root


def _insert(root: _Trie, phrase: str) -> None:
    nodes = [root]
    for item in phrase.split():
        choices = {_keys(choice) for choice in item.strip("()").split("/")}
        reached = [_descend(node, keys) for node in nodes for keys in choices]
        nodes = nodes + reached if item.startswith("(") else reached
    for node in nodes:
        node[_END] = {}


def _keys(choice: str) -> tuple[str, ...]:
    if choice == SLOT:
        return (SLOT,)
    return tuple(_key(word) for word in split_words(choice.replace("-", " ")))


def _descend(node: _Trie, keys: Sequence[str]) -> _Trie:
    for key in keys:
        node = node.setdefault(key, {})
    return node
