"""CoNLL-U treebanks, plain or compressed."""

import lzma
from collections.abc import Iterable
from pathlib import Path

from smart_open import open as open_compressed

from milaan_engine.errors import MilaanError
from milaan_engine.results import Span
from milaan_engine.scorers.papers.tokens import Token, Tree, plain_form


def read_treebanks(paths: Iterable[Path]) -> list[Tree]:
    return [tree for path in paths for tree in read_treebank(path)]


def read_treebank(path: Path) -> list[Tree]:
    from stanza.utils.conll import CoNLL, CoNLLError

    try:
        with open_compressed(path, encoding="utf-8-sig") as file:
            document = CoNLL.conll2doc(input_str=file.read() + "\n")
        trees = [
            [
                Token(
                    Span(0, 0),
                    plain_form(word.text),
                    plain_form(word.lemma or word.text),
                    word.upos or "X",
                    word.xpos or "_",
                    word.head - 1,
                    word.deprel or "dep",
                )
                for word in sentence.words
            ]
            for sentence in document.sentences
        ]
    except (OSError, EOFError, lzma.LZMAError, CoNLLError, ValueError, TypeError) as error:
        raise MilaanError(f"{path} is not a CoNLL-U treebank.", "bad-treebank") from error
    if not trees:
        raise MilaanError(f"{path} holds no sentences.", "bad-treebank")
    return trees


def write_treebank(trees: Iterable[Tree], path: Path) -> None:
    """Morphological features are left out: no scorer reads them, and they slow training."""
    with path.open("w", encoding="utf-8") as file:
        for tree in trees:
            for number, token in enumerate(tree, 1):
                tags = f"{token.form}\t{token.lemma}\t{token.upos}\t{token.xpos}"
                file.write(f"{number}\t{tags}\t_\t{token.head + 1}\t{token.deprel}\t_\t_\n")
            file.write("\n")
