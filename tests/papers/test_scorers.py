"""The four scorers, through a real stanza model that knows the sample sentences."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.papers.samples import TEXT, TREES

from milaan_engine.errors import MilaanError
from milaan_engine.scorers.names import choices
from milaan_engine.scorers.papers.bhargava.features import feature_table, soundex_code
from milaan_engine.scorers.papers.parsing import measure_parser
from milaan_engine.scorers.papers.resources.layout import SCORERS
from milaan_engine.scorers.papers.scorer import MOST_WORDS

each_scorer = pytest.mark.parametrize("name", SCORERS)


def compare(scorer, a, b):
    return scorer.compare([(TEXT.get(a, a), TEXT.get(b, b))])[0]


def linked(comparison, a, b):
    return {(TEXT[a][slice(*x.a)], TEXT[b][slice(*x.b)], x.kind) for x in comparison.links}


def test_the_tiny_model_has_learnt_its_sentences(library):
    accuracy = measure_parser(library.parser, list(TREES.values()))
    assert min(accuracy.values()) > 0.9, accuracy


def test_by_default_the_svm_links_no_words_that_are_unlike(scorer):
    assert not compare(scorer("svm"), "book", "met").links
    assert compare(scorer("svm:every-pair"), "book", "book").label == "P"


@pytest.mark.parametrize("name", [name for name in choices()[1:] if name != "svm:every-pair"])
def test_every_variant_ranks_a_copy_over_unrelated_text(scorer, name):
    copy, other = compare(scorer(name), "book", "book"), compare(scorer(name), "book", "met")
    assert (copy.score, copy.label, len(copy.links)) == (5, "P", 13)
    assert other.score < 5


@each_scorer
def test_rewording_is_found_and_unrelated_text_is_not(scorer, name):
    assert compare(scorer(name), "book", "book_reworded").label != "NP"
    assert compare(scorer(name), "ram", "book").label == "NP"


@pytest.mark.parametrize("name", ["rules", "clusters"])
def test_links_name_their_kind(scorer, name):
    links = linked(compare(scorer(name), "book", "book_reworded"), "book", "book_reworded")
    assert {("किताब", "पुस्तक", "synonym"), ("शहर", "शहर", "same")} <= links
    flew = linked(compare(scorer(name), "flew_out", "flew"), "flew_out", "flew")
    assert (TREES["flew_out"][6].form, TREES["flew"][5].form, "inflection") in flew


@each_scorer
@pytest.mark.parametrize(
    ("a", "b", "change"), [("ram", "shyam", "roles"), ("book", "book_denied", "negation")]
)
def test_swapped_roles_or_a_negation_are_never_a_paraphrase(scorer, name, a, b, change):
    comparison = compare(scorer(name), a, b)
    assert comparison.label != "P"
    assert change in comparison.changes


@each_scorer
def test_another_spelling_changes_nothing(scorer, name):
    disguised = unicodedata.normalize("NFD", TEXT["book"]).replace("किताब", "कि\u200bताब")
    clean, other = (compare(scorer(name), a, "book_sold") for a in ("book", disguised))
    assert (other.score, other.label) == (clean.score, clean.label)


@pytest.mark.parametrize("name", ["rules", "clusters"])
def test_english_words_are_aligned_by_their_stems(scorer, name):
    a, b = "The farmers planted mango trees.", "A farmer is planting mango trees"
    assert len(compare(scorer(name), a, b).links) == 4


ODD = ["the", "cat", "12", "३", ",", ".", "|", "😀", "्", "\u200d", "\x00", "_"]
pieces = st.sampled_from(TEXT["met"].split() + ODD)
texts = st.one_of(st.lists(pieces, max_size=10).map(" ".join), st.text(max_size=20))


@each_scorer
@settings(max_examples=25)
@given(a=texts, b=texts)
def test_any_text_gets_a_result_that_does_not_depend_on_the_order(scorer, name, a, b):
    forward, backward = scorer(name).compare([(a, b), (b, a)])
    assert 0 <= forward.score <= 5
    assert (forward.score, forward.label) == (backward.score, backward.label)
    assert {(x.a, x.b) for x in forward.links} == {(x.b, x.a) for x in backward.links}
    assert all(a[slice(*x.a)] and b[slice(*x.b)] for x in forward.links)


def test_a_long_sentence_is_parsed_in_pieces_and_a_longer_one_refused(scorer):
    long = " ".join([TEXT["book"]] * 12)
    links = compare(scorer("rules"), long, f"{long} कल").links
    assert max(link.a[1] for link in links) == len(long) - 2
    with pytest.raises(MilaanError, match="up to 500 words"):
        compare(scorer("rules"), "आम " * (MOST_WORDS + 1), "आम")


def test_soundex_codes_keep_the_first_letter_and_allow_an_empty_word():
    assert soundex_code("") == ""
    assert soundex_code("किताब") == soundex_code("कीताब")
    assert soundex_code("राम") != soundex_code("काम")


def test_bits_compares_tags_stems_and_codes_of_all_words_of_nouns_and_of_verbs():
    (swapped,) = feature_table([(TREES["ram"], TREES["shyam"])])
    assert [value == 1 for value in swapped] == [True, False, False, False, False, True, True]
    (flew,) = feature_table([(TREES["flew_out"], TREES["flew"])])
    assert flew[5] == 1 > flew[6]
