import pytest
from tests.chat.talk import Talk
from tests.newsroom.stories import MANGOES

from milaan_web.chat.recognition import Recognition, recognise

# Model-written, and used to build the vocabulary.
PHRASINGS = {
    "wire": [
        "put these on the wire",
        "add this to the newsroom",
        "इसे वायर पर डालो",
        "इन्हें न्यूज़रूम में जोड़ो",
    ],
    "clusters": [
        "Show duplicate stories",
        "dedupe these",
        "who published first?",
        "दोहराई गई ख़बरें दिखाओ",
        "पहले किसने छापा?",
        "duplicate khabrein dikhao",
    ],
    "changed-facts": ["Which facts changed?", "which numbers changed", "कौन से तथ्य बदले?"],
    "agency-copy": ["Show agency copy", "show PTI stories", "एजेंसी की ख़बरें दिखाओ"],
    "feeds": ["add an RSS feed", "फ़ीड जोड़ो"],
    "webhooks": ["add a webhook", "वेबहुक दिखाओ"],
}


@pytest.mark.parametrize("request_name", PHRASINGS)
def test_a_newsrooms_requests_are_understood(request_name):
    understood = {said: recognise(said) for said in PHRASINGS[request_name]}
    assert understood == dict.fromkeys(understood, Recognition("request", request_name))


def test_what_is_added_to_a_newsroom_by_its_name_goes_on_its_wire(api, desk):
    Talk(api).say("add these to desk", {"mangoes.txt": MANGOES})
    assert list(desk.stories()) == ["mangoes.txt"]
