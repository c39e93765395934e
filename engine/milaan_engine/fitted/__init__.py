"""Numbers fitted by `python -m fitting`. They hold no corpus text."""

from functools import cache
from pathlib import Path
from zlib import crc32

import numpy as np
from safetensors.numpy import load_file, save_file

FOLDER = Path(__file__).parent


@cache
def load(name: str) -> dict[str, np.ndarray]:
    return load_file(FOLDER / f"{name}.safetensors")


def save(name: str, arrays: dict[str, np.ndarray]) -> None:
    contiguous = {key: np.ascontiguousarray(array) for key, array in arrays.items()}
    save_file(contiguous, FOLDER / f"{name}.safetensors")
    load.cache_clear()


def fingerprint(*names: str) -> str:
    content = b"".join((FOLDER / f"{name}.safetensors").read_bytes() for name in names)
    return f"{crc32(content):08x}"
