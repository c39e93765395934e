"""Word frequencies, and the projection of LaBSE's word encodings to 256 dimensions."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from rich.progress import Progress

from fitting.data import records, translations
from milaan_engine import fitted
from milaan_engine.model.convert import convert_encoder, read_embeddings
from milaan_engine.model.distil import encode_common_words
from milaan_engine.model.encoder import Encoder
from milaan_engine.model.frequencies import RAREST, STEPS, hashes
from milaan_engine.model.lexicon import DIMENSIONS
from milaan_engine.model.setup import published_weights
from milaan_engine.text.folds import fold
from milaan_engine.text.words import WORD, is_devanagari

_WORDS_PER_LANGUAGE = 45_000
# Between none (0) and full whitening (1); chosen by retrieving PUD's translations.
_WHITENING = 0.7


def fit_frequencies(data: Path) -> None:
    hindi = [row["text"] for row in records(data / "corpora/wikipedia-hi.jsonl.xz")]
    english = [row["text"] for row in records(data / "corpora/books-en.jsonl.xz")]
    # The books are old; these bring today's words.
    english += [row["en"] for row in translations(data)]
    english += [f"{r['a']} {r['b']}" for r in records(data / "pairs/stsb-en-train.jsonl")]
    shares: dict[str, float] = {}
    for texts, is_hindi in ((hindi, True), (english, False)):
        counts: Counter[str] = Counter()
        for word, count in Counter(w for text in texts for w in WORD.findall(text)).items():
            counts[fold(word)] += count
        total = counts.total()
        for word, count in counts.most_common(_WORDS_PER_LANGUAGE):
            if count > 1 and (is_devanagari(word) == is_hindi or word[0].isdigit()):
                shares[word] = max(shares.get(word, 0), count / total)
    keys, first = np.unique(hashes(shares), return_index=True)
    rarity = np.minimum(-np.log2(list(shares.values())), RAREST)[first]
    fitted.save("frequencies", {"hashes": keys, "rarity": np.rint(rarity * STEPS).astype("u1")})


def fit_projection() -> None:
    source = published_weights()
    pieces, embeddings = read_embeddings(source)
    with TemporaryDirectory() as scratch, Progress() as progress:
        convert_encoder(source, pieces, embeddings, Path(scratch))
        words, encoded = encode_common_words(Encoder(Path(scratch)), pieces, progress)
    scripts = np.array([is_devanagari(word) for word in words], int)
    centres = np.array([encoded[scripts == script].mean(axis=0) for script in (0, 1)])
    variances, axes = np.linalg.eigh(np.cov((encoded - centres[scripts]).T))
    kept = slice(-1, -DIMENSIONS - 1, -1)
    matrix = axes[:, kept] / variances[kept] ** (_WHITENING / 2)
    fitted.save("projection", {"centres": centres, "matrix": matrix.astype(np.float16)})
