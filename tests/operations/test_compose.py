"""docker-compose.yml's own commands, settings and health checks, as processes on loopback."""

import json
import os
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from urllib.request import Request, urlopen

import yaml
from tests.servers import PostgreSQL, find_program, free_port, wait_until
from tests.web.work import SOURCE

from milaan_engine.settings import VARIABLES

COMPOSE = (Path(__file__).parents[2] / "docker-compose.yml").read_text()
PASSWORDS = {"POSTGRES_PASSWORD": "a1b2c3", "REDIS_PASSWORD": "d4e5f6"}


def services(replacements):
    text = re.sub(r"\$\{(\w+):\?[^}]*\}", lambda found: PASSWORDS[found[1]], COMPOSE)
    text = re.sub(r"\$\{\w+:-([^}]*)\}", r"\1", text)
    text = re.sub("|".join(map(re.escape, replacements)), lambda f: str(replacements[f[0]]), text)
    return yaml.safe_load(text)["services"]


def test_no_password_has_a_default_and_only_the_web_port_is_published():
    assert set(re.findall(r"\$\{\w+_PASSWORD(..)", COMPOSE)) == {":?"}
    found = yaml.safe_load(COMPOSE)["services"]
    assert [name for name, service in found.items() if "ports" in service] == ["web"]
    assert [name for name, service in found.items() if "healthcheck" not in service] == ["migrate"]


def test_it_passes_on_every_setting_but_the_folders():
    passed = yaml.safe_load(COMPOSE)["x-milaan"]["environment"]
    left = {field for variable, field in VARIABLES.items() if variable not in passed}
    assert left == {"home", "model", "ocr_data", "stanza", "wordnet", "worker_name"}


class Stack:
    """Each service gets a data folder of its own, as it would in a container."""

    def __init__(self, folder, found, exits):
        self.folder, self.services, self.exits = folder, found, exits

    def _options(self, name):
        given = self.services[name].get("environment", {})
        programs = [Path(sys.executable).parent, Path(find_program("pg_isready")).parent]
        environment = os.environ | {key: str(value or "") for key, value in given.items()}
        environment["PATH"] = os.pathsep.join(map(str, [*programs, os.environ["PATH"]]))
        return {"cwd": self.folder, "env": environment | {"MILAAN_HOME": str(self.folder / name)}}

    def run(self, name, command):
        return subprocess.run(command, capture_output=True, text=True, **self._options(name))

    def start(self, name, *more):
        log = self.exits.enter_context((self.folder / f"{name}.log").open("w"))
        command = [*self.services[name]["command"], *more]
        process = subprocess.Popen(command, stdout=log, stderr=log, **self._options(name))
        self.exits.callback(process.wait)
        self.exits.callback(process.terminate)

    def is_healthy(self, name):
        form, *command = self.services[name]["healthcheck"]["test"]
        return self.run(name, command if form == "CMD" else ["sh", "-c", *command]).returncode == 0


def test_its_commands_bring_up_a_milaan_that_checks(tmp_path):
    find_program("redis-server")
    port = free_port()
    with ExitStack() as exits:
        postgresql = exits.enter_context(PostgreSQL())
        postgresql.execute("CREATE DATABASE milaan")
        postgresql.execute(f"ALTER USER milaan PASSWORD '{PASSWORDS['POSTGRES_PASSWORD']}'")
        (postgresql.folder / "data/pg_hba.conf").write_text("host all all all scram-sha-256\n")
        postgresql.execute("SELECT pg_reload_conf()")
        hosts = {"@postgresql:": "@127.0.0.1:", "@redis:": "@127.0.0.1:", "0.0.0.0": "127.0.0.1"}
        ports = {"5432": postgresql.port, "6379": free_port(), "8000": port}
        stack = Stack(tmp_path, services(hosts | ports), exits)
        stack.services["web"]["environment"]["MILAAN_TRUSTED_PROXY"] = "127.0.0.1"

        assert stack.run("migrate", stack.services["migrate"]["command"]).returncode == 0
        assert not any(map(stack.is_healthy, ("redis", "web", "worker")))
        stack.start("redis", "--bind", "127.0.0.1")
        for name in ("web", "worker", "scheduler"):
            stack.start(name)
        for name in stack.services.keys() - {"migrate"}:
            wait_until(lambda name=name: stack.is_healthy(name))

        token = stack.run("web", ["milaan", "token"]).stdout.strip()

        def call(path, body=None, **more):
            headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
            data = body and json.dumps(body).encode()
            with urlopen(Request(f"http://127.0.0.1:{port}{path}", data, headers | more)) as answer:
                return json.load(answer)

        collection = call("/api/v1/collections", {"name": "essays"})["id"]
        call(f"/api/v1/collections/{collection}/documents", {"name": "pond", "text": SOURCE})
        check = call("/api/v1/checks", {"name": "निबंध", "text": SOURCE})["id"]
        report = wait_until(lambda: call(f"/api/v1/checks/{check}").get("report"))
        assert report["similarity"] > 0.9
        # A worker is healthy with its first lane, and the others may still be starting.
        wait_until(lambda: call("/healthz")["status"] == "ok")
        proxied = {"X-Forwarded-Proto": "https", "X-Forwarded-Host": "milaan.example"}
        link = call(f"/api/v1/checks/{check}/shares", {"days": 1}, **proxied)["url"]
        assert link.startswith("https://milaan.example/shared/")

    logs = {path.stem: path.read_text() for path in tmp_path.glob("*.log")}
    assert f"checks {check}: accepted" in logs["web"] and f"checks {check}: done" in logs["worker"]
    assert not re.search(f"[\u0900-\u097f]|{'|'.join(PASSWORDS.values())}", "".join(logs.values()))
