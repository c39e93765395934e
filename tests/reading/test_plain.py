import gzip
import json
import lzma
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.reading.samples import ENGLISH, ESSAY, read, refusal

from milaan_engine.reading import Failure, Reading, read_bytes, read_path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("text", [ESSAY, ENGLISH, "पानी जीवन है"], ids=["hindi", "english", "short"])
def test_every_way_of_saving_gives_the_same_text(text, encoding, line_end):
    assert read("a.txt", text.replace("\n", line_end).encode(encoding)).text == text


def test_windows_1252():
    text = "The café’s owner said “no” — twice. It cost £5."
    assert read("a.md", text.encode("cp1252")).text == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r&Ãàâα‡‚"), max_size=60))
def test_offsets_hold_because_utf8_is_read_as_it_is(rest):
    assert read("a.txt", "पानी " + rest).text == "पानी " + rest


def test_a_stray_nul_does_not_make_it_utf16():
    assert read("a.txt", ENGLISH + "\0").text == ENGLISH + "\ufffd"


def test_text_cut_inside_a_letter_names_that_cause():
    assert "cut off" in refusal("a.txt", ESSAY.encode()[:-3]).message


@pytest.mark.parametrize(
    ("data", "code"),
    [(b"", "empty"), (" \n\u200b".encode(), "empty"), (bytes(range(256)) * 9, "unsupported")],
)
def test_nothing_to_check_is_a_failure(data, code):
    assert refusal("a.txt", data).code == code


RECORDS = [{"id": 7, "text": ESSAY, "outlet": "दैनिक"}, {"text": ENGLISH}]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\r\n" for record in RECORDS)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.jsonl", LINES.encode("utf-8-sig")),
        ("a.jsonl", LINES.encode("utf-16")),
        ("a.JSONL.gz", gzip.compress(LINES.encode())),
        ("a.jsonl.xz", lzma.compress(LINES.encode())),
        ("a.json", LINES.encode()),
        ("a.jsonl", json.dumps(RECORDS, indent=2).encode()),
        ("a.json", json.dumps(RECORDS, indent=2).encode()),
    ],
    ids=["bom", "utf-16", "gz", "xz", "misnamed lines", "misnamed list", "list"],
)
def test_records_are_named_by_id_or_place(name, data):
    assert list(read_bytes(name, data)) == [
        Reading("7", ESSAY, {"outlet": "दैनिक"}),
        Reading(f"{name}:2", ENGLISH),
    ]


def test_a_broken_line_costs_only_itself():
    data = '{"text": "one"}\n{"text": \n\n[1]\n{"id": "e", "text": ""}\n{"text": "a\\u0000\\ud800"}'
    outcomes = [(o.name, getattr(o, "text", None)) for o in read_bytes("a.jsonl", data.encode())]
    assert outcomes == [
        ("a.jsonl:1", "one"),
        ("a.jsonl:2", None),
        ("a.jsonl:4", None),
        ("e", None),
        ("a.jsonl:6", "a\ufffd\ufffd"),
    ]


def test_a_cut_off_stream_keeps_its_first_records_and_says_so():
    lines = "".join(json.dumps({"text": f"{ENGLISH} {n}"}) + "\n" for n in range(3000))
    *readings, last = read_bytes("a.jsonl.gz", gzip.compress(lines.encode())[:-300])
    assert len(readings) > 2000 and all(isinstance(reading, Reading) for reading in readings)
    assert last.code == "damaged"


def test_a_folder_is_read_in_order_without_junk_loops_or_pipes(tmp_path):
    (tmp_path / "more").mkdir()
    for name in ["b.txt", "a.txt", "more/c.txt", ".DS_Store", "~$a.docx", "Thumbs.db"]:
        (tmp_path / name).write_text(ENGLISH)
    (tmp_path / "more/loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    assert [(o.name, type(o)) for o in read_path(tmp_path, "essays")] == [
        ("essays/a.txt", Reading),
        ("essays/b.txt", Reading),
        ("essays/more/c.txt", Reading),
        ("essays/pipe", Failure),
    ]


def test_a_missing_path_and_an_empty_folder_are_failures(tmp_path):
    assert [o.code for o in read_path(tmp_path / "gone.txt")] == ["missing"]
    assert [o.code for o in read_path(tmp_path)] == ["empty"]


@given(st.sampled_from(["txt", "csv", "jsonl", "json", "zip", "gz"]), st.binary(max_size=200))
def test_any_bytes_give_outcomes_and_never_an_exception(suffix, data):
    start = {"zip": b"PK\3\4", "gz": b"\x1f\x8b"}.get(suffix, b"")
    assert list(read_bytes(f"a.{suffix}", start + data))
