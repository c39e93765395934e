"""Train a small stanza tagger, lemmatiser and parser, laid out like a published model."""

import json
import logging
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from milaan_engine.errors import MilaanError
from milaan_engine.scorers.papers.resources.sources import EPOCHS
from milaan_engine.scorers.papers.resources.treebanks import write_treebank
from milaan_engine.scorers.papers.resources.vectors import read_vectors
from milaan_engine.scorers.papers.tokens import Tree

_PACKAGE = "milaan"
_BATCH_SENTENCES = 32
_PRETRAINED_WORDS = 50_000
_PRETRAINED_DIMENSIONS = 100
# About a tenth of stanza's default sizes, which need hours without a GPU.
_NETWORK = {
    "lang": "hi",
    "word_emb_dim": 50,
    "tag_emb_dim": 32,
    "transformed_dim": 64,
    "deep_biaff_hidden_dim": 64,
    "dropout": 0.25,
    "word_dropout": 0.15,
}
_TAGGER = {
    "hidden_dim": 96,
    "num_layers": 1,
    "char_emb_dim": 24,
    "char_hidden_dim": 64,
    "composite_deep_biaff_hidden_dim": 8,
    "word_cutoff": 2,
    "lr": 0.006,
}
_PARSER = {"hidden_dim": 112, "num_layers": 2, "lr": 0.004}
_LEMMATISER = {"hidden_dim": 64, "emb_dim": 32, "pos_dim": 32, "emb_dropout": 0.1, "lr": 0.004}


def hold_out(trees: Sequence[Tree]) -> tuple[list[Tree], list[Tree]]:
    """Split off the last tenth for measuring. A block, as neighbours share their names."""
    cut = len(trees) - len(trees) // 10
    return list(trees[:cut]), list(trees[cut:])


def train_parser(
    trees: Sequence[Tree], folder: Path, vectors: Path | None = None, epochs: int = EPOCHS
) -> None:
    """Write a model that MILAAN_STANZA can name. `vectors` help with unseen words."""
    from stanza.models import lemmatizer, parser, tagger

    if len(trees) < 10:
        raise MilaanError("Training a parser takes ten sentences at least.", "bad-treebank")
    logging.getLogger("stanza").setLevel(logging.ERROR)
    models = folder / "hi"
    pretrained = models / "pretrain" / f"{_PACKAGE}.pt"
    batches = math.ceil(len(trees) / _BATCH_SENTENCES)
    with TemporaryDirectory() as scratch:
        sentences, words, sample = (Path(scratch, name) for name in ("trees", "words", "sample"))
        write_treebank(trees, sentences)
        write_treebank(_distinct_words(trees), words)
        # stanza insists on a set to score. Nothing is chosen by it: the last step is kept.
        write_treebank(trees[:10], sample)

        def arguments(processor: str, data: Path, **options: object) -> list[str]:
            options |= {
                "shorthand": f"hi_{_PACKAGE}",
                "train_file": data,
                "eval_file": sample,
                "save_dir": models / processor,
                "save_name": f"{_PACKAGE}.pt",
                "device": "cpu",
            }
            return [f"--{name}={value}" for name, value in options.items()]

        def network(steps: int) -> list[str]:
            return [
                f"--wordvec_pretrain_file={pretrained}" if vectors else "--no_pretrain",
                f"--max_steps={steps}",
                f"--eval_interval={steps}",
                f"--max_steps_before_stop={steps + 1}",
                *(f"--{name}={value}" for name, value in _NETWORK.items()),
            ]

        if vectors:
            _write_pretrained(vectors, pretrained, Path(scratch, "vectors.txt"))
        tagger.main(
            arguments("pos", sentences, batch_size=_BATCH_SENTENCES, **_TAGGER)
            + network(batches * epochs * 3 // 4)
        )
        batch_words = sum(map(len, trees)) // batches
        parser.main(
            arguments("depparse", sentences, batch_size=batch_words, **_PARSER)
            + network(batches * epochs)
            + ["--no_char", "--no_ufeats", "--no_checkpoint", "--augment_nopunct=0.1"]
        )
        lemma_epochs = max(1, min(epochs // 2, 8))
        lemmatizer.main(arguments("lemma", words, num_epoch=lemma_epochs, **_LEMMATISER))
    _write_resources(folder, pretrained=vectors is not None)


def _distinct_words(trees: Sequence[Tree]) -> list[Tree]:
    """Each word once, with its usual lemma: the lemmatiser sees no context."""
    counts = Counter(
        replace(token, xpos="_", head=-1, deprel="root") for tree in trees for token in tree
    )
    usual: dict[tuple[str, str], Tree] = {}
    for token, _ in counts.most_common():
        usual.setdefault((token.form, token.upos), [token])
    return list(usual.values())


def _write_pretrained(vectors: Path, target: Path, scratch: Path) -> None:
    from sklearn.decomposition import PCA
    from stanza.models.common.pretrain import Pretrain

    words, table = read_vectors(vectors)
    table = PCA(_PRETRAINED_DIMENSIONS, random_state=0).fit_transform(table[:_PRETRAINED_WORDS])
    table /= np.std(table) * 2
    with scratch.open("w", encoding="utf-8") as file:
        for word, row in zip(words, table.tolist(), strict=False):
            print(word, *(f"{value:.3f}" for value in row), file=file)
    Pretrain(str(target), str(scratch)).load()


def _write_resources(folder: Path, pretrained: bool) -> None:
    needs = [{"model": "pretrain", "package": _PACKAGE}] if pretrained else []
    hindi = {
        "lang_name": "Hindi",
        "packages": {"default": dict.fromkeys(("tokenize", "pos", "lemma", "depparse"), _PACKAGE)},
        "tokenize": {_PACKAGE: {}},
        "lemma": {_PACKAGE: {}},
        "pos": {_PACKAGE: {"dependencies": needs}},
        "depparse": {_PACKAGE: {"dependencies": needs}},
    }
    (folder / "resources.json").write_text(json.dumps({"hi": hindi}), encoding="utf-8")
