import bz2
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.importing.wiki import HEAD, dump_of, page, xml_of

from milaan_engine.errors import MilaanError
from milaan_worker.importing import dump
from milaan_worker.importing.wikitext import prose

UNSEEN = {"file", "चित्र", "श्रेणी"}


@pytest.mark.parametrize(
    ("wikitext", "seen"),
    [
        ("'''गंगा''' [[भारत]] की [[नदी|नदियों]] में है।", "गंगा भारत की नदियों में है।"),
        ("नदी है।<ref>{{cite web|title=स्रोत}}</ref><ref name=a/> वह बहती है।", "नदी है। वह बहती है।"),
        ("{{ज्ञानसन्दूक|नाम={{बड़ा|गंगा}}\n|लंबाई=2525}}\nनदी है।", "नदी है।"),
        ("[[चित्र:a.jpg|thumb|[[काशी]] का घाट]]नदी है।[[श्रेणी:नदी]][[en:Ganges]]", "नदी है।"),
        ("== नाम ==\n* पहला\n* दूसरा<br/>तीसरा", "नाम\n\nपहला\n\nदूसरा\n\nतीसरा"),
        ("{|\n|-\n| 1 || 2\n|}\nनदी<!-- टिप्पणी -->&nbsp;है।__NOTOC__", "नदी है।"),
        ("गंगा ({{lang-en|Ganges}}) ({{IPA|g}}) नदी है।", "गंगा (Ganges) नदी है।"),
        ("[https://a.example सरकारी साइट] https://b.example", "सरकारी साइट"),
        ("''अधूरा [[कड़ी]] और <b>मोटा</b> [[रामायण: कथा]]", "अधूरा कड़ी और मोटा रामायण: कथा"),
    ],
)  # fmt: skip
def test_prose_is_what_a_reader_sees(wikitext, seen):
    assert prose(wikitext, UNSEEN) == seen


PIECES = ["[[", "]]", "{{", "}}", "{|", "|}", "|", "<ref>", "</ref>", "&#xD800;", "==", "\n", "क"]


@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_broken_markup_still_gives_storable_text(pieces):
    text = prose("".join(pieces), UNSEEN)
    assert text.encode().decode() == text.strip()


@pytest.mark.parametrize("pack", [xml_of, dump_of])
def test_a_dump_gives_its_articles_and_nothing_else(pack):
    data = pack(
        [
            page("गंगा नदी", "नदी है।[[श्रेणी:नदी]]", revision=42),
            page("गंगा", "#REDIRECT [[गंगा नदी]]", extra='<redirect title="गंगा नदी"/>'),
            page("वार्ता:गंगा", "चर्चा", namespace=1),
        ]
    )
    assert dump.is_dump(data)
    (article,) = dump.read_articles(io.BytesIO(data))
    assert (article.name, article.text()) == ("गंगा नदी - विकि", "नदी है।")
    assert article.metadata()["revision"] == "42"
    assert article.metadata()["url"].startswith("https://wiki.example/wiki/%E0%A4%97")


def test_wikimedia_s_multistream_dumps_are_read_to_the_end():
    streams = [HEAD, page("a", "one"), page("b", "two"), "</mediawiki>"]
    data = b"".join(bz2.compress(stream.encode()) for stream in streams)
    assert [article.title for article in dump.read_articles(io.BytesIO(data))] == ["a", "b"]


@pytest.mark.parametrize(
    "content",
    [b"", b"plain words", b"<html/>", b'<!DOCTYPE m [<!ENTITY a "b">]><mediawiki>&a;</mediawiki>'],
)
def test_other_files_are_refused(content):
    with pytest.raises(MilaanError, match="not a whole MediaWiki dump"):
        list(dump.read_articles(io.BytesIO(bz2.compress(content))))


def test_a_page_without_end_is_refused(monkeypatch):
    monkeypatch.setattr(dump, "MAX_PAGE_BYTES", 100_000)
    many = dump_of(page(str(number), "x" * 1000) for number in range(300))
    assert len(list(dump.read_articles(io.BytesIO(many)))) == 300
    with pytest.raises(MilaanError, match="page of the dump is over"):
        list(dump.read_articles(io.BytesIO(dump_of([page("a", "x" * 200_000)]))))
