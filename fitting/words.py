"""Word frequencies, the projection of LaBSE's word encodings to 256 dimensions, and whitening."""

import random
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from rich.progress import Progress

from fitting.data import records, translations
from milaan_engine import fitted
from milaan_engine.languages import ENGLISH, HINDI, LANGUAGES, language_of_word
from milaan_engine.model.convert import convert_labse
from milaan_engine.model.distil import encode_common_words
from milaan_engine.model.encoder import Labse
from milaan_engine.model.frequencies import RAREST, STEPS, hashes
from milaan_engine.model.lexicon import DIMENSIONS, Lexicon
from milaan_engine.model.pieces import unit
from milaan_engine.model.setup import LABSE, published_weights
from milaan_engine.text.folds import fold
from milaan_engine.text.sentences import split_sentences
from milaan_engine.text.words import WORD

_WORDS_PER_LANGUAGE = 45_000
# Between none (0) and full whitening (1); chosen by retrieving PUD's translations.
_WHITENING = 0.7
# The same, for what is left in the vectors of whole sentences.
_SENTENCE_WHITENING = 0.6
_SENTENCES_PER_LANGUAGE = 20_000
_CORPORA = {HINDI: "corpora/wikipedia-hi.jsonl.xz", ENGLISH: "corpora/books-en.jsonl.xz"}


def fit_frequencies(data: Path) -> None:
    texts_of = {
        language: [row["text"] for row in records(data / corpus)]
        for language, corpus in _CORPORA.items()
    }
    # The books are old; these bring today's words.
    texts_of[ENGLISH] += [row["en"] for row in translations(data)]
    texts_of[ENGLISH] += [f"{r['a']} {r['b']}" for r in records(data / "pairs/stsb-en-train.jsonl")]
    shares: dict[str, float] = {}
    for language, texts in texts_of.items():
        counts: Counter[str] = Counter()
        for word, count in Counter(w for text in texts for w in WORD.findall(text)).items():
            counts[fold(word)] += count
        total = counts.total()
        for word, count in counts.most_common(_WORDS_PER_LANGUAGE):
            if count > 1 and (language_of_word(word) is language or word[0].isdigit()):
                shares[word] = max(shares.get(word, 0), count / total)
    keys, first = np.unique(hashes(shares), return_index=True)
    rarity = np.minimum(-np.log2(list(shares.values())), RAREST)[first]
    fitted.save("frequencies", {"hashes": keys, "rarity": np.rint(rarity * STEPS).astype("u1")})


def fit_projection() -> None:
    with TemporaryDirectory() as scratch, Progress() as progress:
        pieces, _ = convert_labse(published_weights(LABSE), Path(scratch))
        words, encoded = encode_common_words(Labse(Path(scratch)), pieces, progress)
    languages = _language_numbers(words)
    centres = np.array([encoded[languages == one.number].mean(axis=0) for one in LANGUAGES])
    variances, axes = np.linalg.eigh(np.cov((encoded - centres[languages]).T))
    kept = slice(-1, -DIMENSIONS - 1, -1)
    matrix = axes[:, kept] / variances[kept] ** (_WHITENING / 2)
    fitted.save("projection", {"centres": centres, "matrix": matrix.astype(np.float16)})


def fit_whitening(data: Path) -> None:
    """Each language's mean word in running text, and the axes along which sentences then vary."""
    sentences = []
    for corpus in _CORPORA.values():
        texts = [row["text"] for row in records(data / corpus)][:5_000]
        own = [text[start:end] for text in texts for start, end in split_sentences(text)]
        sentences += map(WORD.findall, random.Random(0).sample(own, _SENTENCES_PER_LANGUAGE))
    words = [word for sentence in sentences for word in sentence]
    centres = np.zeros((len(LANGUAGES), DIMENSIONS), np.float32)
    same = np.eye(DIMENSIONS, dtype=np.float32)
    entries = Lexicon(centres, same).look_up(words)
    languages = _language_numbers(map(fold, words))
    for number in range(len(LANGUAGES)):
        pulls = entries.pulls * (languages == number)
        centres[number] = np.bincount(entries.rows, pulls, len(entries.table)) @ entries.table
        centres[number] /= pulls.sum()
    bounds = np.cumsum([0, *map(len, sentences)])
    variances, axes = np.linalg.eigh(
        np.cov(unit(Lexicon(centres, same).look_up(words).sums(bounds)).T)
    )
    whitening = (axes / variances ** (_SENTENCE_WHITENING / 2)).astype(np.float32)
    fitted.save("whitening", {"centres": centres, "whitening": whitening})


def _language_numbers(folds: Iterable[str]) -> np.ndarray:
    return np.array([language_of_word(folded).number for folded in folds])
