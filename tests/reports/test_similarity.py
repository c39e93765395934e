import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from milaan_engine.report import UGC, Exclusions, measure, percent, percents, ugc_level, ugc_percent
from milaan_engine.results import LONE_SENTENCE, Match, SentencePair, Unchecked

OWN = "मेरे गाँव में हर साल बरसात के बाद एक बड़ा मेला लगता है और दूर दूर से लोग आते हैं। " * 3
COPIED = "जल ही जीवन का आधार है और इसके बिना धरती पर कोई भी प्राणी जीवित नहीं रह सकता"
TEN = "एक दो तीन चार पाँच छह सात आठ नौ दस"


def match(text, part, source=1, kind="copied", excluded=None):
    start = text.index(part)
    return Match(start, start + len(part), source, 0, 1, kind, "P", 5.0, [], excluded=excluded)


def test_each_word_counts_once_for_the_best_match():
    matches = [match(TEN, "एक दो तीन चार"), match(TEN, "तीन चार पाँच छह", 2, "reworded")]
    result = measure(TEN, matches)
    assert result.similarity == 0.6
    assert result.shares == {"copied": 0.4, "reworded": 0.2, "translated": 0}
    assert [(s.source, s.share, s.overlap) for s in result.sources] == [
        (1, 0.4, 0.4),
        (2, 0.2, 0.4),
    ]


def test_the_runner_up_takes_over_from_an_excluded_source_but_not_from_an_excluded_match():
    matches = [match(TEN, "एक दो तीन चार"), match(TEN, "एक दो तीन", 2)]
    by_source = measure(TEN, matches, Exclusions(sources=frozenset({1})))
    assert (by_source.similarity, by_source.excluded) == (0.3, ["source", None])
    by_match = measure(TEN, matches, Exclusions(matches=frozenset({0})))
    assert (by_match.similarity, by_match.excluded) == (0, ["match", "match"])


def test_short_matches_go_only_under_the_limit():
    matches = [match(TEN, "एक दो तीन चार")]
    assert measure(TEN, matches, Exclusions(min_words=4)).similarity == 0.4
    assert measure(TEN, matches, Exclusions(min_words=5)).excluded == ["short"]


def test_template_words_count_for_no_one():
    matches = [match(TEN, TEN), match(TEN, "एक दो तीन", 2, excluded="template")]
    result = measure(TEN, matches)
    assert (result.similarity, result.counted_words) == (1, 7)
    assert result.left_out == {"template": 3}


def test_unjudged_text_does_not_water_down_the_share():
    foreign = Unchecked(TEN.index("छह"), len(TEN), "foreign", "")
    assert measure(TEN, [match(TEN, "एक दो")], unchecked=[foreign]).similarity == 0.4


@pytest.mark.parametrize("marks", ["“ ”", '" "', "‘ ’", "' '", "‘‘ ’’", "« »"])
def test_a_quotation_is_excluded(marks):
    opening, closing = marks.split()
    text = f"{OWN}उन्होंने कहा, {opening}{COPIED}।{closing} {OWN}"
    assert measure(text, [match(text, COPIED)]).similarity > 0
    matches = [match(text, COPIED)]
    assert measure(text, matches, Exclusions(quotations=True)).excluded == ["quotations"]
    assert measure(text, matches, UGC).excluded == [None]
    cited = text.replace(f"।{closing} ", f"।{closing} (मिश्र, 1993) ")
    assert measure(cited, matches, UGC).excluded == ["cited_quotations"]


def test_what_a_match_has_outside_a_quotation_counts_only_if_it_is_long_enough():
    text = f"{OWN}{TEN} “{COPIED}” (मिश्र, 1993)"
    spilling, long = match(text, f"दस “{COPIED}"), match(text, f"{TEN} “{COPIED}")
    assert measure(text, [spilling], Exclusions(quotations=True)).excluded == ["quotations"]
    assert measure(text, [long], Exclusions(quotations=True)).matched_words == 10
    assert measure(text, [long], UGC).excluded == ["short"]


@pytest.mark.parametrize("pattern", ["Ram's book. {} The boys' school.", 'A 5" nail. {} "हाँ"'])
def test_stray_marks_quote_nothing(pattern):
    text = OWN + pattern.format(COPIED)
    assert measure(text, [match(text, COPIED)], UGC).excluded == [None]


@pytest.mark.parametrize("heading", ["References", "संदर्भ", "सन्दर्भ ग्रन्थ सूची:", "## 7. Bibliography"])
def test_references_are_excluded_and_prose_after_them_is_not(heading):
    entry = "1. शुक्ल, रामचंद्र, हिंदी साहित्य का इतिहास, नागरी प्रचारिणी सभा, काशी, 1929, पृ. 12"
    text = f"{OWN}\n\n{heading}\n{entry}\n\n{COPIED} है।"
    result = measure(text, [match(text, entry), match(text, COPIED)], Exclusions(references=True))
    assert result.excluded == ["references", None]


def test_acknowledgements_end_where_the_thanks_end():
    thanks = "मैं अपने शिक्षक का हृदय से आभारी हूँ जिन्होंने इस काम में हर कदम पर मेरा मार्गदर्शन किया"
    text = f"आभार\n{thanks}।\n\n{COPIED}। {OWN}"
    result = measure(text, [match(text, thanks), match(text, COPIED)], UGC)
    assert result.excluded == ["acknowledgements", None]


@pytest.mark.parametrize(
    "text",
    [
        f"“{OWN}”",
        f"“{OWN * 20}”",
        " ".join([f'"{COPIED}।"'] * 12),
        f"References\n{OWN}",
        "संदर्भ\n" + "\n".join([f"{COPIED} (2020)"] * 12),
        f"आभार\n{OWN} धन्यवाद",
    ],
)
def test_a_whole_essay_cannot_be_excluded(text):
    assert measure(text, [match(text, text)], UGC).similarity == 1


def test_quotes_and_references_together_cannot_clear_an_essay():
    text = f"“{COPIED}” (मिश्र, 1993)\nसंदर्भ\n{COPIED} 2020"
    result = measure(text, [match(text, text)], UGC)
    assert result.similarity == 1
    assert result.refused


@pytest.mark.parametrize(("words", "counts"), [(14, False), (15, True)])
def test_the_ugc_leaves_out_up_to_fourteen_words_in_a_row(words, counts):
    part = " ".join(COPIED.split()[:words])
    assert bool(measure(OWN + COPIED, [match(OWN + COPIED, part)], UGC).similarity) == counts
    around = f"{part} “{TEN}” (मिश्र, 1993) दो शब्द"
    assert measure(OWN + around, [match(OWN + around, around)], UGC).matched_words == words * counts


@given(st.lists(st.integers(0, 300), max_size=30), st.integers(1, 500))
def test_the_percentages_that_are_shown_add_up(words, others):
    whole = sum(words) + others
    shares, total = [n / whole for n in words], sum(words) / whole
    shown = percents(shares, total)
    assert sum(shown) == percent(total)
    assert all(abs(one - 100 * share) <= 1 for one, share in zip(shown, shares, strict=True))


def test_ugc_levels_follow_the_unrounded_figure():
    shares = [0, 10 / 100, 0.10001, 0.104, 40 / 100, 0.4004, 60 / 100, 0.6001, 0.99999, 1]
    assert [ugc_level(share) for share in shares] == [0, 0, 1, 1, 1, 2, 2, 3, 3, 3]
    shown = [0, 10, 10.1, 10.4, 40, 40.1, 60, 60.1, 99.9, 100]
    assert [ugc_percent(share) for share in shares] == shown
    assert [percent(share) for share in (0, 0.001, 0.999, 1)] == [0, 1, 99, 100]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 29), st.integers(1, 12), st.integers(1, 3)), max_size=8))
def test_shares_add_up_to_the_union_of_the_matches(runs):
    text = "abc " * 30
    matches = [Match(4 * a, 4 * (a + n) - 1, s, 0, 1, "copied", "P", 5, []) for a, n, s in runs]
    result = measure(text, matches)
    union = {word for a, n, _ in runs for word in range(a, min(a + n, 30))}
    assert result.matched_words == len(union) == sum(s.words for s in result.sources)
    for share in result.sources:
        own = {w for a, n, s in runs if s == share.source for w in range(a, min(a + n, 30))}
        assert share.overlap == len(own) / 30


def pair(part, kind):
    start = TEN.index(part)
    return SentencePair(start, start + len(part), 0, 1, kind, "P", 5.0, [])


def test_a_copied_pair_counts_as_copied_inside_one_reworded_passage():
    retold = match(TEN, TEN, kind="reworded")
    retold.pairs = [pair("एक दो", "reworded"), pair("तीन चार पाँच छह", "copied")]
    result = measure(TEN, [retold])
    assert result.shares == {"copied": 0.4, "reworded": 0.6, "translated": 0}
    assert [passage.words for passage in result.passages] == [10]
    better = match(TEN, "पाँच छह सात", 2, "translated")
    assert measure(TEN, [better, retold]).shares == {
        "copied": 0.2,
        "reworded": 0.5,
        "translated": 0.3,
    }


def test_a_lone_sentence_is_listed_or_counted_and_never_takes_a_passages_words():
    matches = [match(TEN, "एक दो तीन चार पाँच छह", 2, excluded=LONE_SENTENCE), match(TEN, "छह सात")]
    result = measure(TEN, matches)
    assert (result.similarity, result.counted_words) == (0.2, 10)
    assert [(lone.match, lone.words) for lone in result.lone_sentences] == [(0, 5)]
    assert [lone.words for lone in measure(TEN, matches, UGC).lone_sentences] == [6]
    counted = measure(TEN, matches, Exclusions(lone_sentences=True))
    assert (counted.excluded, counted.lone_sentences) == ([None, None], [])
    assert [(share.source, share.words) for share in counted.sources] == [(2, 5), (1, 2)]


@pytest.mark.parametrize(
    ("other", "exclusions"),
    [
        (match(TEN, "दो तीन चार पाँच छह"), None),
        (match(TEN, TEN, excluded="template"), None),
        (match(TEN, "दस"), Exclusions(sources=frozenset({2}))),
    ],
)
def test_a_lone_sentence_is_not_listed_where_a_tick_would_add_next_to_nothing(other, exclusions):
    lone = match(TEN, "एक दो तीन चार पाँच छह", 2, excluded=LONE_SENTENCE)
    result = measure(TEN, [other, lone], exclusions)
    assert (result.lone_sentences, result.excluded[1]) == ([], LONE_SENTENCE)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.integers(0, 29),
            st.integers(1, 12),
            st.sampled_from(["copied", "reworded", "translated"]),
            st.sampled_from([None, LONE_SENTENCE]),
        ),
        max_size=8,
    ),
    st.booleans(),
)
def test_shares_add_up_with_pairs_and_lone_sentences(runs, ticked):
    matches = [
        Match(4 * a, 4 * (a + n) - 1, 1, 0, 1, kind, "P", 5, [], excluded=why)
        for a, n, kind, why in runs
    ]
    for one in matches:
        one.pairs = [SentencePair(one.start, one.start + 3, 0, 1, "copied", "P", 5, [])]
    result = measure("abc " * 30, matches, Exclusions(lone_sentences=ticked))
    union = {w for a, n, _, why in runs if ticked or not why for w in range(a, min(a + n, 30))}
    assert sum(result.shares.values()) == pytest.approx(result.similarity)
    assert result.matched_words == len(union) == sum(p.words for p in result.passages)
    listed = {
        w for lone in result.lone_sentences for w in range(lone.start // 4, lone.end // 4 + 1)
    }
    assert not listed & union
