import json
import random
import tracemalloc
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.engine.matching import findings_for, matches_in, similarity
from tests.engine.retellings import (
    ARTICLE,
    BUILT,
    ENGLISH,
    HONEST,
    PUPILS_ESSAY,
    PUPILS_REWRITE,
    REWRITE,
    ROMANISED,
    SUMMARY,
)
from tests.texts import CHESS, COMET, LOOM, RIVER

from milaan_engine.report import measure
from milaan_engine.results import LONE_SENTENCE, Comparison
from milaan_engine.scorers.default import DefaultScorer
from milaan_engine.text.sentences import split_sentences

SOURCES = [ARTICLE, RIVER, COMET]


def sentences(text):
    return [text[start:end] for start, end in split_sentences(text)]


RETOLD = " ".join(sentences(ARTICLE)[2:6] + sentences(ARTICLE)[7:9])


def counted(text, sources=SOURCES, scorer=None):
    return [match for match in matches_in(text, sources, scorer) if not match.excluded]


@pytest.mark.parametrize(
    ("text", "source", "kind"),
    [
        (REWRITE, ARTICLE, "reworded"),
        (SUMMARY, ARTICLE, "reworded"),
        (ENGLISH, ARTICLE, "translated"),
        (ROMANISED, ARTICLE, "reworded"),
        (RETOLD, ENGLISH, "translated"),
        (ROMANISED, ENGLISH, "translated"),
        (ENGLISH, ROMANISED, "translated"),
        (RETOLD, ROMANISED, "reworded"),
    ],
    ids=["rewrite", "summary", "hi-en", "hi-Latn", "en-hi", "en-Latn", "Latn-en", "Latn-hi"],
)
def test_a_derived_text_is_one_match(text, source, kind):
    (match,) = counted(text, [RIVER, source, COMET])
    assert (match.source, match.kind) == (1, kind)
    assert match.end - match.start > 0.8 * len(text)
    assert match.source_end - match.source_start > 0.55 * len(source)
    assert len(match.pairs) >= 3


def test_a_passage_ends_where_the_writers_own_text_begins():
    (match,) = counted(f"{HONEST}\n\n{REWRITE}\n\n{CHESS}")
    assert match.basis == "passage"
    assert match.start == len(HONEST) + 2
    assert 0.8 * len(REWRITE) < match.end - match.start <= len(REWRITE)


def test_a_passage_ends_where_the_language_changes():
    (match,) = counted(f"{HONEST} {ENGLISH} बावड़ी का पानी और उसकी मूर्तियाँ मुझे आज भी याद हैं।")
    assert (match.start, match.end) == (len(HONEST) + 1, len(HONEST) + 1 + len(ENGLISH))


def test_a_classmates_whole_essay_in_other_words_is_a_passage():
    assert similarity(PUPILS_REWRITE, [PUPILS_ESSAY], are_peers=True) > 0.7


def test_stretches_that_lie_far_apart_in_the_source_are_matches_of_their_own():
    first, second = (" ".join(sentences(ARTICLE)[part]) for part in (slice(2, 5), slice(5, 8)))
    text = f"{first} {second}".replace("और", "तथा").replace("है", "रहा")
    source = f"{second}\n\n{RIVER} {COMET} {LOOM} {CHESS}\n\n{first}"
    found = sorted(counted(text, [source]), key=lambda match: match.start)
    assert [match.source_start < len(second) for match in found] == [False, True]
    assert all(match.source_end - match.source_start < 1.2 * len(first) for match in found)


def test_a_passages_pairs_are_scored_as_they_would_be_alone():
    text = REWRITE.replace("1958", "1972")
    (match,) = counted(text)
    texts = [(text[slice(*p.span)], ARTICLE[slice(*p.source_span)]) for p in match.pairs]
    for pair, alone in zip(match.pairs, DefaultScorer().compare(texts), strict=True):
        assert (pair.label, pair.changes) == (alone.label, alone.changes)
        assert pair.score == pytest.approx(alone.score, abs=0.1)
    assert "number" in match.changes


def test_a_stock_fact_is_shown_but_not_counted():
    found = matches_in(HONEST, SOURCES)
    assert any(BUILT in HONEST[slice(*match.span)] for match in found)
    assert {match.excluded for match in found} == {LONE_SENTENCE}


def test_a_copied_sentence_counts_unless_it_is_a_date_of_birth():
    born = "कवि हरिनारायण व्यास का जन्म 14 अक्टूबर 1923 को मध्य प्रदेश के सुंदरसी गाँव में हुआ था।"
    copied = sentences(ARTICLE)[3]
    found = matches_in(f"{born} {CHESS} {copied} {LOOM}", [f"{born} {RIVER}", ARTICLE])
    assert {match.source: match.excluded for match in found} == {0: LONE_SENTENCE, 1: None}


@pytest.mark.parametrize(("different", "excluded"), [(True, LONE_SENTENCE), (False, None)])
def test_a_sentence_that_many_different_documents_state_is_not_counted(different, excluded):
    stated = sentences(ARTICLE)[0]
    around = sentences(f"{RIVER} {COMET}")[:5] if different else [sentences(RIVER)[0]] * 5
    found = matches_in(f"{CHESS} {stated} {LOOM}", [f"{other} {stated}" for other in around])
    assert {match.excluded for match in found} == {excluded}


def test_peers_may_tell_two_facts_in_a_row_but_not_a_passage():
    facts = (
        "पाटण नगर में सरस्वती नदी के किनारे स्थित रानी की वाव गुजरात की एक सीढ़ीदार बावड़ी है। "
        f"{BUILT} {CHESS}"
    )
    assert similarity(facts, SOURCES) > 0.1
    assert similarity(facts, SOURCES, are_peers=True) == 0
    assert similarity(REWRITE, SOURCES, are_peers=True) > 0.8


def test_many_lone_sentences_from_one_source_count():
    taken = [
        "धरती में दबी रहने से इसकी मूर्तियाँ लुटेरों और मौसम से बच गईं।",
        "निचली सीढ़ी के पास की सुरंग का द्वार अब पत्थरों से बंद है।",
        "दर्पण देखती और काजल लगाती अप्सराएँ इनमें खास तौर पर प्रसिद्ध हैं।",
        "भूकंप आने के बाद से पर्यटक निचली मंज़िलों तक नहीं उतर सकते।",
    ]
    own = [CHESS, LOOM, *(" ".join(sentences(HONEST)[at : at + 2]) for at in (3, 7))]

    def essay(count):
        return "\n\n".join(
            f"{mine} {theirs}" for mine, theirs in zip(own, taken[:count], strict=False)
        )

    assert counted(essay(2)) == []
    assert [match.basis for match in counted(essay(4))] == ["mosaic"] * 4


@pytest.mark.parametrize(
    "heading",
    [
        "नाम: {}\nकक्षा: 9 ब\nविद्यालय: राजकीय उच्च माध्यमिक विद्यालय सांगानेर जयपुर\nदिनांक: 12 जनवरी 2027",
        "नाम: {} कक्षा: 10 ब\nराजकीय उच्च माध्यमिक विद्यालय, सेक्टर 14, गुरुग्राम, हरियाणा",
        "Name - {}, Class 9 B, School: Government Senior School Sanganer, Date: 12 May 2027",
    ],
)
def test_name_class_and_date_lines_make_no_match(heading):
    first, second = (f"{heading.format(name)}\n\n" for name in ("रीना", "Mohan"))
    assert matches_in(first + CHESS, [second + LOOM]) == []


@pytest.mark.parametrize("marks", [("P", "A"), ("1", "0"), ("उपस्थित", "अनुपस्थित")])
@pytest.mark.parametrize("separator", [" ", "\t", " | ", ","])
def test_two_registers_make_no_match(marks, separator):
    def register(seed):
        chance = random.Random(seed)
        names = ["रीना", "मोहन", "सलमा", "गुरप्रीत", "जोसेफ", "अनीता", "फ़रहान", "कविता"]
        rows = [
            [str(n), name, *chance.choices(marks, [4, 1], k=20)] for n, name in enumerate(names)
        ]
        return "\n".join(map(separator.join, rows))

    assert matches_in(f"{CHESS}\n\n{register(1)}", [f"{LOOM}\n\n{register(2)}"]) == []
    assert similarity(f"{CHESS}\n\n{register(1)}", [f"{CHESS}\n\n{register(1)}"]) == 1


@pytest.mark.parametrize("copy", [True, False], ids=["copied", "reworded"])
def test_repetition_costs_memory_in_proportion(copy):
    theirs = sentences(ARTICLE)[3]
    ours = theirs if copy else "धरती में दबी रहने से इसकी मूर्तियाँ लुटेरों और मौसम से बच गईं।"

    def peak(times):
        tracemalloc.start()
        found = matches_in(f"{ours} " * times, [f"{theirs} " * times])
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert sum(match.end - match.start for match in found) >= len(ours) * times
        return most

    peak(3)
    assert peak(900) < 4.5 * peak(300)


def test_unrelated_documents_change_nothing():
    text = f"{HONEST}\n\n{REWRITE}"
    chance, words = random.Random(0), f"{CHESS} {LOOM} {COMET}".replace("।", "").split()
    unrelated = [
        " ".join(" ".join(chance.sample(words, 9)) + "।" for _ in range(40)) for _ in range(300)
    ]
    assert matches_in(text, [*SOURCES, *unrelated]) == matches_in(text, SOURCES)


class Always:
    def __init__(self, label):
        self.label = label

    def compare(self, pairs):
        return [Comparison(1.0, self.label, c.links) for c in DefaultScorer().compare(pairs)]


def test_a_chosen_scorer_has_the_last_word_on_pairs():
    assert matches_in(REWRITE, SOURCES, Always("NP")) == []
    text = f"{CHESS} पुरातत्व विभाग ने पाटण के पर्यटकों के लिए नदी के किनारे एक संग्रहालय भी खोला है।"
    assert matches_in(text, SOURCES) == []
    assert [match.score for match in matches_in(text, SOURCES, Always("P"))] == [1.0]


@settings(max_examples=15)
@given(
    st.lists(
        st.sampled_from(sentences(f"{ARTICLE} {REWRITE} {HONEST} {ENGLISH}")),
        min_size=1,
        max_size=12,
    )
)
def test_pairs_lie_in_order_inside_their_match(chosen):
    for match in matches_in(" ".join(chosen), SOURCES):
        assert match.pairs and match.links == [link for pair in match.pairs for link in pair.links]
        assert all(first.end <= second.start for first, second in pairwise(match.pairs))
        for pair in match.pairs:
            assert match.span.holds(pair.span) and match.source_span.holds(pair.source_span)
            assert all(pair.span.holds(x.a) and pair.source_span.holds(x.b) for x in pair.links)


def test_the_fitted_judge_tells_rewrites_from_independent_reports():
    """A guard against a bad refit, on model-written stories that nothing is fitted on."""
    path = Path(__file__).parents[2] / "benchmarks/sets/stories.jsonl"
    stories = [json.loads(line) for line in path.read_text("utf-8").splitlines()]

    def shares(version):
        texts = [story[version] for story in stories]
        found = findings_for(texts, [story["original"] for story in stories])
        return [
            measure(text, each.matches).similarity for text, each in zip(texts, found, strict=True)
        ]

    assert sum(share >= 0.5 for share in shares("rewrite")) >= 31
    assert sum(share > 0.1 for share in shares("independent")) <= 5
