"""How often changed facts are named: in pairs that mean the same, and in pairs altered by script.

The rules were written against the sets that `--development` selects; the default sets are others.
Reading the treebank needs the `papers` extra.
"""

import random
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

import click
import regex
from fitting.data import HELD_OUT_TRANSLATIONS, PLANTED_FOLDS, records

from milaan_engine.facts import changed_facts
from milaan_engine.model.sentence import look_up_sentences
from milaan_engine.results import Change, Link
from milaan_engine.scorers.default.judge import align
from milaan_engine.scorers.papers.resources.treebanks import read_treebank
from milaan_engine.scorers.papers.tokens import Tree

Pair = tuple[str, str]

NEGATOR = regex.compile(r" (?:नहीं|not)\b(?! only)")
NUMERAL = regex.compile(r"(?<![\w.,])[0-9]+(?![\w.,])")
CAPTION = regex.compile(r"((?:A|The) )(\w+(?: \w+)?)( is \w+ing (?:a|the) )(\w+(?: \w+)?)(\.?)")


def same_meaning(data: Path, development: bool) -> dict[str, list[Pair]]:
    sts = records(data / f"pairs/stsb-en-{'train' if development else 'test'}.jsonl")
    return {
        "DPIL P": [
            (row["a"], row["b"])
            for row in records(data / "pairs/dpil-hi.jsonl")
            if row["label"] == "P" and (row["fold"] in PLANTED_FOLDS) != development
        ],
        "translations": [
            (row["hi"], row["en"])
            for row in records(data / "pairs/parallel-hi-en.jsonl")
            if row["from"].startswith(HELD_OUT_TRANSLATIONS) != development
        ],
        "STS-B English, 4 or more": [(row["a"], row["b"]) for row in sts if row["score"] >= 4],
    }


def one_negation_dropped(pairs: list[Pair]) -> Iterator[Pair]:
    for a, b in pairs:
        if len(NEGATOR.findall(a)) == len(NEGATOR.findall(b)) == 1:
            yield NEGATOR.sub("", a), b
            yield a, NEGATOR.sub("", b)


def one_number_replaced(pairs: list[Pair]) -> Iterator[Pair]:
    for a, b in pairs:
        if (number := NUMERAL.search(a)) and number[0] in NUMERAL.findall(b):
            yield f"{a[: number.start()]}{int(number[0]) + 7}{a[number.end() :]}", b


def subtree(tree: Tree, head: int) -> list[int]:
    below = (at for child, t in enumerate(tree) if t.head == head for at in subtree(tree, child))
    return sorted([head, *below])


def exchanged(trees: list[Tree], with_postpositions: bool) -> Iterator[Pair]:
    """The ने and को phrases of one verb trade places. With their postpositions, no role changes."""
    for tree in trees:
        forms = [token.form for token in tree]
        marked = {
            (tree[token.head].head, token.form): subtree(tree, token.head)
            for token in tree
            if token.form in ("ने", "को") and tree[token.head].deprel.endswith(("subj", "obj"))
        }
        for verb in {verb for verb, _ in marked}:
            phrases = sorted(marked.get((verb, case), []) for case in ("ने", "को"))
            if all(p and p[-1] - p[0] < len(p) and forms[p[-1]] in ("ने", "को") for p in phrases):
                (i, j), (k, m) = ((p[0], p[-1] + with_postpositions) for p in phrases)
                moved = forms[:i] + forms[k:m] + forms[j:k] + forms[i:j] + forms[m:]
                yield " ".join(forms), " ".join(moved)


def one_name_replaced(trees: list[Tree]) -> Iterator[Pair]:
    def names(tree: Tree) -> list[int]:
        return [
            at for at, token in enumerate(tree) if token.upos == "PROPN" and token.deprel == "nsubj"
        ]

    chance = random.Random(0)
    pool = [tree[at].form for tree in trees for at in names(tree)]
    for tree in trees:
        forms, other = [token.form for token in tree], chance.choice(pool)
        if names(tree) and other not in forms:
            at = names(tree)[0]
            yield " ".join(forms), " ".join([*forms[:at], other, *forms[at + 1 :]])


def altered(data: Path, development: bool) -> Iterator[tuple[Change, str, list[Pair]]]:
    same = same_meaning(data, development)
    same["a sentence and itself"] = [(a, a) for pairs in same.values() for a, _ in pairs]
    for name, pairs in same.items():
        yield "negation", name, list(one_negation_dropped(pairs))
        yield "number", name, list(one_number_replaced(pairs))
    trees = read_treebank(data / f"treebanks/hdtb-{'dev' if development else 'test'}.conllu.xz")
    yield "roles", "HDTB", list(exchanged(trees, with_postpositions=False))
    yield "roles", "HDTB, only reordered: should be 0", list(exchanged(trees, True))
    yield "name", "HDTB", list(one_name_replaced(trees))
    rows = records(data / f"pairs/stsb-en-{'train' if development else 'test'}.jsonl")
    captions = sorted({row[side] for row in rows for side in "ab" if CAPTION.fullmatch(row[side])})
    yield "roles", "STS-B captions", [(c, CAPTION.sub(r"\1\4\3\2\5", c)) for c in captions]


def aligned(pairs: list[Pair]) -> list[tuple[str, str, list[Link]]]:
    """With the default scorer's links."""
    sentences = look_up_sentences([text for pair in pairs for text in pair])
    alignments = map(align, sentences[::2], sentences[1::2])
    return [(each.a.text, each.b.text, each.links()) for each in alignments]


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--development", is_flag=True)
def main(data: Path, development: bool) -> None:
    for name, pairs in same_meaning(data, development).items():
        linked = aligned(pairs)
        began = time.process_time()
        found = [changed_facts(*pair) for pair in linked]
        each = (time.process_time() - began) / len(pairs)
        counts = Counter(change for changes in found for change in changes)
        shares = ", ".join(f"{c} {counts[c] / len(pairs):.1%}" for c in get_args(Change))
        print(f"{name}, {len(pairs)} pairs: {shares}; {each * 1000:.2f} ms a pair")
    for change, name, pairs in altered(data, development):
        named = sum(change in changed_facts(*pair) for pair in aligned(pairs))
        print(f"{change} altered, {name}: named in {named} of {len(pairs)}")


if __name__ == "__main__":
    main()
