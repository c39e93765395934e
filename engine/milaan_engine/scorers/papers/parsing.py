"""Tags, lemmas and dependencies from stanza."""

from collections.abc import Sequence
from pathlib import Path

from milaan_engine.errors import MilaanError
from milaan_engine.results import Span
from milaan_engine.scorers.papers.tokens import Token, Tree, tokenise

PROCESSORS = "tokenize,pos,lemma,depparse"
# Parsing is quadratic in a sentence's length, so a longer one is parsed in pieces.
_PIECE = 120
_BATCH = 500

Tokens = Sequence[tuple[Span, str]]


class Parser:
    """A stanza model in `folder`. With `dependencies` off it only tags, which is faster."""

    def __init__(self, folder: Path, dependencies: bool = True) -> None:
        import stanza

        try:
            self._pipeline = stanza.Pipeline(
                "hi",
                dir=str(folder),
                processors=PROCESSORS if dependencies else "tokenize,pos",
                tokenize_pretokenized=True,
                download_method=None,
                use_gpu=False,
                logging_level="ERROR",
                pos_batch_size=_BATCH,
                depparse_batch_size=2000,
                lemma_batch_size=_BATCH,
            )
        except Exception as error:  # stanza and torch have no common error for a bad file.
            raise MilaanError(
                f"{folder} holds no stanza model for Hindi that loads. Correct MILAAN_STANZA, "
                "or run `milaan papers setup --rebuild parser`.",
                "bad-stanza-model",
            ) from error

    def parse(self, sentences: Sequence[str]) -> list[Tree]:
        return self.parse_tokens([tokenise(sentence) for sentence in sentences])

    def parse_tokens(self, sentences: Sequence[Tokens]) -> list[Tree]:
        pieces = [
            (number, tokens[start : start + _PIECE])
            for number, tokens in enumerate(sentences)
            for start in range(0, len(tokens), _PIECE)
        ]
        trees: list[Tree] = [[] for _ in sentences]
        for start in range(0, len(pieces), _BATCH):
            batch = pieces[start : start + _BATCH]
            document = self._pipeline([[form for _, form in tokens] for _, tokens in batch])
            for (number, tokens), parsed in zip(batch, document.sentences, strict=True):
                offset = len(trees[number])
                trees[number] += [
                    Token(
                        span,
                        form,
                        word.lemma or form,
                        word.upos or "X",
                        word.xpos or word.upos or "X",
                        offset + word.head - 1 if word.head else -1,
                        word.deprel or "dep",
                    )
                    for (span, form), word in zip(tokens, parsed.words, strict=True)
                ]
        return trees


def download_parser(folder: Path) -> None:
    """Get stanza's published Hindi model."""
    import stanza

    try:
        stanza.download("hi", str(folder), processors=PROCESSORS, logging_level="ERROR")
    except (OSError, ValueError) as error:
        raise MilaanError(
            "stanza could not download its Hindi model. Check the connection, or set "
            "MILAAN_STANZA to a folder with a model (`milaan papers train-parser` makes one).",
            "download-failed",
        ) from error


def measure_parser(parser: Parser, gold: Sequence[Tree]) -> dict[str, float]:
    """Shares of tokens with the right tag, lemma, head (UAS), and head and relation (LAS)."""
    parsed = parser.parse_tokens([[(token.span, token.form) for token in tree] for tree in gold])
    pairs = [pair for trees in zip(parsed, gold, strict=True) for pair in zip(*trees, strict=True)]
    right = {
        "UPOS": sum(a.upos == b.upos for a, b in pairs),
        "XPOS": sum(a.xpos == b.xpos for a, b in pairs),
        "lemma": sum(a.lemma == b.lemma for a, b in pairs),
        "UAS": sum(a.head == b.head for a, b in pairs),
        "LAS": sum(a.head == b.head and a.deprel == b.deprel for a, b in pairs),
    }
    return {name: count / len(pairs) for name, count in right.items()}
