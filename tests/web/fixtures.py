"""The web app for tests: in process through a client, or served for real to Chromium."""

import itertools
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from sqlalchemy.orm import Session
from tests.servers import free_port, wait_until

from milaan_store import db
from milaan_store.accounts import tickets
from milaan_store.accounts.passwords import set_password
from milaan_store.users.models import User
from milaan_store.users.operations import create_token

PASSWORD = "नीला घोड़ा seven lamps"
_numbers = itertools.count(1)


@pytest.fixture
def app(database):
    from milaan_web.app import create_app

    app = create_app()
    app.testing = True
    return app


@pytest.fixture
def client_for(app, session):
    """A browser's client that sends its CSRF token, signed in as a user or as nobody."""
    from itsdangerous import URLSafeTimedSerializer

    def make(user=None):
        client = app.test_client()
        with client.session_transaction() as cookie:
            cookie["csrf_token"] = "token"
            if user:
                cookie["_user_id"] = tickets.issue(session, user, tickets.Purpose.SIGN_IN)
        session.commit()
        signer = URLSafeTimedSerializer(app.secret_key, salt="wtf-csrf-token")
        client.environ_base["HTTP_X_CSRFTOKEN"] = signer.dumps("token")
        return client

    return make


@pytest.fixture
def api_for(app, session):
    """A program's client, with a user's bearer token."""

    def make(user):
        client = app.test_client()
        client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {create_token(session, user, 'test')}"
        session.commit()
        return client

    return make


@pytest.fixture
def client(client_for, admin):
    return client_for(admin)


@pytest.fixture
def api(api_for, admin):
    return api_for(admin)


@dataclass
class Live:
    """A running `milaan serve`, with its worker."""

    url: str
    home: Path
    log: Path

    def output(self):
        return self.log.read_text()

    def session(self):
        engine = db.engine_for(f"sqlite:///{self.home / 'milaan.db'}")
        return Session(engine, expire_on_commit=False)

    def new_user(self, is_admin=False):
        """A user of one's own sees nothing of other tests, unless they share with everyone."""
        with self.session() as session:
            user = User(name=f"teacher{next(_numbers)}", is_admin=is_admin)
            session.add(user)
            session.flush()
            set_password(session, user, PASSWORD)
            session.commit()
        return user

    def sign_in(self, page, user):
        page.goto(f"{self.url}/sign-in")
        page.fill("#name", user.name)
        page.fill("#password", PASSWORD)
        page.press("#password", "Enter")
        page.wait_for_url(f"{self.url}/")


@contextmanager
def serving(folder, **settings):
    port = free_port()
    live = Live(f"http://127.0.0.1:{port}", folder / "home", folder / "serve.log")
    command = [sys.executable, "-m", "milaan_cli", "serve", "--port", str(port)]
    environment = {**os.environ, "MILAAN_HOME": str(live.home), **settings}
    with (
        live.log.open("w") as log,
        subprocess.Popen(command, env=environment, stdout=log, stderr=log) as process,
    ):
        try:
            wait_until(lambda: process.poll() is not None or live.url in live.output(), 600)
            assert process.poll() is None, live.output()
            yield live
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def live(tmp_path_factory, _away_from_real_data):
    with serving(tmp_path_factory.mktemp("live")) as server:
        yield server


@pytest.fixture(scope="session")
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    return path or shutil.which("google-chrome") or pytest.skip("no chromium on PATH")


@pytest.fixture(scope="session")
def browser(chromium):
    from playwright.sync_api import expect, sync_playwright

    # The first check waits for the worker to load the model.
    expect.set_options(timeout=90_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def new_page(browser):
    """Each page has its own cookies. A script error or a breach of the CSP fails the test."""
    contexts, faults = [], []

    def note(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def make(**options):
        contexts.append(browser.new_context(**{"locale": "en-IN", **options}))
        page = contexts[-1].new_page()
        page.set_default_timeout(90_000)
        page.on("pageerror", faults.append)
        page.on("console", note)
        return page

    yield make
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def teacher(live):
    return live.new_user()


@pytest.fixture
def page(new_page, live, teacher):
    """The front page of the live server, signed in as `teacher`."""
    page = new_page(base_url=live.url)
    live.sign_in(page, teacher)
    return page


def drop(page, path):
    """Drags a real file or folder in, as the operating system does."""
    devtools = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", {"type": step, "x": 300, "y": 300, "data": data})


@pytest.fixture
def college(monkeypatch):
    monkeypatch.setenv("MILAAN_KIND", "both")
