from tests.chat.talk import Talk
from tests.newsroom.stories import MANGOES


def test_what_is_added_to_a_newsroom_by_its_name_goes_on_its_wire(api, desk):
    Talk(api).say("add these to desk", {"mangoes.txt": MANGOES})
    assert list(desk.stories()) == ["mangoes.txt"]


def test_a_newsroom_is_made_and_a_story_taken_off_its_wire_again(api):
    talk = Talk(api)
    talk.say('make a new newsroom "Kosi"')
    talk.say(MANGOES)
    talk.say("put this on the wire")
    assert "1 story in Kosi" in talk.say("show the stories")["answer"]
    talk.say("undo")
    assert "0 stories in Kosi" in talk.say("show the stories")["answer"]
