import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families
from tests.operations.commands import run
from tests.servers import Redis, free_port, on_both_databases
from tests.web.work import SOURCE, checked, new_collection

from milaan_engine.model.setup import ensure_model
from milaan_engine.settings import VARIABLES
from milaan_store.jobs import leases
from milaan_store.jobs.lanes import Lane

ROOT = Path(__file__).parents[2]


def samples(response):
    return {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(response.text)
        for sample in family.samples
    }


def test_healthz_names_what_is_missing(app, session, monkeypatch):
    def health(query=""):
        response = app.test_client().get(f"/healthz{query}")
        down = [part for part, is_up in response.json.items() if not is_up]
        return response.status_code, response.json["status"], down

    for lane in Lane:
        assert health() == (200, "degraded", ["workers"])
        assert health("?strict")[0] == 503
        leases.renew(session, f"{lane}-1@here", [])
        session.commit()
    with Redis() as redis:
        monkeypatch.setenv("MILAAN_BROKER_URL", redis.url)
        assert health("?strict") == (200, "ok", [])
    assert health() == (200, "degraded", ["broker"])
    monkeypatch.setenv("MILAAN_DATABASE_URL", f"postgresql://milaan@127.0.0.1:{free_port()}/none")
    assert health()[:2] == (503, "down")


@on_both_databases
def test_metrics_follow_the_work(database, api):
    new_collection(api, documents={"pond": SOURCE})
    checked(api, SOURCE)
    assert checked(api, "Le chat dort sur le canapé du salon depuis ce matin. " * 9)["error"]
    api.post("/api/v1/checks", json={"text": SOURCE})

    found = samples(api.get("/metrics"))
    assert [found["milaan_jobs", "checks", each] for each in ("queued", "done", "failed")] == [
        1
    ] * 3
    assert (found["milaan_documents",], found["milaan_sentences",]) == (1, 2)
    assert found["milaan_recent_checks", "done"] == found["milaan_recent_checks", "foreign"] == 1
    assert found["milaan_oldest_queued_seconds", "checks"] > 0
    assert found["milaan_recent_check_seconds", "95"] > 0
    assert found["milaan_http_request_seconds_count", "checks_api.submit", "202"] >= 3


def test_metrics_are_for_administrators_and_the_scraper(app, api_for, member, monkeypatch):
    def status(token, path="/metrics"):
        return app.test_client().get(path, headers={"Authorization": f"Bearer {token}"}).status_code

    assert status("") == status("None") == 401
    assert api_for(member).get("/metrics").status_code == 403
    monkeypatch.setenv("MILAAN_METRICS_TOKEN", "scraper")
    assert (status("scraper"), status("other"), status("scraper", "/api/v1/me")) == (200, 401, 401)


def test_an_unexpected_error_is_logged_without_its_words_or_the_address_s_secret(home):
    script = """if True:
        import sys
        from milaan_cli.running import start_up
        from milaan_web.access import public
        from milaan_web.app import create_app
        start_up()
        app = create_app()
        app.get("/fault/<int:check_id>/<token>")(public(lambda **_: int(sys.argv[1])))
        app.test_client().get("/fault/42/" + sys.argv[2])
    """
    command = [sys.executable, "-c", script, "झींगुरपुर", "zebracorn"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "'check_id': 42" in log and "ValueError" in log
    assert "झींगुरपुर" not in log and "zebracorn" not in log


def test_doctor_finds_a_sound_installation_sound(admin, home):
    home.chmod(0o700)
    run("setup")
    result = run("doctor")
    assert result.exit_code == 0
    assert [line.split()[0] for line in result.stdout.splitlines()] == ["ok"] * 7


@pytest.mark.parametrize(
    ("part", "name", "value"),
    [
        ("settings", "MILAAN_THREADS", "many"),
        ("settings", "MILAAN_LOG_LEVEL", "loud"),
        ("settings", "MILAAN_ALLOWED_NETWORKS", "the office"),
        ("home", "MILAAN_HOME", "{file}/home"),
        ("database", "MILAAN_DATABASE_URL", "mysql://milaan:hunter2@127.0.0.1:{port}/milaan"),
        ("database", "MILAAN_DATABASE_URL", "postgresql://milaan:hunter2@127.0.0.1:{port}/milaan"),
        ("database", "MILAAN_DATABASE_URL", "sqlite:///{file}"),
        ("broker", "MILAAN_BROKER_URL", "redis://:hunter2@127.0.0.1:{port}/0"),
        ("broker", "MILAAN_BROKER_URL", "127.0.0.1:{port}"),
        ("workers", "MILAAN_BROKER_URL", "redis://127.0.0.1:{port}/0"),
        ("model", "MILAAN_MODEL", "{file}"),
        ("ocr", "MILAAN_OCR_DATA", "{file}"),
    ],
)
def test_doctor_names_the_setting_to_fix(home, tmp_path, part, name, value):
    (tmp_path / "file").write_text("neither a folder nor a database\n" * 20)
    result = run("doctor", part, env={name: value.format(file=tmp_path / "file", port=free_port())})
    assert result.exit_code == 1
    assert re.search(f"^fault +{part}: .*{name}", result.stdout, re.MULTILINE), result.stdout
    assert "hunter2" not in result.output


@pytest.mark.parametrize(
    ("name", "weights"), [("LaBSE", "model.bin"), ("MiniLM", "minilm/model.bin")]
)
def test_doctor_runs_each_transformer(home, tmp_path, name, weights):
    shutil.copytree(ensure_model(), tmp_path / "model", copy_function=os.symlink)
    (tmp_path / "model" / weights).unlink()
    done = subprocess.run(
        [sys.executable, "-m", "milaan_cli", "doctor", "model"],
        env=os.environ | {"MILAAN_MODEL": str(tmp_path / "model")},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert f"model: {name} in" in done.stdout


def test_doctor_spots_a_misspelt_setting_and_makes_no_database(home):
    result = run("doctor", "settings", "database", "workers", env={"MILAAN_DATABSE_URL": "x"})
    assert "Did you mean MILAAN_DATABASE_URL?" in result.stdout
    assert list(home.iterdir()) == []


def test_every_setting_is_read_in_one_place_and_documented():
    sources = "".join(path.read_text("utf-8") for path in ROOT.glob("*/milaan_*/**/*.py"))
    assert not re.search(r"(environ\.get.|environ\[|getenv.|envvar=)\WMILAAN_", sources)
    assert set(re.findall(r"MILAAN_\w+", sources)) <= VARIABLES.keys()
    documented = re.findall(r"MILAAN_\w+", (ROOT / "docs/settings.md").read_text("utf-8"))
    assert VARIABLES.keys() - documented == {"MILAAN_WORKER_NAME"}
