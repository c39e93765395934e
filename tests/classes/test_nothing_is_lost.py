"""Over generated classes in every layout, in any order and split into any uploads."""

import random
from collections import defaultdict
from itertools import permutations

import pytest
from tests.classes.layouts import LAYOUTS, generated_class
from tests.classes.room import Room

from milaan_engine.reading import read_bytes
from milaan_store.classes import intake
from milaan_store.classes.arrivals import prepare
from milaan_store.classes.assignments import create_assignment

SEEDS = 12


def in_uploads(seed):
    chance, essays = random.Random(seed), generated_class(seed)
    chance.shuffle(essays)
    cuts = sorted(chance.sample(range(1, len(essays)), chance.randint(0, 3)))
    return [essays[a:b] for a, b in zip([0, *cuts], [*cuts, len(essays)], strict=True)]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_essay_has_a_row_and_no_two_students_become_one(session, admin, layout):
    for seed in range(SEEDS):
        assignment, students = create_assignment(session, admin, f"{seed}"), defaultdict(set)
        for essays in in_uploads(seed):
            files = LAYOUTS[layout](essays)
            named = files.items() if isinstance(files, dict) else files
            data = [(n, d if isinstance(d, bytes) else d.encode()) for n, d in named]
            arrivals = prepare([one for file in data for one in read_bytes(*file)])
            hand_in = intake.finished_hand_in(session, assignment)
            lines = intake.take_in(session, assignment, hand_in, arrivals)
            for essay, line in zip(essays, lines, strict=True):
                assert (line.outcome, line.submission.check.content.text) == ("added", essay.text)
                students[line.submission.code].add(essay.student)
        assert max(map(len, students.values())) == 1, seed


@pytest.mark.parametrize(("seed", "layout"), list(enumerate(LAYOUTS, 100)))
def test_every_copy_between_two_students_is_reported(api, seed, layout):
    room, ids = Room(api), {}
    for essays in in_uploads(seed):
        lines = room.receipt(room.send(LAYOUTS[layout](essays)))["lines"]
        ids |= {essay: line["submission_id"] for essay, line in zip(essays, lines, strict=True)}
    rows = {row["id"]: row for row in room.rows()}
    assert sorted(ids.values()) == sorted(rows)
    copies = [
        (a, b) for a, b in permutations(ids, 2) if a.student != b.student and a.text in b.text
    ]
    assert copies
    for copy, original in copies:
        ours, theirs = rows[ids[copy]], rows[ids[original]]
        assert ours["similarity"] == 1
        assert set(ours["groups"]) & set(theirs["groups"])
        pair = api.get(f"{room.url}/pair?first={ours['id']}&second={theirs['id']}").json
        assert pair["report"]["similarity"] == 1
