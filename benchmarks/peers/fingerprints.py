"""copydetect: winnowed fingerprints of characters, compared a pair of documents at a time."""

from io import StringIO

from benchmarks.peers.peer import Hit, Peer, Setting, Texts
from copydetect import CodeFingerprint, compare_files


class Copydetect(Peer):
    name = "copydetect"
    setting = "noise threshold {size} characters"
    sizes = (20, 25, 30)
    scans = True

    def add(self, corpus: Texts, setting: Setting) -> dict[str, CodeFingerprint]:
        # A window of 1 is its default, and misses nothing. Its filter is for source code.
        return {
            name: CodeFingerprint(name, setting.size, 1, filter=False, fp=StringIO(text))
            for name, text in corpus.items()
        }

    def check(
        self, index: dict[str, CodeFingerprint], submissions: Texts, setting: Setting
    ) -> list[Hit]:
        hits = []
        for name, own in self.add(submissions, setting).items():
            for source, theirs in index.items():
                _, _, (slices, source_slices) = compare_files(own, theirs)
                for start, end in slices.T.tolist():
                    copy = own.raw_code[start:end]
                    there = _origin(copy, theirs.raw_code, source_slices.T.tolist(), setting.size)
                    hits.append(Hit(name, start, end, source, *there, end - start))
        return hits


def _origin(copy: str, source: str, slices: list[list[int]], size: int) -> list[int]:
    """copydetect does not pair its slices. This is the source's that has the most of the copy."""
    pieces = [copy[at : at + size] for at in range(0, len(copy) - size + 1, size // 4)]
    return max(slices, key=lambda span: sum(source.find(piece, *span) >= 0 for piece in pieces))
