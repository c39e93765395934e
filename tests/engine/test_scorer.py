from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from milaan_engine.errors import MilaanError
from milaan_engine.model.encoder import load_labse, load_minilm
from milaan_engine.model.sentence import look_up_sentences
from milaan_engine.scorers.default import DefaultScorer
from milaan_engine.scorers.default.features import densest_stretch
from milaan_engine.text.sentences import split_sentences

ESSAY = (Path(__file__).parent.parent / "files/essay.txt").read_text("utf-8")
SENTENCES = st.lists(st.sampled_from(ESSAY.split()[:40]), min_size=1, max_size=12).map(" ".join)


def compare(a, b):
    return DefaultScorer().compare([(a, b)])[0]


def linked(a, b):
    return {(a[slice(*x.a)], b[slice(*x.b)]): x.kind for x in compare(a, b).links}


def test_swapped_roles_are_no_paraphrase_but_a_free_word_order_is():
    swapped = compare("राम ने श्याम को मारा", "श्याम ने राम को मारा")
    assert swapped.label != "P"
    assert swapped.changes == ["roles"]
    moved = compare("राम ने श्याम को मारा", "श्याम को राम ने मारा")
    assert (moved.label, moved.changes) == ("P", [])
    assert moved.score > swapped.score


def test_a_negation_is_named_and_is_no_paraphrase():
    found = compare("सरकार ने किसानों का कर्ज़ माफ़ किया", "सरकार ने किसानों का कर्ज़ माफ़ नहीं किया")
    assert found.label != "P"
    assert found.changes == ["negation"]


def test_digits_and_number_words_are_one_number():
    sentence = "हादसे में {} यात्री घायल हुए"
    same = compare(sentence.format(20), sentence.format("बीस"))
    assert (same.label, same.changes) == ("P", [])
    assert compare(sentence.format(20), sentence.format("तीस")).changes == ["number"]


@pytest.mark.parametrize(
    ("a", "b", "label"),
    [
        ("भारी बारिश के कारण शहर की कई सड़कें डूब गईं।", "तेज़ वर्षा से नगर की अनेक सड़कें डूब गईं।", "P"),
        (
            "भारी बारिश के कारण शहर की कई सड़कें डूब गईं।",
            "Heavy rain flooded many roads in the city.",
            "P",
        ),
        (
            "भारी बारिश के कारण शहर की कई सड़कें डूब गईं।",
            "भारी बारिश के कारण शहर की कई सड़कें डूब गईं, बिजली घंटों गुल रही "
            "और प्रशासन को सभी स्कूल दो दिन बंद रखने पड़े।",
            "SP",
        ),
        (
            "भारी बारिश के कारण शहर की कई सड़कें डूब गईं।",
            "मौसम विभाग ने कल भी बारिश की चेतावनी दी है।",
            "NP",
        ),
    ],
)
def test_labels(a, b, label):
    assert compare(a, b).label == label


def test_links_say_how_two_words_are_alike():
    kinds = linked("लड़की हिन्दी की किताब घर लाई", "लड़कियाँ हिंदी की पुस्तक घर लाईं")
    assert kinds["घर", "घर"] == "same"
    assert kinds["हिन्दी", "हिंदी"] == "spelling"
    assert kinds["लड़की", "लड़कियाँ"] == "inflection"
    assert kinds["किताब", "पुस्तक"] == "synonym"
    assert linked("किसान पानी बचाते हैं", "Farmers save water")["पानी", "water"] == "translation"


def test_an_inflection_of_a_listed_synonym_is_linked():
    assert linked("उसकी चेष्टाएँ बेकार गईं", "उसकी कोशिशें बेकार गईं")["चेष्टाएँ", "कोशिशें"] == "synonym"


def test_unrelated_sentences_have_unrelated_vectors():
    sentences = look_up_sentences([ESSAY[start:end] for start, end in split_sentences(ESSAY)])
    others = look_up_sentences(
        ["भारत ने फ़ाइनल में दो गोल से जीत दर्ज की।", "रिज़र्व बैंक ने ब्याज दरों में कोई बदलाव नहीं किया।"]
    )
    assert np.mean([a.vector @ b.vector for a in sentences for b in others]) < 0.1


@settings(max_examples=30)
@given(SENTENCES, SENTENCES)
def test_swapping_the_sentences_changes_nothing(a, b):
    there, back = compare(a, b), compare(b, a)
    assert (there.score, there.label, there.changes) == (back.score, back.label, back.changes)
    assert 0 <= there.score <= 5
    assert (compare(a, a).score, compare(a, a).label) == (5, "P")


@pytest.mark.parametrize("text", ["…", "पानी " * 1001], ids=["no words", "a document"])
def test_what_is_no_sentence_is_refused(text):
    with pytest.raises(MilaanError):
        compare(text, "पानी बचाओ")


@pytest.mark.parametrize(("name", "load"), [("labse", load_labse), ("minilm", load_minilm)])
def test_the_converted_model_agrees_with_the_published_one(name, load):
    # From sentence-transformers on the published weights; see docs/engine.md.
    published = np.load(Path(__file__).parent / f"{name}_vector.npy")
    (encoding,) = load().encode([("पानी", "जीवन", "का", "आधार", "है", "says", "Gandhi")])
    assert encoding.sentence @ published > 0.99


@given(st.lists(st.tuples(st.floats(0.1, 1), st.booleans()), max_size=12))
def test_no_stretch_is_denser_than_the_densest(words):
    def lead(first, last):
        return sum(weight if link else -0.7 * weight for weight, link in words[first:last])

    found = densest_stretch([weight for weight, _ in words], [link for _, link in words])
    ends = range(len(words) + 1)
    assert lead(*found) == pytest.approx(max(lead(a, b) for a in ends for b in ends))
