"""The texts are model-written. In each, {} stands for the matched words."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from milaan_engine.report import UGC, Layout, measure
from milaan_engine.report.authors import is_among, people_in
from milaan_engine.report.groups import group_matches
from milaan_engine.results import Match

HI = "तालाब एक बड़ा शून्य है जिसे लोगों ने बहुत सोच समझकर अपने हाथों से बनाया और पीढ़ियों तक सँभाला है"
EN = "the tanks of the south were kept by all who drank from them and fell idle under the state"
OWN = "इस अध्याय में हम गाँवों की जल व्यवस्था पर विचार करेंगे। We look at how villages kept their water. " * 4
LIST = (
    "\n\nReferences\n\nMosse, David. The Rule of Water. Oxford, 2003.\n\n"
    "मिश्र, अनुपम, आज भी खरे हैं तालाब, गांधी शांति प्रतिष्ठान, 1993"
)
CASES = {
    "quoted_and_cited": [
        "“{hi}।” (मिश्र, 1993, पृ. 12)",
        "“{hi}” (मिश्र १९९३)।",
        "अनुपम मिश्र के अनुसार, “{hi}।”",
        "डॉ. वर्मा लिखते हैं— ‘{hi}।’",
        "हजारीप्रसाद द्विवेदी ने अपने निबंध में लिखा है कि “{hi}।”",
        "“{hi}।” (वही, पृ. 40)",
        "“{hi}।”3\n\nअगली बात।\n\n3. वही, पृ. 14",
        "“{hi}।”²\n\n1 वर्मा, जल, पृ. 3 2 वर्मा, जल, पृ. 9",
        "“{hi}।”\n— महादेवी वर्मा",
        "मिश्र (1993) ने लिखा है:\n\n{hi}।\n\nआगे की बात।",
        "यह बात यों कही गई है:\n\n{hi}। (मिश्र, 1993)",
        "मिश्र का मत स्पष्ट है (मिश्र, 1993)। वे आगे लिखते हैं, “{hi}।”",
        'One study says that "{en}" (Mosse, 2003, p. 4).',
        'It is held that "{en}" (Mosse 45).',
        "As Wade (1988) puts it, “{en}.”",
        "Agarwal and Narain write: “{en}.”",
        "“{en}” (ibid., 7).",
        "“{en}” [2].",
        "“{en}.”2\n\nNext.\n\n2Ibid., 47.",
        "“{hi}।\n\n“यह दूसरा अनुच्छेद है।” (मिश्र, 1993)",
        "Wells.1 “So it was that\n\n1Wade, “Wells”, 1988, p. 4\n\n{en}” (Mosse 45).",
        "Mosse (2003) explains:\n\n> {en}\n\nSo it went.",
        "Mosse (2003) describes them thus.\n\n> {en}\n\nSo it went.",
        "नामवर सिंह इसे ‘{hi}’ मानते हैं।",
        "Section 5(2) of the Irrigation Act has “{en}”.",
        "“{en}.”iv\n\nNext.\n\niv Ibid., 47.",
    ],
    "cited": [
        "{hi} (मिश्र, 1993)।",
        "अनुपम मिश्र के अनुसार {hi}।",
        "प्रो. कुमार का मानना है कि {hi}।",
        "{hi}।[1]",
        "{hi}।3\n\nअगली बात।\n\n3वही।",
        "ग्रियर्सन के अनुसार {hi}।",
        "फणीश्वरनाथ रेणु का मानना है कि {hi}।",
        "{hi}।4 अगली बात।\n\n4 वर्मा, जल और समाज, राजकमल प्रकाशन, 2001",
        "It seems {en} (see Wade et al., 1988; Mosse 2003).",
        "According to the Planning Commission, {en}.",
        "Wade (1988) argues that {en}.",
        "It seems {en}.12 Next.\n\n12. Ibid., 33.",
        "[1] shows that {en}.",
        "It seems {en}.1,2 Next.\n\n1. Wade R. Water. 1988;3:16-25.",
        "Okafor (2011) surveyed the tanks. It seems {en}.",
        "देसाई, ए. आर. (1969) ने गाँवों का अध्ययन किया। {hi}।",
        "{hi} (दैनिक भास्कर, 3 मई 2019)।",
        "{hi}।4 अगली बात।\n\n4 रामविलास शर्मा, परंपरा का मूल्यांकन",
        "बकौल अनुपम मिश्र, {hi}।",
        "पहली बात।? {hi}।*\n\n1 यह सब जानते हैं।\n\n2 वही, पृ. 14",
    ],
    "quoted": [
        "“{hi}।”",
        "किसी ने ठीक ही कहा है, “{hi}।”",
        "उन्होंने कहा, “{hi}।”",
        "“{hi}।” यह दूसरी बात है (वर्मा, 2001)।",
        "“{hi}।”5\n\n5. यहाँ शून्य से आशय खाली जगह है।",
        'It is said that "{en}".',
        "“It seems (Wade, 1988) that {en}.”",
    ],
    "neither": [
        "{hi}।",
        "आवश्यकता के अनुसार {hi}।",
        "परंपरा के अनुसार {hi}।",
        "जनश्रुति के अनुसार {hi}।",
        "पुरातत्ववेत्ताओं का मानना है कि {hi}।",
        "Wells.1 So it was that\n\n1Wade (1988) argues so, p. 4\n\n{en}.",
        "वही {hi}।",
        "गोदान (1936) में {hi}।",
        "{hi} (जन्म 1948)।",
        "{hi} (तालिका 3)।",
        "{hi}।[27]",
        "यह पुरानी बात है (वर्मा, 2001)। {hi}।",
        "{hi}। यह मेरी दूसरी बात है (वर्मा, 2001)।",
        "{hi}।\n\nमिश्र के अनुसार यह ठीक नहीं।",
        "After the Famine Commission (1880) {en}.",
        "It seems {en} (March 2003).",
        "It seems {en} (see Table 2).",
        "It seems {en} (1947-1964).",
        "According to need, {en}.",
        "The result shows that {en}.",
        "The Government argues that {en}.",
        "{hi}।* अगली बात।?\n\n1 यह सब जानते हैं।\n\n2 वही, पृ. 14",
        "{hi}।* अगली बात।\n\n1 यह सब जानते हैं।\n\n2 वही, पृ. 14",
        "Section 5 of the Irrigation Act failed, and {en}.",
        "Okafor (2011) surveyed the tanks and found that all were dry. It seems {en}.",
        "It seems {en}.3 Next.\n\n3 The Trust was wound up in 1933.",
        "मनरेगा (2005) ने दिया यह भरोसा और {hi}।",
        "{hi} 40 किमी2 में।\n\n2. वही, पृ. 14",
    ],
}


def copied(text, part):
    start = text.index(part)
    return Match(start, start + len(part), 1, 0, 1, "copied", "P", 5.0, [])


def grouped(text, part, is_borrowed=False):
    layout = Layout(text)
    return group_matches(layout, measure(layout, [copied(text, part)]), lambda *_: is_borrowed)


@pytest.mark.parametrize("group", CASES)
def test_a_match_is_in_its_group(group):
    found = {}
    for case in CASES[group]:
        text = f"{OWN}\n\n{case.format(hi=HI, en=EN)}\n\n{OWN}{LIST}"
        part = HI if "{hi}" in case else EN
        is_left_out = measure(text, [copied(text, part)], UGC).similarity == 0
        found[case] = (grouped(text, part).groups, is_left_out)
    right = ([group], group == "quoted_and_cited")
    assert {case: one for case, one in found.items() if one != right} == {}


def test_a_footnote_within_a_quotation_that_goes_on_overleaf_is_not_quoted():
    text = f"{OWN}कुएँ।1 “यह सच है कि\n\n1{HI}।\n\nसब पानी पीते हैं” (मिश्र, 1993)।{LIST}"
    assert grouped(text, HI).groups == ["neither"]


@pytest.mark.parametrize("form", ["“{}” (Mosse 45).", "Mosse (2003) writes:\n\n> {} (p. 4)"])
@pytest.mark.parametrize("between", [" ", "\n\n"])
def test_a_quotation_may_have_any_length(form, between):
    part = (between + "> " * ("\n" in between and ">" in form)).join([f"So {EN}."] * 60)
    text = f"{OWN * 30}\n\n{form.format(part)}{LIST}"
    assert grouped(text, part).groups == ["quoted_and_cited"]
    assert measure(text, [copied(text, part)], UGC).similarity == 0


def test_a_mark_that_was_never_closed_does_not_reach_a_far_quotation():
    text = f"“{OWN * 10}\n\n{EN}.\n\n“{HI}” (मिश्र, 1993)।{LIST}"
    assert grouped(text, EN).groups == ["neither"]


def test_a_citation_that_was_copied_along_credits_nothing():
    part = f"It seems {EN} (Wade, 1988) as before"
    assert grouped(f"{OWN}{part}.", part).groups == ["cited"]
    assert grouped(f"{OWN}{part}.", part, is_borrowed=True).groups == ["neither"]


def test_a_long_match_is_cited_only_in_its_cited_part():
    part = f"{HI}। {HI}।\n\n“{HI}।” (मिश्र, 1993) {HI}"
    found = grouped(f"{OWN}{part}।", part)
    assert [one.group for one in found.stretches[0]] == ["neither", "quoted_and_cited", "neither"]
    assert found.groups == ["neither"]


@given(
    st.lists(
        st.sampled_from(
            [*"“”\"'()[]।.:—>\n\n 12²", "वही", "मिश्र ", "के अनुसार ", "(Wade, 1988)", HI]
        ),
        max_size=40,
    )
)
def test_the_groups_add_up_whatever_the_punctuation(pieces):
    text = f"{HI} {''.join(pieces)}"
    assert sum(grouped(text, text).shares.values()) == pytest.approx(1)
    assert 0 <= measure(text, [copied(text, text)], UGC).similarity <= 1


def test_an_author_is_known_in_any_order_and_never_by_an_initial():
    assert people_in("Meena Rao, Dev Sen and Ali, Zoya") == ["Meena Rao", "Dev Sen", "Ali, Zoya"]
    assert is_among("Dr. Zoya Ali", "Sen, Dev; Ali, Zoya")
    assert is_among("डॉ. मीना राव", "देव सेन एवं मीना राव")
    assert not any(is_among("Meena Rao", other) for other in ("M. Rao", "Meena Rao Sen", "", None))
