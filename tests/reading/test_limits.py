import ctypes
import gzip
import lzma
import os
import struct
import subprocess
import sys
import time
import zlib

import billiard
import pytest
from PIL import Image
from tests.reading.samples import ENGLISH, ESSAY, docx, pdf, read, refusal, saved, zipped

from milaan_engine.errors import MilaanError
from milaan_engine.reading import isolation, limits, read_bytes

BOMB_BYTES = limits.RATIO_APPLIES_FROM + limits.MB


def _nested():
    data = ENGLISH
    for _ in range(limits.ZIP_DEPTH + 1):
        data = zipped({"inner": data})
    return data


def _vast_picture():
    data = bytearray(saved(Image.new("1", (8, 8))))
    data[16:24] = struct.pack(">II", 60_000, 60_000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    return bytes(data)


def test_files_over_a_limit_are_refused_under_a_cap_on_memory_and_time(tmp_path):
    spaces = b" " * BOMB_BYTES
    files = {
        "a.txt.gz": gzip.compress(spaces),
        "a.jsonl.xz": lzma.compress((b" " * 9999 + b"\n") * (BOMB_BYTES // 10_000), preset=0),
        "bomb.zip": zipped({"a.txt": spaces}),
        "bomb.docx": docx("", {"word/footnotes.xml": spaces}),
        "bomb.odt": zipped({"mimetype": "opendocument.text", "content.xml": spaces}),
        "bomb.xlsx": zipped({"[Content_Types].xml": "", "xl/workbook.xml": spaces}),
        "deep.zip": _nested(),
        "many.zip": zipped({str(n): "" for n in range(limits.ZIP_ENTRIES + 1)}),
        "long.pdf": pdf(*[""] * (limits.PAGES + 1)),
        "long.txt": b"a" * (limits.TEXT_CHARACTERS + 1),
        "vast.png": _vast_picture(),
        "huge.pdf": b"%PDF-1.4",
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    os.truncate(tmp_path / "huge.pdf", limits.FILE_BYTES + 1)
    script = (
        "import resource, sys; from milaan_engine.reading import read_path\n"
        "resource.setrlimit(resource.RLIMIT_AS, (400 << 20, 400 << 20))\n"
        "resource.setrlimit(resource.RLIMIT_CPU, (30, 30))\n"
        "print(*(outcome.code for outcome in read_path(sys.argv[1])))"
    )
    done = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, text=True)
    assert done.stdout.split() == ["too-large"] * len(files), done.stderr


def test_one_bomb_does_not_cost_the_class_its_other_files():
    bomb, essay = read_bytes("a.zip", zipped({"a.txt": b" " * BOMB_BYTES, "b.txt": ESSAY}))
    assert (bomb.code, essay.text) == ("too-large", ESSAY)


def test_xml_entities_are_not_expanded(tmp_path):
    (tmp_path / "secret").write_text("secret")
    notes = f'<!DOCTYPE n [<!ENTITY e SYSTEM "file://{tmp_path}/secret">]><n><t>a&e;</t></n>'
    assert read("a.docx", docx("", {"word/footnotes.xml": notes})).text == "a"


def test_deep_nesting_is_refused_not_cut_short():
    assert refusal("a.html", "<p>start</p>" + "<div>" * 5000 + ENGLISH).code == "too-large"


@pytest.mark.parametrize(
    ("reader", "argument", "code"),
    [
        (time.sleep, 60, "timeout"),
        (ctypes.string_at, 0, "crashed"),
        (bytearray, 1 << 33, "too-large"),
    ],
)
def test_a_reader_that_hangs_crashes_or_swells_costs_one_file(monkeypatch, reader, argument, code):
    with monkeypatch.context() as patch, pytest.raises(MilaanError) as raised:
        patch.setattr(limits, "READER_SECONDS", 1 if code == "timeout" else 60)
        isolation.call(reader, argument)
    assert raised.value.code == code
    assert read("lo_noto.docx").text == ESSAY.strip()


def _dies_on_page_two(numbers):
    for number in numbers:
        yield os._exit(1) if number == 2 else number * 10


def test_a_page_that_kills_the_reader_costs_one_page(monkeypatch, request):
    monkeypatch.setenv("PYTHONPATH", str(request.config.rootpath), prepend=os.pathsep)
    isolation.stop_children()
    assert isolation.map_pages(_dies_on_page_two, [1, 2, 3]) == {1: 10, 3: 30}


def test_reading_works_in_a_celery_prefork_child():
    read("lo_noto.docx")
    with billiard.Pool(1) as pool:
        assert pool.apply(read, ["lo_noto.docx"]).text == ESSAY.strip()
    assert read("lo_noto.docx").text == ESSAY.strip()
