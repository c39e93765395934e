import json
import lzma

import pytest
from click.testing import CliRunner
from tests.newsroom import stories as s
from tests.newsroom.feeds import rss

from milaan_cli.main import milaan


def run(*arguments, status=0):
    result = CliRunner().invoke(milaan, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def objects(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.fixture
def archive(tmp_path):
    path = tmp_path / "wire.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in s.WIRE))
    return path


def test_dedupe_writes_every_record_but_the_plain_duplicate(archive, tmp_path):
    output = tmp_path / "kept.jsonl.xz"
    shown = run("dedupe", archive, "-o", output).stdout
    assert objects(lzma.decompress(output.read_bytes()).decode()) == s.WIRE[1:]
    assert shown.startswith("original (Kosi Samachar, 2024-03-09 10:00+05:30, Bhasha)")
    assert "- हादसे में 12 मजदूर" in shown
    assert "+ हादसे में 21 मजदूर" in shown


def test_dedupe_prints_a_line_of_json_for_each_story(archive):
    stories = objects(run("dedupe", archive, "--json").stdout)
    assert [story["id"] for story in stories] == [record["id"] for record in s.WIRE]
    assert {(x["id"], x["kind"]) for x in stories if x["cluster"] == "original"} == set(s.CLUSTER)
    assert [story["id"] for story in stories if story["dropped"]] == ["copy"]


def test_dedupe_never_writes_over_its_input(archive):
    before = archive.read_bytes()
    assert "among the inputs" in run("dedupe", archive.parent, "-o", archive, status=2).stderr
    assert archive.read_bytes() == before


def test_dedupe_names_what_it_could_not_read(archive):
    archive.write_text(archive.read_text() + "{broken\n")
    assert "wire.jsonl:8" in run("dedupe", archive, status=1).stderr


def test_a_newsroom_from_the_command_line(database, archive, site):
    site.pages = {"/rss": rss(("1", s.LIBRARY)), "/hook": b"ok"}
    assert "2 duplicate, 1 rewrite" in run("newsroom", "add", archive).stdout
    (cluster,) = objects(run("newsroom", "clusters", "--json").stdout)
    assert [(story["id"], story["kind"]) for story in cluster["stories"]] == s.CLUSTER
    assert "changed number" in run("newsroom", "clusters", "--changed").stdout
    tagged = objects(run("newsroom", "stories", "--agency", "pti", "--json").stdout)
    assert [story["id"] for story in tagged] == ["translation"]

    run("newsroom", "feeds", "add", f"{site.url}/rss")
    assert run("newsroom", "feeds", "list").stdout.endswith("\t1\tok\n")
    assert run("newsroom", "list").stdout == "wire\t8\n"
    del site.pages["/rss"]
    assert "404" in run("newsroom", "feeds", "poll", status=1).stderr
    run("newsroom", "feeds", "remove", 1)

    assert run("webhooks", "add", f"{site.url}/hook").stdout.startswith("whsec_")
    run("webhooks", "ping", 1)
    assert run("webhooks", "list").stdout.endswith("done\n")
    del site.pages["/hook"]
    assert "404" in run("webhooks", "ping", 1, status=1).stderr
    run("webhooks", "remove", 1)
    assert run("webhooks", "list").stdout == ""
