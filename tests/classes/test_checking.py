from itertools import permutations

import pytest
from tests.classes.room import OWN, QUESTION, Room, add_source, attached, end_waits, moodle
from tests.servers import on_both_databases
from tests.texts import CHESS, LOOM, RIVER

from milaan_store.classes import waiting
from milaan_worker.foreground import work_until
from milaan_worker.tasks import classes
from milaan_worker.tasks.classes import wake_classes

CLASS = {
    "Asha": OWN[0],
    "Bela": OWN[0],
    "Chetan": f"{OWN[1]}\n{RIVER}",
    "Dev": f"{RIVER}\n{OWN[2]}",
    "Esha": OWN[4],
}
REWORDED = {
    "source": RIVER,
    "reused": "अमरकंटक की पहाड़ियों से निकलने वाली नर्मदा पश्चिम दिशा में बहकर अंत में खंभात की खाड़ी "
    "में जा मिलती है। बरसात आने से पहले इसके तट पर बसे गाँवों के मछुआरे प्रतिवर्ष अपनी नावों को "
    "तारकोल से पोत लेते हैं।",
}
FIGURES = ("student", "similarity", "from_classmates", "documents_searched", "groups")


@pytest.fixture
def room(api):
    return Room(api)


@on_both_databases
def test_the_result_is_the_same_in_any_order_of_upload(api):
    outcomes = []
    for uploads in ([list(CLASS)], [["Esha", "Dev", "Bela"], ["Asha"], ["Chetan"]]):
        room = Room(api)
        for names in uploads:
            room.hand_in(**{name: CLASS[name] for name in names})
        outcomes.append(([[row[name] for name in FIGURES] for row in room.rows()], room.groups()))
        scores = room.scores()
        room.delete()
    assert outcomes[0] == outcomes[1]
    assert outcomes[0][1] == [(None, ["Asha", "Bela"]), (None, ["Chetan", "Dev"])]
    assert (scores["Asha"], scores["Bela"], scores["Esha"]) == (1, 1, 0)


def test_in_a_crowd_the_order_of_upload_decides_nothing_and_any_two_can_be_compared(
    api, monkeypatch
):
    monkeypatch.setattr("milaan_engine.search.scope.PEERS_KEPT", 2)
    crowd = {name: f"{name} लिखित\n{RIVER}" for name in ("Asha", "Bela", "Chetan", "Dev", "Esha")}
    outcomes = []
    for names in (list(crowd), list(crowd)[::-1]):
        room = Room(api)
        for some in (names[:3], names[3:]):
            room.hand_in(**{name: crowd[name] for name in some})
        rows = room.rows(sort="student")
        sources = [[s["name"] for s in room.check(name)["report"]["sources"]] for name in crowd]
        closest = [row["closest_classmate"]["student"] for row in rows]
        outcomes.append((sources, closest, room.groups()))
        for first, second in permutations(rows, 2):
            pair = api.get(f"{room.url}/pair?first={first['id']}&second={second['id']}").json
            (match,) = pair["report"]["matches"]
            assert pair["second_text"][match["source_start"] :].endswith(RIVER)
            assert pair["report"]["similarity"] == first["similarity"] > 0.8
        room.delete()
    assert outcomes[0] == outcomes[1]
    assert outcomes[0][2] == [(None, list(crowd))]


def test_a_late_essay_has_the_class_checked_again_some_at_a_time(room, monkeypatch):
    monkeypatch.setattr(classes, "QUEUED_AT_ONCE", 2)
    room.set_template(QUESTION)
    own = {"Chetan": OWN[1], "Esha": OWN[4], "Asha": OWN[0]}
    essays = {name: f"{QUESTION}\n{text}" for name, text in own.items()}
    room.hand_in(**essays)
    room.judge("Asha", "fine", "Spoke to her.")
    late = room.hand_in(**essays, Bela=essays["Asha"])
    assert (late["added"], late["unchanged"]) == (1, 3)
    asha = room.row("Asha")
    assert (asha["similarity"], asha["verdict"], asha["note"]) == (1, "fine", "Spoke to her.")
    assert {row["documents_searched"] for row in room.rows()} == {3}
    assert [(r["student"], r["verdict_similarity"]) for r in room.rows(show="awaiting")] == [
        ("Asha", 0),
        ("Bela", None),
    ]


@on_both_databases
def test_a_burst_of_late_files_has_a_large_class_checked_again_once(api, room, monkeypatch):
    def searched():
        return {row["student"]: row["documents_searched"] for row in room.rows()}

    room.hand_in(Asha=OWN[0], Chetan=OWN[1], Esha=OWN[4])
    monkeypatch.setattr(classes, "QUEUED_AT_ONCE", 2)
    monkeypatch.setattr(waiting, "PROMPT", waiting.Pace(2, 3600))
    for name, copied, count in (("Bela", "Asha", 3), ("Farid", "Esha", 4)):
        late = moodle({name: CLASS[copied]})
        api.post(f"{room.url}/submissions", data={"file": attached({"late.zip": late})})
        work_until(lambda: (searched()[copied], room.scores()[copied]) == (count, 1))  # noqa: B023
    assert (searched()["Chetan"], room.scores()["Farid"]) == (2, 1)
    assert not api.get(room.url).json["progress"]["is_settled"]
    end_waits()
    room.settle()
    assert set(searched().values()) == {4}


@on_both_databases
@pytest.mark.parametrize("route", ["submission", "check", "document"])
def test_deleting_a_file_by_any_route_updates_the_others(api, room, route):
    room.hand_in(Asha=OWN[0], Bela=OWN[0])
    bela = room.row("Bela")
    document = room.check("Asha")["report"]["matches"][0]["source_document_id"]
    addresses = {
        "submission": f"{room.url}/submissions/{bela['id']}",
        "check": f"/api/v1/checks/{bela['check_id']}",
        "document": f"/api/v1/documents/{document}",
    }
    assert api.delete(addresses[route]).status_code == 204
    wake_classes()
    room.settle()
    assert room.scores() == {"Asha": 0}
    assert api.get(f"/api/v1/documents/{document}").status_code == 404


def test_drafts_never_count_against_one_another_until_they_are_someone_elses(api, room):
    room.hand_in(Asha=OWN[0], Esha=OWN[4])
    room.hand_in(Asha=f"{OWN[0]}\n{RIVER}")
    rows = room.rows(sort="student")
    assert [(r["student"], r["draft"], r["similarity"]) for r in rows] == [
        ("Asha", 1, 0),
        ("Asha", 2, 0),
        ("Esha", 1, 0),
    ]
    second = f"{room.url}/submissions/{rows[1]['id']}"
    api.patch(second, json={"student": "Bela", "all_files": False})
    room.settle()
    assert room.scores()["Asha"] == 1
    room.post(f"submissions/{rows[1]['id']}/join", same_as=rows[0]["id"])
    assert [(row["student"], row["similarity"]) for row in room.rows(q="asha")] == [("Asha", 0)] * 2


def test_a_corrected_name_outlives_a_new_download(api, room):
    room.hand_in(Aasha=OWN[0])
    api.patch(f"{room.url}/submissions/{room.row('Aasha')['id']}", json={"student": "आशा वर्मा"})
    assert room.hand_in(Aasha=OWN[0])["unchanged"] == 1
    assert room.check("आशा वर्मा")["name"] == "आशा वर्मा · essay.txt"


def test_the_question_paper_and_allowed_texts_count_for_nobody(api, room):
    add_source(api, "Textbook", LOOM, allowed_texts=True)
    room.hand_in(Asha=f"{QUESTION}\n{OWN[0]}\n{LOOM}", Esha=f"{QUESTION}\n{LOOM}\n{OWN[4]}")
    assert min(room.scores().values()) > 0.1
    room.set_template(QUESTION)
    assert (room.scores(), room.groups()) == ({"Asha": 0, "Esha": 0}, [])
    assert set(room.check("Asha")["report"]["left_out"]) == {"template", "allowed text"}
    assert room.set_template("")["error"]["code"] == "empty"
    assert api.get(room.url).json["template"] == ["paper.txt"]


def test_a_letters_formulas_make_no_match(room):
    opening = "सेवा में,\nश्रीमान प्रधानाचार्य जी,\nमहोदय,\nसविनय निवेदन है कि"
    closing = "आपकी अति कृपा होगी।\nधन्यवाद।\nआपका आज्ञाकारी शिष्य"
    room.hand_in(Asha=f"{opening} {RIVER}\n{closing}", Esha=f"{opening} {CHESS}\n{closing}")
    assert room.scores() == {"Asha": 0, "Esha": 0}


def test_two_who_copied_one_source_are_not_shown_as_copying_each_other(api, room):
    add_source(api, "Encyclopaedia", OWN[0])
    # Their shared passage is longer than either's match with the source would be alone.
    shared = f"{OWN[0]} वर्षा सबको अच्छी लगती है।"
    room.hand_in(Asha=f"{shared}\n{OWN[1]}", Bela=f"{shared}\n{OWN[2]}")
    assert room.groups() == [("Encyclopaedia", ["Asha", "Bela"])]
    assert room.row("Asha")["closest_classmate"] is None
    assert room.check("Asha")["report"]["sources"][0]["name"] == "Encyclopaedia"


def test_two_with_the_same_rewording_of_a_source_do_share_text(api, room):
    add_source(api, "Encyclopaedia", REWORDED["source"])
    room.hand_in(Asha=REWORDED["reused"], Bela=REWORDED["reused"])
    assert room.row("Asha")["from_sources"] > 0.5
    assert (None, ["Asha", "Bela"]) in room.groups()


def test_checking_again_finds_a_source_that_came_later(api, room):
    room.hand_in(Asha=OWN[0], Zoya="")
    assert not api.get(room.url).json["is_out_of_date"]
    source = add_source(api, "Encyclopaedia", OWN[0])
    assert api.get(room.url).json["is_out_of_date"]
    room.post("check")
    assert not api.get(room.url).json["is_out_of_date"]
    api.delete(f"/api/v1/collections/{source}")
    assert api.get(room.url).json["is_out_of_date"]
    assert room.scores() == {"Asha": 1, "Zoya": None}
    assert room.row("Zoya")["error"]["code"] == "empty"


def test_an_earlier_year_is_a_source(api, room):
    room.hand_in(Senior=OWN[0])
    this_year = Room(api, "Class 9, a year on")
    this_year.hand_in(Junior=OWN[0])
    junior = this_year.row("Junior")
    assert (junior["from_sources"], junior["main_source"]) == (1, "Senior · essay.txt")


def test_what_most_of_the_class_has_is_marked_and_joins_nobody(room):
    room.set_template(QUESTION)
    dictated = f"{QUESTION}\n{LOOM}"
    essays = {f"S{n}": f"{dictated}\n{OWN[n]}" for n in (0, 1, 2, 4)}
    room.hand_in(**essays)
    assert room.groups() == [(None, sorted(essays))]
    room.hand_in(S5=f"{dictated}\n{OWN[3]}", S6=f"{dictated}\n{OWN[3]}")
    assert room.groups() == [(None, ["S5", "S6"])]
    first = room.row("S0")
    assert first["class_text"] == first["similarity"] > 0.1
    report = room.check("S0")["report"]
    (flag,) = report["flags"]
    assert (flag["code"], report["text"][flag["start"] : flag["end"]]) == ("class-text", LOOM[:-1])


def test_a_reviewers_exclusion_shows_in_the_table_and_the_groups(api, room):
    room.hand_in(Asha=f"{OWN[0]}\n“{RIVER}”", Esha=f"{OWN[2]}\n“{RIVER}”")
    assert room.groups()
    for row in room.rows():
        api.patch(f"/api/v1/checks/{row['check_id']}/exclusions", json={"quotations": True})
    assert [row["from_classmates"] for row in room.rows()] == [0, 0]
    assert room.groups() == []


def test_an_unreadable_file_is_listed_first_with_no_figure_until_it_is_mended(room):
    assert room.hand_in(Asha=OWN[0], Bela=OWN[0], Zoya="")["unreadable"] == 1
    room.hand_in(Zoya="")
    first, *others = room.rows()
    assert (first["student"], first["similarity"], len(others)) == ("Zoya", None, 2)
    assert first["error"]["code"] == "empty"
    room.hand_in(Zoya=OWN[4])
    assert room.row("Zoya")["similarity"] == 0


def test_an_assignment_searches_what_its_settings_say(api, room):
    chosen = add_source(api, "Encyclopaedia", OWN[0])
    add_source(api, "Other", OWN[4])
    room.hand_in(Asha=OWN[0], Esha=OWN[4])
    for ids, scores in (([chosen], [1, 0]), ([], [0, 0]), (None, [1, 1])):
        api.patch(room.url, json={"collection_ids": ids})
        room.settle()
        assert [row["similarity"] for row in room.rows(sort="student")] == scores


def test_a_question_paper_is_no_answer_and_no_source_for_another_class(api, room):
    room.set_template(QUESTION)
    other = Room(api, "Class 10")
    other.hand_in(Dev=f"{QUESTION}\n{OWN[2]}")
    assert other.scores() == {"Dev": 0}
    room.hand_in(Asha=f"Asha, 9B\n{QUESTION}", Esha=f"{QUESTION}\n{OWN[4]}")
    assert [row["cautions"] for row in room.rows(sort="student")] == [["no-answer"], []]


def test_most_of_a_class_with_one_essay_is_a_group_that_comes_first(client, room):
    copiers = {f"S{number:02}": OWN[0] for number in range(16)}
    copiers["Partly"] = " ".join([*OWN[0].split()[:30], OWN[3]])
    room.hand_in(**copiers, **{f"T{number}": OWN[number] for number in (1, 2, 4)})
    assert room.groups() == [(None, sorted(copiers))]
    page = client.get(f"/assignments/{room.id}").text
    assert page.index("17 students share text") < page.index("Awaiting a verdict")


def test_excluding_a_source_does_not_move_its_share_to_the_classmates(api, room):
    add_source(api, "Encyclopaedia", OWN[0])
    room.hand_in(Asha=f"{OWN[0]}\n{OWN[1]}", Bela=f"{OWN[0]}\n{OWN[2]}")
    check = room.check("Asha")
    source = check["report"]["sources"][0]["id"]
    api.patch(f"/api/v1/checks/{check['id']}/exclusions", json={"sources": [source]})
    asha = room.row("Asha")
    assert (asha["similarity"], asha["from_classmates"], asha["closest_classmate"]) == (
        0,
        0,
        None,
    )
    classmate = check["report"]["sources"][1]["id"]
    api.patch(f"/api/v1/checks/{check['id']}/exclusions", json={"sources": [classmate]})
    assert room.row("Asha")["from_sources"] == check["similarity"] > 0.3
