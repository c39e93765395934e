import regex
from hypothesis import given
from hypothesis import strategies as st

from milaan_engine.report.marking import mark_up, mark_up_in_blocks

WORDS = ["क्षत्रिय", "कार्यक्रम", "ज़िंदगी", "स्त्री", "द्\u200dवार", "हूँ", "café", " ", "। ", "\n"]
spans = st.lists(st.tuples(st.integers(0, 70), st.integers(0, 70), st.just("mark")), max_size=5)


@given(st.lists(st.sampled_from(WORDS), max_size=12).map("".join), spans)
def test_pieces_add_up_to_the_text_and_never_split_a_cluster(text, marks):
    pieces = [piece.text for piece in mark_up(text, marks)]
    assert "".join(pieces) == text
    assert [c for piece in pieces for c in regex.findall(r"\X", piece)] == regex.findall(
        r"\X", text
    )


def test_a_passage_over_several_blocks_opens_once():
    text = ("शब्द " * 200 + "\n") * 12
    blocks = mark_up_in_blocks(text, [(5, len(text), "mark")])
    assert len(blocks) > 2
    assert all(block[-1].text.endswith("\n") for block in blocks)
    assert "".join(piece.text for block in blocks for piece in block) == text
    assert sum(piece.opens for block in blocks for piece in block if piece.mark) == 1
