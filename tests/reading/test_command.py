import json

from click.testing import CliRunner
from tests.reading.samples import ESSAY, FILES

from milaan_cli.main import milaan


def invoke(*arguments):
    return CliRunner().invoke(milaan, ["read", *map(str, arguments)])


def test_read_prints_the_text_alone():
    result = invoke(FILES / "essay_utf16.txt")
    assert (result.exit_code, result.stdout, result.stderr) == (0, ESSAY, "")


def test_flags_and_failures_go_to_standard_error_and_the_rest_is_read():
    result = invoke(FILES / "gone.txt", FILES / "features.docx")
    assert result.exit_code == 1
    assert "gone.txt: No such file" in result.stderr and "छिपाहुआ" in result.stderr
    assert ESSAY.strip() in result.stdout


def test_json_has_an_object_for_each_student():
    lines = [json.loads(x) for x in invoke(FILES / "lms_export.zip", "--json").stdout.splitlines()]
    assert ["error" in line for line in lines] == [False] * 4 + [True]
    assert lines[1]["pages"][0]["number"] == 1


def test_a_file_cannot_send_commands_to_the_terminal(tmp_path):
    (tmp_path / "a.txt").write_text("one\x1b]0;title\x07two\n")
    assert invoke(tmp_path / "a.txt").stdout == "one ]0;title two\n"


def test_a_wrong_setting_is_not_blamed_on_the_file(monkeypatch):
    monkeypatch.setenv("MILAAN_THREADS", "many")
    assert "MILAAN_THREADS must be" in invoke(FILES / "chrome_noto.pdf").stderr
