"""Stories are matched as a check matches."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.newsroom import stories as s

from milaan_engine.align.copies import copies_between, find_copies
from milaan_engine.document import read_documents
from milaan_engine.search.analysis import analyse
from milaan_engine.search.index import Index
from milaan_engine.search.scope import Scope, Searcher
from milaan_engine.search.sources import Sources
from milaan_engine.stories.dedupe import Story, dedupe
from milaan_engine.stories.matching import regions_of
from milaan_engine.stories.relation import relate
from milaan_engine.stories.sides import Side

FREE_REWRITE = (
    "कोसी का जर्जर लौह सेतु सोमवार तड़के सोनापुर में धराशायी हो गया। बारह श्रमिकों को चोटें आईं; "
    "नौका की मदद से बचाकर उन्हें इलाज के लिए सदर चिकित्सालय भेजा गया। डीएम का कहना है कि इसे दुरुस्त "
    "करने का ठेका बीते माह एक प्राइवेट फर्म को मिला था। गाँव वाले शिकायत करते हैं कि वजनी वाहनों को "
    "लेकर अफसरों ने किसी को आगाह तक नहीं किया। अब दूसरे किनारे की बस्तियों के लोग न हाट जा पा रहे "
    "हैं, न बच्चे विद्यालय। शासन ने अभियंताओं का दल गठित किया है, जिसे एक पखवाड़े में पड़ताल पूरी करनी है।"
)
OTHERS = [s.MANGOES, s.HOCKEY, s.LIBRARY]


def related(earlier, later):
    documents = read_documents([earlier, later])
    boilerplate = tuple(np.zeros(len(document), bool) for document in documents)
    return relate(*documents, boilerplate, same_outlet=False)


def filler(words, seed):
    chance, vocabulary = random.Random(seed), " ".join(OTHERS).replace("।", "").split()
    return " ".join(f"{' '.join(chance.sample(vocabulary, 12))}।" for _ in range(words // 12))


@settings(max_examples=25)
@given(st.integers(0, 60), st.integers(1, 40))
def test_a_copy_between_two_stories_is_the_copy_that_a_check_finds(first, length):
    taken = " ".join(s.BODY.split()[first : first + length])
    document, source = read_documents([f"{s.HOCKEY} {taken} {s.MANGOES}", s.BODY])
    index = Index()
    index.add(enumerate(analyse([s.BODY])))
    searcher = Searcher(Scope(index, index.keys()))
    checked = find_copies(document, searcher, Sources(lambda _: {0: s.BODY}))
    between = copies_between(document, source)
    assert [(c.first, c.last) for c in between] == [(c.first, c.last) for c in checked]
    assert between or length < 14


def test_a_rewrite_that_keeps_no_wording_is_found_among_other_stories():
    texts = [s.BODY, *OTHERS, s.INDEPENDENT, FREE_REWRITE]
    ((first, second),) = dedupe([Story(text) for text in texts])
    assert (first.story, second.story, second.relation.kind) == (0, 5, "rewrite")
    assert second.relation.later.copied == 0


@pytest.mark.parametrize("where", range(2))
def test_a_reworded_story_inside_a_long_one_is_partial_reuse(where):
    long = f"{filler(3_000, 1)}\n\n{s.REWRITE}\n\n{filler(2_000, 2)}"
    relation = related(*([s.BODY, long] if where else [long, s.BODY]))
    assert relation.kind == "partial"
    (span,) = relation.later_spans if where else relation.earlier_spans
    assert long[slice(*span)] in s.REWRITE


def test_what_is_aligned_of_two_long_stories_follows_their_length():
    def cells(words):
        stories = read_documents([filler(words, 1), filler(words, 2)])
        a, b = (Side(story, np.zeros(len(story), bool), story) for story in stories)
        regions = regions_of(a, b, np.ones(len(b.story), bool))
        return sum(len(region.sentences) * len(region.source_sentences) for region in regions)

    assert cells(20_000) < 11 * cells(2_000)


def test_a_sentence_that_both_repeat_thousands_of_times_is_one_copy():
    text = f"{s.BODY.partition('।')[0]}। " * 5_000
    assert len(copies_between(*read_documents([f"{text} {s.HOCKEY}", text]))) == 1


def test_a_flash_with_another_number_near_its_start_is_a_changed_duplicate():
    flash = s.BODY.split("। ")[1]
    relation = related(flash, flash.replace("12", "21"))
    assert (relation.kind, relation.changes) == ("duplicate", ["number"])


def test_a_flash_of_a_few_words_duplicates_itself():
    assert related("कोसी का पुल ढहा।", "कोसी  का पुल ढहा |").is_redundant


def test_a_duplicate_names_the_fact_that_its_one_reworded_sentence_changed():
    sentence = s.BODY.split("। ")[1]
    reworded = s.REWRITE.split("। ")[1].replace("12", "40")
    story = f"{s.BODY} {' '.join(OTHERS)}"
    relation = related(story, story.replace(sentence, reworded))
    assert (relation.kind, relation.changes) == ("duplicate", ["number"])


def test_two_notices_in_one_form_are_unrelated():
    form = (
        "गाड़ी संख्या {} {} एक्सप्रेस उत्तर रेलवे की ओर से चलाई जाने वाली एक साप्ताहिक रेलगाड़ी है। "
        "यह {} से सुबह {} बजे छूटती है और {} रात {} बजे पहुँचती है। यात्रा में {} घंटे लगते हैं।"
    )
    first = form.format(1204, "कोसी", "सहरसा", 6, "लखनऊ", 11, 17)
    assert related(first, form.format(3371, "मरुधर", "जोधपुर", 9, "आगरा", 10, 13)) is None


def test_another_days_tally_in_like_words_is_no_rewrite():
    tally = "अब तक {} घर डूबे, {} पशु बहे, {} सड़कें टूटीं और {} शिविर खुले हैं।"
    first = f"{s.BODY.replace('12', 'बारह')} {tally.format(310, 42, 17, 9)}"
    second = FREE_REWRITE + " कुल {} मकान जलमग्न, {} मवेशी लापता, {} मार्ग बंद और {} कैंप चालू हैं।"
    assert related(first, second.format(310, 42, 17, 9)).kind == "rewrite"
    assert related(first, second.format(870, 65, 28, 14)) is None


def test_sentences_keep_the_prints_under_which_boilerplate_is_stored():
    text = (
        "पुल सोमवार को ढह गया। The bridge fell on Monday. "
        "pul somvar ko gir gaya tha aur log ghayal hue hain."
    )
    prints = [-4240785136232446389, 6997429338899723123, -829326601471013858]
    assert read_documents([text])[0].prints.tolist() == prints


@pytest.mark.parametrize(
    ("one", "other", "changes"),
    [
        ("समिति सात दिन में रिपोर्ट देगी।", "समिति एक सप्ताह में रिपोर्ट देगी।", []),
        ("समिति सात दिन में रिपोर्ट देगी।", "समिति दो सप्ताह में रिपोर्ट देगी।", ["number"]),
        ("अगले 48 घंटे भारी बारिश होगी।", "अगले दो दिन भारी बारिश होगी।", []),
        ("अगले 72 घंटे भारी बारिश होगी।", "अगले दो दिन भारी बारिश होगी।", ["number"]),
        ("उपजिलाधिकारी ने उसे निलंबित किया।", "एसडीएम ने उसे निलंबित किया।", []),
        ("पदाधिकारी कुमारी रंजना ने जाँच की।", "डीईओ कुमारी रंजना ने जाँच की।", []),
        ("गाड़ी में चालक नहीं था।", "गाड़ी में चालक नदारद था।", []),
        ("गाड़ी में चालक नहीं था।", "गाड़ी में चालक फरार था।", []),
        ("गाड़ी में चालक नहीं था।", "गाड़ी में चालक था।", ["negation"]),
    ],
    ids=range(9),
)
def test_the_same_fact_in_other_words_is_no_change(one, other, changes):
    assert related(f"{s.BODY} {one}", f"{s.BODY} {other}").changes == changes


@pytest.mark.parametrize(
    ("told", "retold", "is_changed"),
    [
        ("2,140 लोग", "2,140 लोग", False),
        ("2,140 लोग", "दो हजार से अधिक लोग", False),
        ("2,140 लोग", "2,410 लोग", True),
        ("करीब 700 लोग", "करीब 800 लोग", True),
        ("चालीस लोग", "40 लोग", False),
        ("चालीस लोग", "साठ लोग", True),
        ("चालीस लोग", "कई लोग", False),
    ],
    ids=range(7),
)
def test_a_changed_number_is_named_wherever_the_rewrite_has_moved_it(told, retold, is_changed):
    source = s.BODY.replace("कट गया है।", f"कट गया है और {told} राहत शिविर में फंसे हैं।")
    rewrite = s.REWRITE.replace("गिर गया।", f"गिर गया, शिविरों में {retold} अटके हैं।")
    relation = related(source, rewrite)
    assert (relation.kind, relation.changes) == ("rewrite", ["number"] * is_changed)
    for fact in (fact.quote(source, rewrite) for fact in relation.changed):
        assert fact.source_text[slice(*fact.source_words[0])] in told
        assert [fact.text[slice(*word)] for word in fact.words] == retold.split()[-2:-1]
    assert {(fact.earlier, fact.later) for fact in relation.changed} <= set(relation.aligned)
