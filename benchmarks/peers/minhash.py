"""datasketch: MinHash LSH over each sentence's word shingles, with Milaan's spelling folds."""

from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.peers.peer import Hit, Peer, Sentence, Setting, Texts, hundredths, sentences_of
from datasketch import MinHash, MinHashLSH

from milaan_engine.text.words import split_words

# Candidates are verified, so a false one costs less than a missed one.
_WEIGHTS = (0.1, 0.9)


class Index(NamedTuple):
    buckets: MinHashLSH
    sentences: list[Sentence]
    hashes: list[MinHash]


class SentenceMinHash(Peer):
    name = "datasketch MinHash"
    setting = "{size}-word shingles, Jaccard {threshold}"
    sizes = (2, 3, 4)
    thresholds = hundredths(8, 60)

    def add(self, corpus: Texts, setting: Setting) -> Index:
        sentences = sentences_of(corpus)
        hashes = list(_hashes(sentences, setting.size))
        buckets = MinHashLSH(setting.threshold, weights=_WEIGHTS)
        with buckets.insertion_session() as session:
            for number, own in enumerate(hashes):
                session.insert(number, own, check_duplication=False)
        return Index(buckets, sentences, hashes)

    def check(self, index: Index, submissions: Texts, setting: Setting) -> list[Hit]:
        sentences = sentences_of(submissions)
        hits = []
        for sentence, own in zip(sentences, _hashes(sentences, setting.size), strict=True):
            near = [(own.jaccard(index.hashes[other]), other) for other in index.buckets.query(own)]
            score, nearest = max(near, default=(0, 0))
            if score >= setting.threshold:
                hits.append(sentence.hit(index.sentences[nearest], score))
        return hits


def _hashes(sentences: list[Sentence], size: int) -> Iterator[MinHash]:
    return MinHash.generator(shingles(sentence.text, size) for sentence in sentences)


def shingles(text: str, size: int) -> set[bytes]:
    words = [word.fold for word in split_words(text)]
    starts = range(max(1, len(words) - size + 1))
    return {" ".join(words[at : at + size]).encode() for at in starts}
