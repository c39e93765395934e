"""semhash: sentences deduplicated against the corpus's, with a multilingual encoder."""

from benchmarks.peers.peer import Hit, Peer, Sentence, Setting, Texts, hundredths, sentences_of
from benchmarks.peers.vectors import CachedEncoder
from semhash import SemHash


class Semhash(Peer):
    name = "semhash, multilingual MiniLM"
    setting = "cosine {threshold}"
    thresholds = hundredths(70, 99)
    model = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

    def __init__(self, encoder: type[CachedEncoder] = CachedEncoder) -> None:
        self._encoder = encoder(self.model)

    def to_encode(self, sentences: list[str]) -> list[str]:
        return list(dict.fromkeys(sentences))

    def add(self, corpus: Texts, setting: Setting) -> SemHash:
        records = [sentence._asdict() for sentence in sentences_of(corpus)]
        return SemHash.from_records(records, columns=["text"], model=self._encoder)

    def check(self, index: SemHash, submissions: Texts, setting: Setting) -> list[Hit]:
        records = [sentence._asdict() for sentence in sentences_of(submissions)]
        return [
            Sentence(**found.record).hit(Sentence(**found.duplicate_of), found.score)
            for found in index.deduplicate(records, setting.threshold).filtered
        ]
