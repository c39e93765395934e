import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from milaan_engine.document import read_documents
from milaan_engine.search import postings
from milaan_engine.search.analysis import Analysis, analyse
from milaan_engine.search.index import Index
from milaan_engine.search.scope import Scope, Searcher
from milaan_engine.text.words import WORD

WORDS = WORD.findall((Path(__file__).parent.parent / "files/essay.txt").read_text("utf-8"))


def made_up(key, sentences=3):
    chance = random.Random(key)
    return " ".join(" ".join(chance.choices(WORDS, k=12)) + "।" for _ in range(sentences))


def analysed(keys, sentences=3):
    return list(zip(keys, analyse([made_up(key, sentences) for key in keys]), strict=True))


def found(index, key, allowed=None):
    """The sources that come up by runs, by sentence and by window."""
    (document,) = read_documents([made_up(key)])
    searcher = Searcher(Scope(index, index.keys() if allowed is None else np.array(allowed)))
    wanted = np.ones(len(document), bool)
    sentences, windows = searcher.sentences(document, wanted), searcher.windows(document, wanted)
    return [{hit.key for hit in hits} for hits in (searcher.runs(document), sentences[0], windows)]


def test_an_analysis_survives_being_stored():
    for analysis in analyse([made_up(1), "", "पानी"]):
        stored = Analysis.from_bytes(analysis.to_bytes())
        for name in Analysis.__slots__:
            assert np.array_equal(getattr(stored, name), getattr(analysis, name))


def test_merged_segments_lose_nothing_and_bring_nothing_back(tmp_path):
    index = Index(tmp_path)
    index.add(analysed([0, 1]))
    index.remove([0])
    for key in range(2, 20):
        index.add(analysed([key, key - 1]))
    assert len(index.segments) < 7
    assert Index(tmp_path).keys().tolist() == list(range(1, 20))
    kept = {key: a.to_bytes() for segment in index.segments for key, a in segment.documents()}
    assert kept == {key: analysis.to_bytes() for key, analysis in analysed(range(1, 20))}


def test_removing_erases_the_bytes_for_every_process(tmp_path):
    index, other = Index(tmp_path), Index(tmp_path)
    documents = analysed([1, 2, 3])
    index.add(documents)
    vectors = [documents[1][1].vectors[0].tobytes(), documents[1][1].window_vectors[0].tobytes()]

    def on_disk():
        return [any(v in path.read_bytes() for path in tmp_path.rglob("*.npy")) for v in vectors]

    assert on_disk() == [True, True]
    other.remove([2])
    assert on_disk() == [False, False]
    assert 2 not in set.union(*found(index, 2, allowed=[1, 2, 3]))
    assert all(3 in way for way in found(index, 3))


def test_a_damaged_segment_drops_out(tmp_path):
    index = Index(tmp_path)
    index.add(analysed([1]))
    (vectors,) = tmp_path.rglob("sentences.vectors.npy")
    index.add(analysed([2]))
    vectors.write_bytes(bytes(vectors.stat().st_size))
    assert index.keys().tolist() == [2]


def test_forbidden_copies_do_not_crowd_out_the_allowed_one():
    index = Index()
    ((_, analysis),) = analysed([7])
    index.add((key, analysis) for key in range(500))
    assert found(index, 7, allowed=[499]) == [{499}] * 3


@pytest.mark.parametrize("allowed", [None, [5]])
def test_a_clustered_segment_is_searched(allowed):
    index = Index()
    index.add(analysed(range(300), sentences=80))
    assert len(index.segments[0].sentences.centroids) > 8
    by_runs, by_sentence, by_window = found(index, 5, allowed)
    assert 5 in by_runs & by_sentence and by_window


@given(
    st.lists(st.tuples(st.integers(0, 6), st.integers(0, 9)), unique=True),
    st.lists(st.sets(st.integers(0, 9)), max_size=3),
)
def test_erasing_postings_leaves_exactly_the_others(pairs, erasures):
    hashes, rows = np.array(pairs, np.uint32).reshape(-1, 2).T
    lists = postings.build(hashes, rows)
    for doomed in erasures:
        postings.erase(lists, np.isin(np.arange(10), list(doomed)))
    left = postings.gather(lists, *postings.ranges(lists, np.arange(7)))
    gone = set().union(*erasures)
    assert sorted(zip(*left, strict=True)) == sorted(p for p in pairs if p[1] not in gone)
