"""A stored check whose matches are set by the test, so that no refit of the judge moves them."""

from tests.chat.talk import CHESS
from tests.web.work import checked, new_collection

from milaan_engine.results import LONE_SENTENCE, Link, Match, SentencePair
from milaan_engine.text.words import split_words
from milaan_store.checks.models import Check, StoredMatch
from milaan_store.corpus.models import Content
from milaan_store.reports.reviews import choose

# Model-written. Each is the student's sentence, the source's, and how the two stand.
SENTENCES = [
    (
        "झींगुरपुर की बावड़ी 1743 में रानी चंद्रावती ने बनवाई थी।",
        "रानी चंद्रावती ने सन 1742 में झींगुरपुर की बावड़ी का निर्माण करवाया।",
        ("reworded", "NP", 3.1, ["number"]),
    ),
    (
        "इसकी सात मंज़िलों में बलुआ पत्थर की 212 सीढ़ियाँ उतरती हैं।",
        "इसकी सात मंज़िलों में बलुआ पत्थर की 212 सीढ़ियाँ उतरती हैं।",
        ("copied", "P", 5.0, []),
    ),
    (
        "अकाल के दिनों में बंजारे यहीं अपने ऊँटों को पानी पिलाते थे।",
        "सूखे और अकाल में बंजारे अपने ऊँटों की प्यास इसी जगह बुझाया करते थे।",
        ("reworded", "P", 4.2, []),
    ),
]
FACT = (
    "जयपुर राजस्थान की राजधानी है।",
    "राजस्थान की राजधानी गुलाबी नगरी जयपुर है।",
    ("reworded", "P", 4.4, []),
)
RETOLD = " ".join(ours for ours, _, _ in SENTENCES)
ESSAY = f"{RETOLD}\n\n{CHESS} {FACT[0]}"
BAOLI = "मेरे पिताजी यहाँ चौकीदार रहे। " + " ".join(theirs for _, theirs, _ in SENTENCES)


def pair_of(text, source, sentence, after=(0, 0)):
    """Links the words that both sentences have."""
    ours, theirs, (kind, label, score, changes) = sentence
    a, b = text.index(ours, after[0]), source.index(theirs, after[1])
    free = {word.fold: word for word in split_words(theirs)}
    links = [
        Link((a + word.start, a + word.end), (b + other.start, b + other.end), "same")
        for word in split_words(ours)
        if (other := free.pop(word.fold, None))
    ]
    return SentencePair(a, a + len(ours), b, b + len(theirs), kind, label, score, links, changes)


def match_of(key, pairs, **fields):
    spans = (pairs[0].start, pairs[-1].end, key, pairs[0].source_start, pairs[-1].source_end)
    links = [link for pair in pairs for link in pair.links]
    changes = sorted({change for pair in pairs for change in pair.changes})
    return Match(*spans, "reworded", "P", 4.1, links, changes, pairs=pairs, **fields)


def store(session, check_id, matches):
    check = session.get_one(Check, check_id)
    check.matches = []
    session.flush()
    check.matches = [StoredMatch.of(*numbered) for numbered in enumerate(matches)]
    choose(session, check)
    session.commit()


def keys_of(session, documents):
    return [session.query(Content.key).filter_by(document_id=id_).scalar() for id_ in documents]


def essay_matches(baoli, atlas):
    pairs = [pair_of(ESSAY, BAOLI, sentence) for sentence in SENTENCES]
    fact = [pair_of(ESSAY, FACT[1], FACT)]
    return [
        match_of(baoli, pairs, basis="passage", cover=0.82, source_cover=0.7),
        match_of(atlas, fact, basis="sentence", excluded=LONE_SENTENCE),
    ]


def retold_check(api, session):
    """One retold passage and one lone sentence."""
    _, documents = new_collection(api, documents={"baoli": BAOLI, "atlas": FACT[1]})
    check = checked(api, ESSAY, name="essay.txt")["id"]
    store(session, check, essay_matches(*keys_of(session, documents)))
    return check
