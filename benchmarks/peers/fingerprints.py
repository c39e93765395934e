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
                _, _, (slices, _) = compare_files(own, theirs)
                hits += [
                    Hit(name, start, end, source, end - start) for start, end in slices.T.tolist()
                ]
        return hits
