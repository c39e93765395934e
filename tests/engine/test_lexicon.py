import numpy as np

from milaan_engine import fitted
from milaan_engine.model import lexicon


def test_a_full_lexicon_starts_again_and_gives_the_same_entries(monkeypatch):
    monkeypatch.setattr(lexicon, "_CAPACITY", 4)
    small = lexicon.Lexicon(**fitted.load("whitening"))
    texts = ["नदी पुल नदी", "पुल river", "", "गाँव नदी गाँव", "a b नदी c d e", "नदी"]
    found = [small.look_up(text.split()) for text in texts]
    for text, entries in zip(texts, found, strict=True):
        expected = lexicon.load_lexicon().look_up(text.split())
        assert entries.traits.tolist() == expected.traits.tolist()
        np.testing.assert_allclose(entries.vectors, expected.vectors, atol=1e-5)
