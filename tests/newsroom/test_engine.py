from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.newsroom import stories as s

from milaan_engine.errors import MilaanError
from milaan_engine.stories.agencies import agencies_in
from milaan_engine.stories.clusters import Tie, arrange
from milaan_engine.stories.credits import credits
from milaan_engine.stories.dedupe import Story, dedupe
from milaan_engine.stories.kinds import KINDS, Coverage, kind_of
from milaan_engine.stories.times import published_time


def second_of(first, second):
    clusters = dedupe([Story(first, "one"), Story(second, "other")])
    return clusters[0][1] if clusters else None


def dropped(texts, outlet="one"):
    clusters = dedupe([Story(text, outlet) for text in texts])
    return {m.story: m.source for cluster in clusters for m in cluster if m.dropped}


@pytest.mark.parametrize(
    ("text", "kind", "changes", "is_dropped"),
    [
        (s.ORIGINAL, "duplicate", [], True),
        (s.COPY, "duplicate", [], True),
        (s.BODY.rpartition("राज्य सरकार")[0], "duplicate", [], True),
        (s.ORIGINAL.replace("12", "१२"), "duplicate", [], True),
        (s.OTHER_NUMBER, "duplicate", ["number"], False),
        (s.NEGATED, "duplicate", ["negation"], False),
        (s.ORIGINAL.replace("सोनापुर जिले", "मधुपुर जिले"), "duplicate", ["name"], False),
        (s.ORIGINAL.replace("निजी कंपनी", "सरकारी कंपनी"), "duplicate", None, False),
        (s.ORIGINAL.replace("उस पार", "इस पार"), "duplicate", None, False),
        (s.ORIGINAL.replace("बताया कि", "बताया,"), "duplicate", [], True),
        (s.UPDATED, "duplicate", [], False),
        (s.REWRITE, "rewrite", [], False),
        (s.REWRITE.replace("12", "40"), "rewrite", ["number"], False),
        (s.TRANSLATION, "translation", [], False),
        (s.TRANSLATION.replace("12", "40"), "translation", ["number"], False),
        (s.ROUND_UP, "partial", [], False),
    ],
    ids=range(16),
)
def test_each_kind_is_named_and_only_a_plain_duplicate_is_dropped(text, kind, changes, is_dropped):
    member = second_of(s.ORIGINAL, text)
    assert (member.relation.kind, member.dropped) == (kind, is_dropped)
    assert changes in (None, member.relation.changes)


def test_an_independent_report_of_the_same_event_is_unrelated():
    assert second_of(s.ORIGINAL, s.INDEPENDENT) is None


def test_a_speech_that_two_reporters_took_down_is_no_reuse():
    speech = f"मंत्री ने कहा, “{s.LIBRARY}”"
    assert second_of(f"{s.MANGOES} {speech}", f"{speech} {s.HOCKEY}") is None


def test_a_live_blog_that_repeats_a_story_is_not_its_duplicate():
    blog = " ".join([s.BODY, s.LIBRARY, s.BODY, s.MANGOES, s.BODY, s.HOCKEY, s.BODY])
    assert second_of(s.BODY, blog).relation.kind == "partial"


def test_an_outlets_daily_tally_is_no_reuse():
    tally = (
        "स्वास्थ्य विभाग की ओर से जारी आंकड़ों के मुताबिक पिछले चौबीस घंटे में जिले में डेंगू के {} नए मरीज "
        "मिले हैं। इसके बाद जिले के सरकारी और निजी अस्पतालों में भर्ती मरीजों की कुल संख्या बढ़कर {} हो गई है।"
    )
    texts = f"{s.MANGOES} {tally.format(14, 230)}", f"{s.HOCKEY} {tally.format(31, 412)}"
    assert dedupe([Story(text, "one") for text in texts]) == []
    assert second_of(*texts).relation.kind == "partial"


def test_a_changed_fact_is_shown_with_its_words():
    (fact,) = second_of(s.ORIGINAL, s.OTHER_NUMBER).relation.changed
    quoted = fact.quote(s.ORIGINAL, s.OTHER_NUMBER)
    assert [quoted.source_text[slice(*word)] for word in quoted.source_words] == ["12"]
    assert [quoted.text[slice(*word)] for word in quoted.words] == ["21"]


def test_a_story_is_dropped_for_a_kept_one_that_it_duplicates_itself():
    texts = [s.ORIGINAL, s.OTHER_NUMBER, s.OTHER_NUMBER + " ", s.COPY, s.UPDATED]
    assert dropped(texts) == {2: 1, 3: 0}


def test_a_chain_of_small_additions_loses_nothing():
    extras = s.LIBRARY.split("। ")
    assert dropped([f"{s.BODY} {'। '.join(extras[:count])}" for count in range(4)]) == {}


def test_hundreds_of_copies_give_way_to_the_earliest():
    texts = [s.BODY.replace(" ", "  ", count) for count in range(60)] * 4
    assert dropped(texts) == dict.fromkeys(range(1, 240), 0)


def test_an_outlets_boilerplate_relates_nothing_even_if_it_is_longer_than_the_stories():
    flashes = [f"{text.partition('।')[0]}।\n\n{s.FOOTER}" for text in s.WITH_FOOTER]
    for texts in (s.WITH_FOOTER, flashes):
        assert dedupe([Story(text, "one") for text in texts]) == []
    assert dedupe([Story(text, text[:9]) for text in s.WITH_FOOTER]) != []


def test_another_outlets_footer_does_not_save_a_copy():
    stories = [Story(s.BODY, "first"), Story(f"{s.BODY}\n\n{s.FOOTER}", "second")]
    ((_, copy),) = dedupe(stories + [Story(text, "second") for text in s.WITH_FOOTER])
    assert copy.dropped


def test_versions_of_one_story_do_not_become_boilerplate():
    versions = [s.ORIGINAL.replace("12", str(count)) for count in range(12, 18)]
    (cluster,) = dedupe([Story(text, "one") for text in versions])
    assert [member.relation.kind for member in cluster[1:]] == ["duplicate"] * 5


def test_texts_without_words_are_not_taken_for_one_another():
    assert dropped(["...", "!!!", "", s.BODY]) == {}


@settings(max_examples=8)
@given(st.permutations(s.WIRE))
def test_the_order_of_the_input_changes_nothing(records):
    (cluster,) = dedupe([Story(r["text"], r["outlet"], published_time(r)) for r in records])
    found = [(records[m.story]["id"], m.relation and m.relation.kind) for m in cluster]
    assert found == s.CLUSTER


counts = st.lists(st.integers(0, 300), min_size=4, max_size=4).map(sorted)
coverages = counts.map(lambda n: Coverage(n[3], n[0], n[2], n[1], sentences=n[2] // 20))


@given(coverages, coverages, st.booleans())
def test_the_kind_does_not_depend_on_which_story_is_first(a, b, translated):
    assert kind_of(a, b, translated=translated) == kind_of(b, a, translated=translated)


pairs = st.lists(st.integers(0, 7), min_size=2, max_size=2, unique=True).map(sorted).map(tuple)


@given(st.dictionaries(pairs, st.sampled_from(KINDS), max_size=10))
def test_a_cluster_holds_all_whole_reuse_and_starts_with_its_earliest(kinds):
    ties = [Tie(*pair, kind, 0.9) for pair, kind in kinds.items()]
    places = arrange(ties)
    assert places == arrange(reversed(ties))
    for story, place in places.items():
        assert place.first <= story
        assert (place.tie is None) == (place.first == story)
        if place.tie:
            assert places[place.tie.earlier].first == places[place.tie.later].first
    assert all(
        places[t.earlier].first == places[t.later].first for t in ties if t.kind != "partial"
    )


def test_a_round_up_does_not_join_the_stories_that_it_draws_on():
    places = arrange([Tie(0, 2, "partial", 0.3), Tie(1, 2, "partial", 0.5)])
    assert [places[story].first for story in range(3)] == [0, 1, 1]


@pytest.mark.parametrize(
    ("text", "metadata", "tags"),
    [
        ("नयी दिल्ली, 12 मई (भाषा) सरकार ने कहा।", {}, ["Bhasha"]),
        ("शीर्षक\nनई दिल्ली, एएनआइ। सरकार ने कहा।", {}, ["ANI"]),
        ("लखनऊ (वार्ता)। सरकार ने कहा।", {}, ["Varta"]),
        ("New Delhi, Mar 9 (PTI) The government said.", {}, ["PTI"]),
        ("Mumbai (Maharashtra) [India], March 9 (ANI): The government said.", {}, ["ANI"]),
        ("सरकार ने कहा।\n(इनपुट: पीटीआई/आईएएनएस)", {}, ["PTI", "IANS"]),
        ("The government said. (With inputs from Reuters and AFP)", {}, ["Reuters", "AFP"]),
        (f"{s.BODY * 4} भाषा अमित नरेश", {}, ["Bhasha"]),
        ("नई दिल्ली, एजेंसी। सरकार ने कहा।", {}, ["Agencies"]),
        ("सरकार ने कहा।", {"author": "पीटीआई-भाषा"}, ["Bhasha"]),
        ("हिंदी भाषा पर दोनों देशों की वार्ता विफल रही।", {"outlet": "Gaon Varta"}, []),
        ("बैठक खत्म हुई। वार्ता अगले हफ्ते फिर होगी।", {"author": "भाषा सिंह"}, []),
        ("Pakistan Tehreek-e-Insaf (PTI) held a rally.", {}, []),
        ("Andhra Pradesh (AP) has a new capital.", {}, []),
        ("मंत्री ने पीटीआई से कहा कि जाँच होगी।", {}, []),
    ],
    ids=range(15),
)
def test_an_agency_is_tagged_only_where_it_is_credited(text, metadata, tags):
    assert agencies_in(text, metadata) == tags


@pytest.mark.parametrize(
    ("written", "time"),
    [
        ("2024-03-09T10:00:00-04:00", "2024-03-09T10:00:00-04:00"),
        ("2024-03-09", "2024-03-09"),
        ("Sat, 09 Mar 2024 10:00:00 IST", "2024-03-09T10:00:00+05:30"),
        ("Sat, 09 Mar 2024 10:00:00 GMT", "2024-03-09T10:00:00+00:00"),
        ("9 Mar 2024 10:00 GMT+5:30", "2024-03-09T10:00:00+05:30"),
        ("09/03/2024 10:00", "2024-03-09T10:00:00+05:30"),
        ("2024/03/09 10:00", "2024-03-09T10:00:00+05:30"),
        ("९ मार्च २०२४", "2024-03-09"),
        ("09.03.2024", "2024-03-09"),
        ("09.03.24", "2024-03-09"),
        ("20240309", "2024-03-09"),
        ("Sat, 2027-01-02", "2027-01-02"),
        ("2024-03-09T00:00:00Z", "2024-03-09T00:00:00+00:00"),
        ("2024-03-09T10:00:00.25Z", "2024-03-09T10:00:00.250000+00:00"),
        ("2024-03-09 14.30", "2024-03-09T14:30:00+05:30"),
        ("2024-03-09T14.30.15", "2024-03-09T14:30:15+05:30"),
        ("09.03.2024, 2.30 pm", "2024-03-09T14:30:00+05:30"),
        ("Sat Mar 09 2024 10:00:00 GMT-0500 (Eastern Standard Time)", "2024-03-09T10:00:00-05:00"),
        ("9 Mar 2024 10:00 GMT +5:30", "2024-03-09T10:00:00+05:30"),
        ("9 Mar 2024 10:00 UTC-3", "2024-03-09T10:00:00-03:00"),
        ("9 Mar 2024 10:00 GMT+530", "2024-03-09T10:00:00+05:30"),
        ("शनिवार, 9 मार्च 2024, शाम 6.30 बजे", "2024-03-09T18:30:00+05:30"),
        ("9 मार्च 2024 को सुबह 7 बजे", "2024-03-09T07:00:00+05:30"),
        ("9 मार्च 2024, दोपहर 12:15", "2024-03-09T12:15:00+05:30"),
        ("9 मार्च 2024 रात 2 बजे", "2024-03-09T02:00:00+05:30"),
        ("Mar 9, 2024 | 14.30 hrs IST", "2024-03-09T14:30:00+05:30"),
        (1709978400, "2024-03-09T10:00:00+00:00"),
    ],
)
def test_a_time_keeps_its_zone(written, time):
    assert published_time({"published": written}).isoformat() == time


def test_a_day_takes_its_hour_from_the_next_column():
    assert published_time({"date": "09/03/2024", "Time": "2.30 pm"}).hour == 14
    assert published_time({"published": "2024-03-09 09:00", "time": "14:30"}).hour == 9
    assert published_time({"date": "2024-03-09", "time": "4 min read"}) == date(2024, 3, 9)


@pytest.mark.parametrize(
    "written", ["yesterday", "9 March", "March 2024", "2024", "10:30", "2024-03-09 10:00 XYZ"]
)
def test_what_is_no_time_is_refused(written):
    with pytest.raises(MilaanError, match="not a time"):
        published_time({"published": written})


@given(st.text("0123456789-:+/ TZ.MarIST", min_size=1, max_size=30) | st.floats() | st.integers())
def test_anything_is_a_zoned_time_or_a_clear_refusal(written):
    try:
        time = published_time({"published": written})
    except MilaanError as error:
        assert error.code == "bad-time"
    else:
        assert not written or type(time) is date or time.utcoffset() is not None


@pytest.mark.parametrize(
    ("line", "is_credit"),
    [
        ("(साभार: कोसी समाचार)", True),
        ("कोसी समाचार से साभार।", True),
        ("(साभार)", True),
        ("कोसी समाचार की रिपोर्ट के मुताबिक ठेकेदार फरार है।", True),
        ("This story first appeared in the Kosi Samachar.", True),
        ("Source: www.kosi.example", True),
        ("https://kosi.example/1042", True),
        ("(साभार: दैनिक कोसी समाचार)", True),
        ("कोसी समाचार ने सबसे पहले यह खबर दी थी।", True),
        ("(साभार: नगर पत्रिका)", False),
        ("(फोटो साभार: कोसी समाचार)", False),
        ("फोटो: साभार", False),
        ("कोसी समाचार के दफ्तर में भी पानी भर गया।", False),
    ],
    ids=range(13),
)
def test_a_credit_names_the_outlet_or_nobody(line, is_credit):
    for outlet in ("Kosi Samachar", "दैनिक कोसी समाचार", "Kosi Samachar | Latest News - Bihar"):
        assert credits(f"{s.BODY}\n{line}", outlet, "https://kosi.example/1042") == is_credit


def test_several_processes_give_what_one_gives(monkeypatch):
    monkeypatch.setattr("milaan_engine.stories.dedupe._WORTH_A_PROCESS", 1)
    monkeypatch.setattr("milaan_engine.stories.dedupe._PART", 3)
    texts = [*(record["text"] for record in s.WIRE), s.BODY, s.COPY, s.UPDATED, s.OTHER_NUMBER]
    stories = [Story(text) for text in texts]
    assert dedupe(stories, processes=2) == dedupe(stories) != []
