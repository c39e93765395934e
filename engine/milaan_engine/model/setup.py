"""Getting the model once: download, convert, distil. Safe to interrupt."""

import os
import shutil
from functools import cache
from pathlib import Path

from milaan_engine import fitted
from milaan_engine.errors import MilaanError
from milaan_engine.paths import cache_folder

REPOSITORY = "sentence-transformers/LaBSE"
REVISION = "836121a0533e5664b21c7aacc5d22951f2b8b25b"
_FILES = ["config.json", "vocab.txt", "model.safetensors"]
# Raise this when the folds, the conversion or the distillation change.
_FORMAT = 1


@cache
def model_version() -> str:
    return f"labse-{_FORMAT}-{fitted.fingerprint('frequencies', 'projection')}"


@cache
def ensure_model() -> Path:
    """The folder of the converted model. Only the first call on a machine uses the network."""
    named = os.environ.get("MILAAN_MODEL")
    if named and (Path(named) / model_version()).is_file():
        return Path(named)
    folder = cache_folder() / model_version()
    if not folder.is_dir():
        from filelock import FileLock

        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.is_dir():
                _build(published_weights(), folder)
    return folder


def published_weights() -> Path:
    if named := os.environ.get("MILAAN_MODEL"):
        if missing := [name for name in _FILES if not (Path(named) / name).is_file()]:
            raise MilaanError(
                f"MILAAN_MODEL ({named}) holds neither a copy of the cache folder "
                f"{model_version()} nor {REPOSITORY}: {missing[0]} is missing",
                "model-missing",
            )
        return Path(named)

    from huggingface_hub import hf_hub_download

    try:
        files = [hf_hub_download(REPOSITORY, name, revision=REVISION) for name in _FILES]
    except Exception as error:
        raise MilaanError(
            f"could not download {REPOSITORY} ({type(error).__name__}). Check the connection and "
            "run `milaan setup`, or set MILAAN_MODEL to a folder that holds the model",
            "model-missing",
        ) from error
    return Path(files[0]).parent


def _build(source: Path, folder: Path) -> None:
    from rich.console import Console
    from rich.progress import Progress

    from milaan_engine.model.convert import convert_encoder, read_embeddings
    from milaan_engine.model.distil import distil

    # The folder gets its name last, so an interrupted build is never taken for a model.
    partial = folder.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    with Progress(console=Console(stderr=True), redirect_stdout=False) as progress:
        converting = progress.add_task("Converting LaBSE", total=2)
        pieces, embeddings = read_embeddings(source)
        progress.advance(converting)
        convert_encoder(source, pieces, embeddings, partial)
        progress.advance(converting)
        distil(partial, pieces, embeddings, progress)
    (partial / model_version()).touch()
    partial.rename(folder)
