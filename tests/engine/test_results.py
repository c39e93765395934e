import json
from dataclasses import asdict

from hypothesis import given, settings
from hypothesis import strategies as st

from milaan_engine.results import Link, Span

SPANS = st.lists(st.integers(0, 8), min_size=2, max_size=2).map(lambda ends: Span(*sorted(ends)))


@settings(derandomize=True)
@given(SPANS, SPANS, st.integers(-5, 5))
def test_a_span_acts_as_the_set_of_its_offsets(one, other, offset):
    ours, theirs = set(range(*one)), set(range(*other))
    assert one.overlaps(other) == bool(ours & theirs)
    assert not theirs or one.holds(other) == (theirs <= ours)
    assert set(range(*one.moved(offset))) == {at + offset for at in ours}


def test_a_span_is_a_plain_pair_in_json():
    link = Link(Span(0, 4), Span(7, 11), "same")
    assert json.loads(json.dumps(asdict(link))) == {"a": [0, 4], "b": [7, 11], "kind": "same"}
