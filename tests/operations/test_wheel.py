"""Installed from its wheel, away from the checkout and offline, Milaan does its main job."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from milaan_engine.model.setup import ensure_model

ROOT = Path(__file__).parents[2]

# Python runs this first, in every process that the test starts.
GUARD = """
import os, sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        print("asked for the network:", arguments, file=sys.stderr, flush=True)
        os._exit(70)

sys.addaudithook(refuse)
"""
PAGE = """
import milaan_web
from milaan_web.app import create_app
print(milaan_web.__file__)
print(create_app().test_client().get("/sign-in", headers={"Accept-Language": "hi"}).text)
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    (folder / "site/sitecustomize.py").write_text(GUARD)
    return folder / "site"


def test_the_wheel_holds_every_file_of_the_packages(installed):
    files = [path for path in ROOT.glob("*/milaan_*/**/*.*") if "__pycache__" not in path.parts]
    inside = [Path(*path.relative_to(ROOT).parts[1:]) for path in files]
    assert len(inside) > 100
    assert [path for path in inside if not (installed / path).exists()] == []


def test_the_main_job_runs_from_the_wheel_with_a_local_model(installed, tmp_path):
    environment = os.environ | {
        "PYTHONPATH": str(installed),
        "MILAAN_HOME": str(tmp_path / "home"),
        "MILAAN_MODEL": str(ensure_model()),
        "XDG_CACHE_HOME": str(tmp_path / "cache"),
    }

    def python(*arguments):
        command = [sys.executable, *arguments]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode()

    examples = installed / "milaan_store/examples"
    python("-m", "milaan_cli", "corpus", "add", examples / "corpus.jsonl")
    report = json.loads(python("-m", "milaan_cli", "check", examples / "essay.txt", "--json"))
    assert {"copied", "reworded", "translated"} <= {match["kind"] for match in report["matches"]}
    page = python("-c", PAGE)
    assert page.startswith(str(installed)) and "मिलान" in page


def test_the_pins_name_no_host_and_no_local_build():
    lines = (ROOT / "constraints.txt").read_text().splitlines()[1:]
    assert len(lines) > 50
    assert [line for line in lines if "==" not in line or set(line) & set("+/@ ")] == []
