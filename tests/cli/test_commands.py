import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from tests.texts import CHESS, COMET, LOOM, RIVER

from milaan_cli.main import milaan as command
from milaan_store.users.operations import user_for_token


@pytest.fixture
def milaan(database, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        result = CliRunner().invoke(command, arguments, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


def write(**texts):
    for name, text in texts.items():
        Path(name).write_text(text, encoding="utf-8")


def objects(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def sources(report):
    return {match["source"] for match in report["matches"]}


def test_help_lists_the_commands_without_loading_them():
    arguments = [sys.executable, "-X", "importtime", "-m", "milaan_cli", "--help"]
    result = subprocess.run(arguments, capture_output=True, text=True, check=True)
    assert all(f"  {name} " in result.stdout for name in ("serve", "check", "compare", "corpus"))
    assert "sqlalchemy" not in result.stderr and "numpy" not in result.stderr


def test_add_check_and_remove(milaan):
    write(river=RIVER, loom=LOOM, essay=f"{CHESS}\n{RIVER}\n")
    assert "Added 2 documents" in milaan("corpus", "add", "river", "loom").stdout
    assert "2 unchanged" in milaan("corpus", "add", "river", "loom").stdout

    (report,) = objects(milaan("check", "essay", "--json"))
    (match,) = report["matches"]
    assert (report["document"], report["text"]) == ("essay", f"{CHESS}\n{RIVER}\n")
    assert (match["source"], match["kind"], match["label"]) == ("river", "copied", "P")
    copied = report["text"][match["start"] : match["end"]]
    assert copied == RIVER[match["source_start"] : match["source_end"]]
    shown = milaan("check", "essay").stdout
    assert "line 2: copied from river" in shown and "2 documents searched" in shown

    milaan("corpus", "remove", "river")
    assert objects(milaan("check", "essay", "--json"))[0]["matches"] == []
    assert objects(milaan("corpus", "list", "--json"))[0]["documents"] == 1


def test_the_result_does_not_depend_on_the_order_of_the_arguments(milaan):
    write(a=RIVER, b=RIVER, c=f"{RIVER} {LOOM}", d=COMET)
    forwards = objects(milaan("check", "a", "b", "c", "d", "--json"))
    assert objects(milaan("check", "d", "c", "b", "a", "--json")) == forwards[::-1]
    assert [report["similarity"] for report in forwards[:2]] == [1, 1]
    assert [sources(report) for report in forwards] == [{"b", "c"}, {"a", "c"}, {"a", "b"}, set()]


def test_apart_and_collection_narrow_the_search(milaan):
    write(a=RIVER, b=RIVER, source=RIVER, other=COMET)
    milaan("corpus", "add", "source")
    milaan("corpus", "add", "other", "--collection", "space")
    assert sources(objects(milaan("check", "a", "b", "--apart", "--json"))[0]) == {"source"}
    assert sources(objects(milaan("check", "a", "--collection", "space", "--json"))[0]) == set()


def test_only_keep_adds_and_a_kept_document_does_not_match_itself(milaan):
    write(a=RIVER, b=LOOM)
    milaan("check", "a", "b")
    assert objects(milaan("corpus", "list", "--json")) == []
    milaan("check", "a", "b", "--keep")
    assert sources(objects(milaan("check", "a", "a", "--json"))[0]) == set()
    write(a=f"{RIVER} {CHESS}", copy=RIVER)
    assert sources(objects(milaan("check", "a", "--keep", "--json"))[0]) == set()
    assert sources(objects(milaan("check", "copy", "--json"))[0]) == {"a"}


def test_a_file_in_the_corpus_is_one_document_however_its_path_is_spelt(milaan):
    write(a=RIVER, b=RIVER)
    milaan("corpus", "add", str(Path("a").resolve()))
    a, b = objects(milaan("check", "a", "b", "--json"))
    assert (sources(a), sources(b)) == ({"b"}, {str(Path("a").resolve())})
    assert a["documents_searched"] == b["documents_searched"] == 1


def test_saved_checks_name_one_another(milaan):
    write(a=RIVER, b=RIVER)
    a, b = objects(milaan("check", "a", "b", "--save", "--json"))
    assert (sources(a), sources(b)) == ({"b"}, {"a"}) and a["id"] != b["id"]


def test_bad_input_gets_a_line_each_and_the_rest_goes_on(milaan):
    write(source=RIVER, good=RIVER, empty="", tamil="தமிழ் ஒரு பழமையான மொழி ஆகும். " * 9)
    Path("binary").write_bytes(bytes(range(256)) * 9)
    milaan("corpus", "add", "missing", "source", status=1)
    names = ["empty", "binary", "missing", "tamil", "good"]
    result = milaan("check", *names, "--json", status=1)
    reports = objects(result)
    assert [report["document"] for report in reports] == names
    assert ["error" in report for report in reports] == [True] * 4 + [False]
    assert [line.partition(":")[0] for line in result.stderr.splitlines()] == names[:4]


def test_an_empty_corpus_is_not_a_clean_result(milaan):
    write(essay=RIVER)
    result = milaan("check", "essay", status=1)
    assert "nothing to compare" in result.stderr and "0%" not in result.output


def test_a_text_cannot_send_commands_to_the_terminal(milaan):
    Path("a.jsonl").write_text(json.dumps({"id": "\x1b]0;x\x07", "text": RIVER}))
    write(essay=RIVER)
    milaan("corpus", "add", "a.jsonl")
    shown = milaan("check", "essay").stdout
    assert "]0;x" in shown and "\x1b" not in shown


def test_compare_keeps_the_order_of_pairs_around_a_broken_line(milaan):
    first, second = RIVER.split("। ")[0], COMET.split(". ")[0]
    pairs = [json.dumps({"a": first, "b": first}), "{oops", json.dumps({"a": first, "b": second})]
    write(pairs="\n".join([json.dumps({"a": first, "b": "जल " * 1001}), *pairs]))
    outcomes = objects(milaan("compare", "--pairs", "pairs", "--json", status=1))
    long, same, broken, unrelated = outcomes
    assert "1,000 words" in long["error"]
    assert (same["label"], unrelated["label"]) == ("P", "NP") and "Line 3" in broken["error"]
    assert same["links"][0] == {"a": [0, 6], "b": [0, 6], "kind": "same"}
    assert "P  same meaning" in milaan("compare", first, first).stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["check", "x", "--collection", "none"], "no collection named"),
        (["check", "x", "--scorer", "none"], "no scorer"),
        (["corpus", "remove", "none"], "No document has this name"),
        (["compare", "", "नदी"], "no words"),
    ],
)
def test_a_mistake_is_one_line(milaan, arguments, cause):
    (line,) = milaan(*arguments, status=1).output.splitlines()
    assert cause in line


@pytest.mark.parametrize("url", ["nonsense", "mysql://x/y", "sqlite:////no/such/folder/x.db"])
def test_a_wrong_database_address_is_one_line(milaan, monkeypatch, url):
    monkeypatch.setenv("MILAAN_DATABASE_URL", url)
    (line,) = milaan("token", status=1).output.splitlines()
    assert "database" in line.lower()


def test_a_token_works_and_is_not_stored(milaan, session, home):
    token = milaan("token").stdout.strip()
    assert user_for_token(session, token).is_admin
    assert not any(token.encode() in path.read_bytes() for path in home.glob("milaan.db*"))
