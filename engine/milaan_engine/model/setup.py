"""Getting the model once: download, convert, distil. Safe to interrupt."""

import logging
import shutil
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from milaan_engine import fitted, settings
from milaan_engine.errors import MilaanError
from milaan_engine.paths import cache_folder

log = logging.getLogger(__name__)

# Raise this when the folds, the synonyms, the conversion or the distillation change.
_FORMAT = 2


@dataclass(frozen=True)
class Published:
    repository: str
    revision: str
    vocabulary: str
    # Under MILAAN_MODEL, and under the converted model.
    folder: str

    @property
    def files(self) -> list[str]:
        return ["config.json", self.vocabulary, "model.safetensors"]


LABSE = Published(
    "sentence-transformers/LaBSE", "836121a0533e5664b21c7aacc5d22951f2b8b25b", "vocab.txt", ""
)
MINILM = Published(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "tokenizer.json",
    "minilm",
)


@cache
def model_version() -> str:
    return f"labse-{_FORMAT}-{fitted.fingerprint('frequencies', 'projection')}"


@cache
def ensure_model() -> Path:
    """The folder of the converted model. Only the first call on a machine uses the network."""
    named = settings.current().model
    if named and (Path(named) / model_version()).is_file():
        return Path(named)
    folder = cache_folder() / model_version()
    if not folder.is_dir():
        from filelock import FileLock

        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.is_dir():
                _build(published_weights(LABSE), published_weights(MINILM), folder)
    return folder


def published_weights(model: Published) -> Path:
    if named := settings.current().model:
        paths = [Path(model.folder, name) for name in model.files]
        if missing := [path for path in paths if not (named / path).is_file()]:
            raise MilaanError(
                f"MILAAN_MODEL ({named}) holds neither a copy of the cache folder "
                f"{model_version()} nor {model.repository}: {missing[0]} is missing",
                "model-missing",
            )
        return Path(named, model.folder)

    from huggingface_hub import hf_hub_download

    try:
        files = [hf_hub_download(model.repository, n, revision=model.revision) for n in model.files]
    except Exception as error:
        log.warning("%s was not fetched: %s", model.repository, type(error).__name__)
        raise MilaanError(
            f"could not download {model.repository}. Check the connection "
            "and run `milaan setup`, or set MILAAN_MODEL to a folder that holds the model",
            "model-missing",
        ) from error
    return Path(files[0]).parent


def _build(labse: Path, minilm: Path, folder: Path) -> None:
    from rich.console import Console
    from rich.progress import Progress

    from milaan_engine.model.convert import convert_labse, convert_minilm
    from milaan_engine.model.distil import distil

    # The folder gets its name last, so an interrupted build is never taken for a model.
    partial = folder.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    (partial / MINILM.folder).mkdir(parents=True)
    with Progress(console=Console(stderr=True), redirect_stdout=False) as progress:
        converting = progress.add_task("Converting the models", total=2)
        convert_minilm(minilm, partial / MINILM.folder)
        progress.advance(converting)
        pieces, embeddings = convert_labse(labse, partial)
        progress.advance(converting)
        distil(partial, pieces, embeddings, progress)
    (partial / model_version()).touch()
    partial.rename(folder)
