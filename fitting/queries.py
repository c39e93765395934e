"""Which words of a rewrite its source has, for the queries of a web search."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path

import numpy as np

from fitting.data import records
from fitting.networks import fit_network
from fitting.subjects import read_subjects, source_texts
from milaan_engine import fitted
from milaan_engine.fitted.network import table
from milaan_engine.languages import HINDI
from milaan_engine.model.frequencies import STEPS, hashes
from milaan_engine.queries.prose import read_prose
from milaan_engine.queries.terms import term_features
from milaan_engine.text.folds import clean
from milaan_engine.text.words import written_words

_LEAST_PAGES = 5


def fit_page_frequencies(data: Path) -> None:
    pages: Counter[str] = Counter()
    uses: Counter[str] = Counter()
    texts = [row["text"] for row in records(data / "corpora/wikipedia-hi.jsonl.xz")]
    for words in map(written_words, texts):
        pages.update(set(words))
        uses.update(words)
    common = [
        word
        for word, count in pages.items()
        if count >= _LEAST_PAGES and (HINDI.in_script(word) or word.isdigit())
    ]
    keys, first = np.unique(hashes(common), return_index=True)
    counts = np.array([(pages[word], uses[word]) for word in common])[first]
    columns = {"bits": len(texts) / counts[:, 0], "burst": counts[:, 1] / counts[:, 0]}
    stored = {name: np.rint(np.log2(one) * STEPS).astype("u1") for name, one in columns.items()}
    fitted.save("page_frequencies", {"hashes": keys, **stored})


def fit_terms(data: Path) -> None:
    sources, tables, is_kept = source_texts(data), [], []
    for subject in read_subjects():
        source = {clean(word).lower() for word in written_words(sources[subject["source"]])}
        for derived in subject["derived"]:
            if derived["language"] == subject["language"]:
                words, _, features = term_features(read_prose(derived["text"]))
                tables.append(table(features))
                is_kept += [word in source for word in words]
    examples = np.vstack(tables), np.array(is_kept), np.ones(len(is_kept))
    fitted.save("term_kept", asdict(fit_network(*examples, penalty=20, hidden=12, seeds=2)))
