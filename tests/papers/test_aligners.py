"""Agarwal et al.'s worked examples and rules, on given trees, so that no parser is at fault."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.papers.samples import TREES, write_wordnet

from milaan_engine.scorers.papers.agarwal.clusters import ClusterAligner
from milaan_engine.scorers.papers.agarwal.cuts import fit_cuts
from milaan_engine.scorers.papers.agarwal.equivalence import (
    PERMUTATIONS,
    ByClusters,
    Clusters,
    by_table,
    collect_members,
)
from milaan_engine.scorers.papers.agarwal.paninian import Edge, to_paninian
from milaan_engine.scorers.papers.agarwal.rules import RuleAligner
from milaan_engine.scorers.papers.agarwal.score import WEIGHTS, equation_4, ratios, scaled_score
from milaan_engine.scorers.papers.agarwal.similarity import WordSimilarity
from milaan_engine.scorers.papers.agarwal.svm import (
    FEATURE_SETS,
    LinkFeatures,
    SvmAligner,
    fit_weights,
    lessons_from,
)
from milaan_engine.scorers.papers.agarwal.system import align_by_rules, cluster_aligner, prepare
from milaan_engine.scorers.papers.agarwal.thresholds import TRIED, best_thresholds
from milaan_engine.scorers.papers.resources.vectors import DIMENSIONS, Vectors
from milaan_engine.scorers.papers.resources.wordnet import WordNet
from milaan_engine.text.folds import fold

WORDS = sorted({form for tree in TREES.values() for t in tree for form in (t.form, t.lemma)})


def make_vectors(near=()):
    """Unrelated words, each with 20 nearer stand-ins; `near` gives pairs a cosine."""
    axes = dict(zip(WORDS, np.eye(len(WORDS), DIMENSIONS), strict=True))
    spare = np.eye(DIMENSIONS)[-1]
    fillers = {f"{word}{n}": 0.5 * axes[word] + 0.866 * spare for word in WORDS for n in range(20)}
    for word, other, cosine in near:
        axes[other] = cosine * axes[word] + np.sqrt(1 - cosine**2) * axes[other]
    table = axes | fillers
    return Vectors(list(table), np.array(list(table.values()), np.float32))


@pytest.fixture(scope="module")
def wordnet(tmp_path_factory):
    return WordNet(write_wordnet(tmp_path_factory.mktemp("iwn")))


@pytest.fixture(scope="module")
def similarity(wordnet):
    # As in real text, the two names are each other's neighbours.
    return WordSimilarity(wordnet, make_vectors([("राम", "श्याम", 0.9)]), "top20")


@pytest.fixture(scope="module")
def clusters(similarity):
    return Clusters(collect_members(TREES.values()), similarity.vectors)


@pytest.fixture(scope="module")
def align(similarity, clusters):
    def run(system, a, b):
        (pair,) = prepare([(TREES[a], TREES[b])], similarity, system == "clusters")
        modified = cluster_aligner(clusters, dict.fromkeys(PERMUTATIONS, 0.3))
        alignment, score = (align_by_rules if system == "rules" else modified)(pair)
        return {f"{pair.first[i].form} {pair.second[j].form}" for i, j in alignment}, score

    return run


def link(a, b=None):
    return f"{fold(a)} {fold(b or a)}"


def word(name, form, lift=False):
    return next(w for w in to_paninian(TREES[name], lift) if w.form == fold(form))


both_systems = pytest.mark.parametrize("system", ["rules", "clusters"])


@both_systems
def test_ram_is_not_linked_to_ram_when_shyam_did_it(align, system):
    links, score = align(system, "ram", "shyam")
    assert links == {link("मारा")}
    assert score == pytest.approx(5 * 0.4 / 0.65)


@both_systems
@pytest.mark.parametrize("passive", ["passive", "passive_v1"])
def test_the_passive_keeps_the_roles_in_both_ud_versions(align, system, passive):
    assert align(system, "ram", passive) == ({link("राम"), link("श्याम"), link("मारा")}, 5)


@both_systems
@pytest.mark.parametrize("name", TREES)
def test_a_sentence_scores_five_with_itself(align, system, name):
    assert align(system, name, name)[1] == pytest.approx(5)


@both_systems
def test_flew_is_linked_to_fly(align, system):
    assert link("उड़", "उड़े") in align(system, "flew_out", "flew")[0]


@pytest.mark.parametrize(
    ("cosine", "top20", "threshold"), [(0.3, False, False), (0.6, True, False), (0.9, True, True)]
)
def test_top_20_finds_fly_and_flew_where_the_threshold_does_not(wordnet, cosine, top20, threshold):
    vectors, words = make_vectors([("उड़", "उड़े", cosine)]), (fold("उड़"), fold("उड़े"))
    assert WordSimilarity(wordnet, vectors, "top20").near(*words) is top20
    assert WordSimilarity(wordnet, vectors, "threshold").near(*words) is threshold


def test_wordnet_keeps_the_relations_of_nouns_and_of_verbs(wordnet):
    for a, b in [("किताब", "पुस्तक"), ("आम", "फल"), ("दौड़", "चल"), ("दौड़", "भाग")]:
        assert wordnet.related(fold(a), fold(b))
        assert wordnet.related(fold(b), fold(a))
    assert not wordnet.related("आम", "केला")
    assert not wordnet.related("अनजान", "अनजान")


def test_piyush_is_the_doer_of_studying_in_both_sentences(similarity):
    (pair,) = prepare([(TREES["saw"], TREES["studies"])], similarity, False)
    assert (pair.first[1].relation, pair.second[0].relation) == ("k2", "k1")
    assert RuleAligner(*pair, by_table).dependency_context(1, 0) == 1


def test_similar_words_need_a_context_within_three_words(similarity):
    (pair,) = prepare([(TREES["book"], TREES["met"])], similarity, False)
    pair.similarity[0, 0] = pair.similarity[3, 4] = 0.9
    assert align_by_rules(pair) == (set(), 0)
    pair.similarity[3, 3], pair.similarity[3, 4] = 0.9, 0
    assert align_by_rules(pair).alignment == {(0, 0), (3, 3)}


def test_many_words_may_link_to_one(similarity):
    (pair,) = prepare([(TREES["cats"], TREES["cat"])], similarity, False)
    pair.similarity[1, 1] = 0.8
    assert align_by_rules(pair).alignment == {(0, 0), (2, 0), (1, 1), (3, 1)}


def test_the_meeting_is_linked_as_a_verb_and_takes_its_verb_along(align):
    links, score = align("clusters", "met", "meeting")
    assert {link("मुलाकात"), link("की", "मुलाकात")} <= links
    assert score > align("rules", "met", "meeting")[1] + 1


def test_a_noun_modifier_follows_its_head(align):
    assert link("शत्रुघन", "सिन्हा") in align("clusters", "met", "meeting")[0]
    assert link("शत्रुघन", "सिन्हा") not in align("rules", "met", "meeting")[0]


def test_a_conjunct_takes_the_place_of_its_coordination():
    sinha, kumar = word("meeting", "सिन्हा", lift=True), word("meeting", "कुमार", lift=True)
    assert (kumar.parent, kumar.relation) == (sinha.parent, sinha.relation)
    assert word("meeting", "कुमार").relation == "ccof"


def test_the_indian_army_chief_is_the_army_chief_but_not_the_chinese_one(align):
    assert link("भारतीय", "सेना") in align("clusters", "indian_army", "army")[0]
    assert align("clusters", "indian_army", "army")[1] == 5
    links, score = align("clusters", "indian_army", "chinese_army")
    assert not any(fold("भारतीय") in found for found in links)
    assert score < 5


def test_children_count_down_to_the_leaves(similarity):
    (pair,) = prepare([(TREES["book"], TREES["book"])], similarity, True)
    verb = len(pair.first) - 1
    assert RuleAligner(*pair, by_table).dependency_context(verb, verb) == 4
    assert ClusterAligner(*pair, by_table).dependency_context(verb, verb) == 7


def test_postpositions_give_the_karakas():
    labels = [w.relation for w in to_paninian(TREES["book"])]
    assert labels == ["r6", "k1", "nmod__adj", "rt", "k3", "nmod__adj", "k2", "main"]


def test_a_cluster_is_the_mean_of_its_members(similarity):
    vectors = similarity.vectors
    clusters = Clusters(collect_members([TREES["mango"], TREES["fruit"]]), vectors)
    assert np.allclose(clusters.mean("child", "उगा", "k2"), (vectors["आम"] + vectors["फल"]) / 2)
    assert np.allclose(clusters.mean("parent", "आम", "k2"), vectors["उगा"])
    assert clusters.mean("parent", "आम", "k1") is None


@pytest.mark.parametrize("permutation", PERMUTATIONS)
def test_each_permutation_has_its_own_threshold(similarity, permutation):
    sides = permutation.split("-")
    members = {f"{sides[0]} आम k2": {"खेत": 1}, f"{sides[1]} फल k7": {"खेत": 1, "नदी": 1}}
    clusters = Clusters(members, similarity.vectors)
    question = (
        word("mango", "आम"),
        Edge(0, "k2", sides[0]),
        word("fruit", "फल"),
        Edge(0, "k7", sides[1]),
    )
    assert ByClusters(clusters, dict.fromkeys(PERMUTATIONS, 0) | {permutation: 0.8})(*question)
    assert not ByClusters(clusters, dict.fromkeys(PERMUTATIONS, 2) | {permutation: 0.6})(*question)


def test_the_threshold_that_correlates_best_is_chosen():
    scores = np.tile([3.0, 1.0, 2.0], (4, len(TRIED), 1))
    scores[2, 3] = [1, 2, 3]
    expected = dict.fromkeys(PERMUTATIONS, TRIED[0]) | {PERMUTATIONS[2]: TRIED[3]}
    assert best_thresholds(scores, [0, 2, 5]) == expected


def test_equation_4_as_printed():
    every = list(WEIGHTS)
    assert equation_4(ratios(every, every, {(n, n) for n in range(4)})) == pytest.approx(0.9)
    assert ratios(["noun"] * 2, ["noun"], {(0, 0), (1, 0)}) == {"noun": 2}


categories = st.lists(st.sampled_from(list(WEIGHTS)), min_size=1, max_size=6)


@given(categories, categories, st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5))))
def test_the_scaled_score_is_bounded_and_symmetric(first, second, cells):
    links = {(i, j) for i, j in cells if i < len(first) and j < len(second)}
    score = scaled_score(first, second, links)
    assert 0 <= score <= 5
    assert score == scaled_score(second, first, {(j, i) for i, j in links})
    assert (score == 0) == (not links)


def test_cuts_separate_the_labels():
    scores, labels = [0.5, 1, 2.5, 3, 4.5, 5], ["NP", "NP", "SP", "SP", "P", "P"]
    assert list(map(fit_cuts(scores, labels).label, scores)) == labels


def test_only_pairs_scored_near_the_gold_score_teach_the_svm(similarity):
    pairs = prepare([(TREES["ram"], TREES["passive"])] * 3, similarity, True)
    assert len(lessons_from(align_by_rules, pairs, [5, 4.15, 4.05])) == 2


@pytest.mark.parametrize(
    ("name", "size"),
    [("words", 800), ("parents", 1600), ("relations", 1602), ("distance", 1603), ("forms", 1603)],
)
def test_the_svm_has_the_inputs_of_table_2_and_aligns_by_them(similarity, clusters, name, size):
    (pair,) = prepare([(TREES["book"], TREES["book_reworded"])], similarity, True)
    features = LinkFeatures(similarity.vectors, clusters, FEATURE_SETS[name], similar_only=False)
    rows, answers = features.examples([(pair, align_by_rules(pair).alignment)])
    assert rows.shape == (16, size)
    assert answers.sum() == 8

    weights = fit_weights(rows, answers)
    cells = [(i, j) for i in range(8) for j in range(8)]
    every_row, _ = features.examples([(pair, set(cells))])
    accepted = every_row @ weights[:-1] + weights[-1] > 0
    expected = {cell for cell, yes in zip(cells, accepted, strict=True) if yes}
    assert 0 < len(expected) < 64
    assert SvmAligner(features, weights)(pair).alignment == expected
