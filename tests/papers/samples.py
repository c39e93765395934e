"""Small, model-written stand-ins for the papers' resources, in the real formats."""

import json
import random
from itertools import product
from pathlib import Path

from milaan_engine.scorers.papers.resources.treebanks import write_treebank
from milaan_engine.scorers.papers.tokens import Token, plain_form


def _read_trees():
    trees = {}
    for line in (Path(__file__).parent / "trees.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            continue
        name, *tokens = line.split()
        trees[name], start = [], 0
        for token in tokens:
            form, upos, head, deprel, *lemma = map(str, token.split("/"))
            form, span = plain_form(form), (start, start + len(form))
            lemma = plain_form(lemma[0]) if lemma else form
            trees[name].append(Token(span, form, lemma, upos, upos, int(head) - 1, deprel))
            start = span[1] + 1
    return trees


TREES = _read_trees()
TEXT = {name: " ".join(token.form for token in tree) for name, tree in TREES.items()}
WITH_VECTORS = ("book", "ram", "mango", "army", "flew")

SYNSETS = """\
1\tकिताब,पुस्तक\tजिल्द में बँधे पन्ने\tnoun
2\tशिक्षक,अध्यापक\tपढ़ाने वाला\tnoun
3\tआम\tगर्मी का एक फल\tnoun
4\tफल\tपेड़ की उपज\tnoun
5\tदौड़ना,भागना\tतेज़ चलना\tverb
6\tचलना\tआगे बढ़ना\tverb
7\tकेला\tएक लंबा फल\tnoun
"""
RELATIONS = {"hyponymy.noun": "4\t3,7\n", "hyponymy.verb": "6\t5\n", "hypernymy.verb": "5\t6\n"}

PAIRS = {
    ("P", 4.8): "book:book_reworded mango:fruit indian_army:army ram:passive flew_out:flew",
    ("SP", 2.5): "book:book_sold book_reworded:book_sold mango:mango_sold fruit:mango_sold",
    ("SP", 3.0): "met:meeting cats:cat saw:studies ram:shyam shyam:passive",
    ("NP", 0.2): "rain:train ram:book met:mango bathing:army cat:flew saw:fruit book:met",
    ("NP", 0.4): "army:flew_out meeting:washing book_sold:bathing shyam:rain studies:mango",
}


def write_wordnet(folder):
    (folder / "synsets").mkdir(parents=True)
    (folder / "synset_relations").mkdir()
    (folder / "synsets/all.hindi").write_text(SYNSETS, encoding="utf-8")
    for name, rows in RELATIONS.items():
        (folder / "synset_relations" / name).write_text(rows)
    return folder


def corpus():
    """Each real word lives among made-up words of its own, so no two real words are near."""
    rng = random.Random(0)
    words = sorted({t.form for name in WITH_VECTORS for t in TREES[name] if t.is_word})
    syllables = ["".join(pair) for pair in product("खघछझठढथधफभ", "ािुेो")]
    made_up = ["".join(parts) for parts in product(syllables, repeat=2)]
    topics = [[word, *made_up[n * 24 : n * 24 + 24]] for n, word in enumerate(words)]
    return ["\n".join(" ".join(rng.sample(t, 25)) for t in topics) for _ in range(15)]


def write_jsonl(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))


def write_data(folder):
    write_wordnet(folder / "iwn_data")
    write_jsonl(folder / "corpora/wikipedia-hi.jsonl", [{"text": text} for text in corpus()])
    (folder / "treebanks").mkdir()
    # Repeated, so that the usual number of epochs is enough to learn these few by heart.
    write_treebank(list(TREES.values()) * 8, folder / "treebanks/hdtb-sample.conllu")
    pairs = [
        {"a": TEXT[a], "b": TEXT[b], "label": label, "score": score}
        for (label, score), names in PAIRS.items()
        for a, b in (name.split(":") for name in names.split())
    ]
    for name, copies in (("dpil", 4), ("semrel", 1)):
        folded = [pair | {"fold": n % 3} for n, pair in enumerate(pairs)]
        write_jsonl(folder / f"pairs/{name}-hi.jsonl", folded * copies)
    return folder
