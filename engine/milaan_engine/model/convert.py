"""A BERT's published weights to a CTranslate2 model, without torch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import regex
from safetensors import safe_open

# Pieces of other scripts are dropped: that halves the size and the time to load.
_KEPT_PIECE = regex.compile(r"[\x20-\x7e\u0900-\u097f]+|[\u00a1-\u017f]|##[\u00a1-\u017f]")


def convert_labse(source: Path, target: Path) -> tuple[list[str], np.ndarray]:
    """Returns the word pieces that Milaan keeps, and their input embeddings."""
    vocabulary = (source / "vocab.txt").read_text("utf-8").split("\n")
    rows = [row for row, piece in enumerate(vocabulary) if _KEPT_PIECE.fullmatch(piece)]
    pieces, embeddings = [vocabulary[row] for row in rows], _embeddings(source, rows)
    _convert(source, embeddings, target)
    (target / "pieces.txt").write_text("\n".join(pieces), "utf-8")
    with safe_open(source / "model.safetensors", "numpy") as weights:
        # LaBSE's dense layer repeats the weights of BERT's pooler.
        pooler = {part: weights.get_tensor(f"pooler.dense.{part}") for part in ("weight", "bias")}
    np.savez(target / "pooler.npz", **pooler)
    return pieces, embeddings


def convert_minilm(source: Path, target: Path) -> None:
    vocabulary = json.loads((source / "tokenizer.json").read_text("utf-8"))["model"]["vocab"]
    bare = (piece.removeprefix("▁") or " " for piece, _ in vocabulary)
    rows = [row for row, piece in enumerate(bare) if _KEPT_PIECE.fullmatch(piece)]
    _convert(source, _embeddings(source, rows), target)
    (target / "unigrams.json").write_text(json.dumps([vocabulary[row] for row in rows]), "utf-8")


def _embeddings(source: Path, rows: list[int]) -> np.ndarray:
    """Read in blocks, since LaBSE's whole table is 1.5 GB."""
    with safe_open(source / "model.safetensors", "numpy") as weights:
        table = weights.get_slice("embeddings.word_embeddings.weight")
        blocks = np.array_split(rows, 20)
        return np.concatenate([table[int(b[0]) : int(b[-1]) + 1][b - b[0]] for b in blocks])


def _convert(source: Path, embeddings: np.ndarray, target: Path) -> None:
    from ctranslate2 import specs
    from ctranslate2.specs.common_spec import EmbeddingsMerge

    config = json.loads((source / "config.json").read_text("utf-8"))
    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=EmbeddingsMerge.ADD,
    )
    model = specs.TransformerEncoderModelSpec(encoder)
    with safe_open(source / "model.safetensors", "numpy") as weights:
        tensor = weights.get_tensor

        def linear(spec: Any, *names: str) -> None:
            spec.weight = np.concatenate([tensor(f"{name}.weight") for name in names])
            spec.bias = np.concatenate([tensor(f"{name}.bias") for name in names])

        def norm(spec: Any, name: str) -> None:
            spec.gamma = tensor(f"{name}.LayerNorm.weight")
            spec.beta = tensor(f"{name}.LayerNorm.bias")

        encoder.scale_embeddings = False
        encoder.embeddings[0].weight = embeddings
        encoder.embeddings[1].weight = tensor("embeddings.token_type_embeddings.weight")
        encoder.position_encodings.encodings = tensor("embeddings.position_embeddings.weight")
        norm(encoder.layernorm_embedding, "embeddings")
        for number, layer in enumerate(encoder.layer):
            name = f"encoder.layer.{number}"
            heads = (f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
            linear(layer.self_attention.linear[0], *heads)
            linear(layer.self_attention.linear[1], f"{name}.attention.output.dense")
            norm(layer.self_attention.layer_norm, f"{name}.attention.output")
            linear(layer.ffn.linear_0, f"{name}.intermediate.dense")
            linear(layer.ffn.linear_1, f"{name}.output.dense")
            norm(layer.ffn.layer_norm, f"{name}.output")

    # The model is only ever given ids, but wants a name for each.
    model.register_vocabulary(list(map(str, range(len(embeddings)))))
    model.config.unk_token = "0"
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    model.validate()
    model.optimize(quantization="int8")
    model.save(str(target))
