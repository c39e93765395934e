"""A table of word vectors distilled from the transformer, so that adding never has to run it.

Common words are encoded one by one. A ridge regression from the input embeddings carries the
result over to every other word piece.
"""

from collections import defaultdict
from pathlib import Path

import numpy as np
from rich.progress import Progress

from milaan_engine import fitted
from milaan_engine.languages import LANGUAGES, language_of_word
from milaan_engine.model.encoder import Labse
from milaan_engine.model.frequencies import hashes, rarity
from milaan_engine.model.pieces import unit
from milaan_engine.model.word_vectors import write_senses
from milaan_engine.text.folds import fold, fold_letters

_WORDS_PER_LANGUAGE = 10_000
_RIDGE = 3.0
_BATCH = 500


def group_by_fold(pieces: list[str]) -> dict[str, list[int]]:
    groups = defaultdict(list)
    for row, piece in enumerate(pieces):
        if piece.startswith("##"):
            groups["##" + fold_letters(piece[2:])].append(row)
        else:
            groups[piece if piece.startswith("[") else fold(piece)].append(row)
    return groups


def encode_common_words(
    encoder: Labse, pieces: list[str], progress: Progress
) -> tuple[list[str], np.ndarray]:
    """The commonest folded words of each language that are whole pieces, and their encodings."""
    groups = group_by_fold(pieces)
    words = [word for word in groups if word[:1].isalpha()]
    by_rarity = [words[i] for i in np.argsort(rarity(hashes(words)), kind="stable")]
    common: list[str] = []
    # The order decides which words share a batch, and so the last bits of the table.
    for language in reversed(LANGUAGES):
        common += list(filter(language.in_script, by_rarity))[:_WORDS_PER_LANGUAGE]
    # The vocabulary lists the usual spelling first.
    spelt = [(pieces[groups[word][0]],) for word in common]
    batches = progress.track(range(0, len(spelt), _BATCH), description="Distilling word vectors")
    vectors = [e.sentence for at in batches for e in encoder.encode(spelt[at : at + _BATCH])]
    return common, np.array(vectors)


def distil(folder: Path, pieces: list[str], embeddings: np.ndarray, progress: Progress) -> None:
    common, encoded = encode_common_words(Labse(folder), pieces, progress)
    groups = group_by_fold(pieces)
    row_of = {piece: row for row, piece in enumerate(groups)}
    inputs = unit(np.array([unit(embeddings[rows]).sum(axis=0) for rows in groups.values()]))
    languages = np.array([language_of_word(piece.removeprefix("##")).number for piece in groups])
    common_rows = np.array([row_of[word] for word in common])
    projection = fitted.load("projection")
    table = np.empty((len(groups), projection["matrix"].shape[1]), np.float32)
    for language, centre in zip(LANGUAGES, projection["centres"], strict=True):
        own = languages == language.number
        taught = own[common_rows]
        rows = common_rows[taught]
        targets = unit((encoded[taught] - centre) @ projection["matrix"].astype(np.float32))
        mean = inputs[rows].mean(axis=0)
        known = inputs[rows] - mean
        ridge = _RIDGE * np.eye(known.shape[1], dtype=np.float32)
        mapping = np.linalg.solve(known.T @ known + ridge, known.T @ targets)
        table[own] = unit((inputs[own] - mean) @ mapping)
        table[rows] = unit(table[rows] + 1.5 * targets)
    np.save(folder / "table.npy", table)
    (folder / "folded-pieces.txt").write_text("\n".join(groups), "utf-8")
    write_senses(folder)
