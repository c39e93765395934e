"""A small network that gives each request its odds. `python -m fitting.chat` fits it."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from milaan_engine.text.skeletons import folds
from milaan_web.chat.understanding.features import features
from milaan_web.chat.understanding.vocabulary import Vocabulary

FITTED = Path(__file__).with_name("recogniser.safetensors")
# The label of what is no request.
TEXT = "text"
# Between these leanings a message, such as "pdf", is of no one language.
TO_ENGLISH, TO_HINDI = -0.7, 0.7
# Each request that leaves something out, and the one that counts it again.
OPPOSITES = {
    **{
        f"ignore-{what}": f"count-{what}"
        for what in ("quotations", "references", "lone-sentences", "front-matter", "equations")
    },
    "ignore-quotations+ignore-references": "count-quotations+count-references",
    "min-words": "count-short-matches",
    "exclude-source": "restore-source",
    "exclude-passage": "restore-passage",
    "ignore-cited-quotations": "count-quotations",
    "exclude-own-work": "restore-source",
}
# The most log odds that the networks add to the verb's.
NETWORKS_SAY = 2.5


@dataclass
class Recogniser:
    """Its first axis is that of several networks, whose disagreement lowers their odds."""

    arrays: dict[str, np.ndarray]

    @cached_property
    def labels(self) -> list[str]:
        return self.arrays["labels"].tobytes().decode().split()

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.arrays)

    def odds(self, message: str, attached: bool = False) -> dict[str, float]:
        """The likeliest first. They add up to 1."""
        arrays = self.arrays
        seen = np.array(features(message, attached, self.vocabulary), np.uint32)
        rows = arrays["features"].searchsorted(seen).clip(max=len(arrays["features"]) - 1)
        rows = rows[arrays["features"][rows] == seen]
        summed = arrays["hidden"][:, rows].sum(axis=1) * arrays["scale"] / np.sqrt(len(seen))
        hidden = np.maximum(summed + arrays["hidden_bias"], 0)
        logits = np.einsum("nh,nhl->nl", hidden, arrays["output"]) + arrays["output_bias"]
        powers = np.exp(logits - logits.max(axis=1, keepdims=True))
        odds = (powers / powers.sum(axis=1, keepdims=True)).mean(axis=0)
        found = dict(zip(self.labels, odds.tolist(), strict=True))
        # The networks tell what is spoken of. Out or in hangs on one verb, and has its own model.
        by_verb = arrays["leaving_out"][rows].sum() + arrays["leaving_out_bias"][0]
        for out, back in OPPOSITES.items():
            both = found[out] + found[back]
            by_networks = NETWORKS_SAY * (found[out] - found[back]) / (both or 1)
            is_out = float(1 + np.tanh((by_verb + by_networks) / 2)) / 2
            found[out], found[back] = both * is_out, both * (1 - is_out)
        return defaultdict(float, sorted(found.items(), key=lambda item: -item[1]))

    def language_of(self, message: str) -> str | None:
        """Romanised Hindi is Hindi. Unknown words count for neither language."""
        leaning = sum(map(self.vocabulary.leaning, folds(message)))
        return "hi" if leaning >= TO_HINDI else "en" if leaning <= TO_ENGLISH else None


@cache
def recogniser() -> Recogniser:
    return Recogniser(load_file(FITTED))
