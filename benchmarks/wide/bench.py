"""A running Milaan with a small library, and the three ways of using it."""

import json
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks.chat import PAINTED
from benchmarks.classes import Teacher, serving
from benchmarks.wide.table import API, CLI, PAGES, Table
from benchmarks.wide.texts import Record, Texts
from playwright.sync_api import Page, sync_playwright
from tests.web.fixtures import PASSWORD, Live

from milaan_store.accounts.passwords import set_password
from milaan_store.users.operations import administrator

PATIENCE_SECONDS = 1800
# Of what changes nothing, the median of this many is taken.
REPEATS = 3


class Bench:
    def __init__(self, teacher: Teacher, page: Page, texts: Texts, table: Table, scale: int):
        self.installation, self.call = teacher.installation, teacher.call
        self.page, self.texts, self.table, self.scale = page, texts, table, scale
        self._numbers = count(1)

    def timed(self, feature: str, size: str, way: str) -> AbstractContextManager[None]:
        return self.table.timed(feature, size, way, self.scale)

    def time_reading(
        self,
        feature: str,
        size: str,
        *,
        cli: tuple[object, ...] = (),
        api: str = "",
        page: str = "",
    ) -> None:
        """A command's arguments, an API path and a page's address, for as many as there are."""
        if cli:
            with self.timed(feature, size, CLI):
                self.cli(*cli)
        for _ in range(REPEATS):
            if api:
                with self.timed(feature, size, API):
                    self.call("GET", api)
            if page:
                with self.timed(feature, size, PAGES):
                    self.open(page)

    def cli(self, *arguments: object) -> str:
        return self.installation.run(*arguments)

    def get(self, path: str) -> Any:
        return self.call("GET", path).json()

    def upload(self, path: str, file: Path) -> Any:
        return self.call("POST", path, fields={"file": (file.name, file.read_bytes())}).json()

    def open(self, address: str) -> None:
        """Until the browser has painted it."""
        response = self.page.goto(address)
        assert response and response.ok, address
        self.page.evaluate(PAINTED)

    def send_form(self, address: str, file: Path | None = None, **fields: str) -> str:
        """Posts as a page's form does, and returns the address that it leads to."""
        token = self.page.locator("meta[name=csrf-token]").get_attribute("content")
        form: dict[str, Any] = {"csrf_token": token, **fields}
        if file:
            form["files"] = file
        response = self.page.request.post(
            address, multipart=form, max_redirects=0, timeout=1000 * PATIENCE_SECONDS
        )
        assert response.status in (302, 303), response.text()
        return response.headers["location"]

    def download(self, button: str) -> None:
        with self.page.expect_download() as download:
            self.page.get_by_text(button, exact=True).click()
        assert download.value.failure() is None

    def wait(self, path: str, is_over: Callable[[Any], object]) -> Any:
        """Polls ever more slowly, so that polling is a small part of a long job."""
        started = time.perf_counter()
        while not is_over(answer := self.get(path)):
            waited = time.perf_counter() - started
            assert waited < PATIENCE_SECONDS, path
            time.sleep(0.03 + waited / 30)
        return answer

    def wait_for_job(self, path: str, pick: Callable[[Any], Any] = lambda job: job) -> Any:
        job = pick(self.wait(path, lambda answer: pick(answer)["status"] in ("done", "failed")))
        assert job["status"] == "done", job
        return job

    def new_name(self, suffix: str = "") -> str:
        return f"wide{next(self._numbers)}{suffix}"

    def new_path(self, suffix: str) -> Path:
        return self.installation.folder / self.new_name(suffix)

    def file(self, suffix: str, content: str | bytes) -> Path:
        path = self.new_path(suffix)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def records_file(self, records: list[Record]) -> Path:
        return self.file(".jsonl", "\n".join(json.dumps(r, ensure_ascii=False) for r in records))


@contextmanager
def running(texts: Texts, table: Table, scale: int) -> Iterator[Bench]:
    with serving() as teacher, sync_playwright() as playwright:
        installation = teacher.installation
        with installation.session() as session:
            user = administrator(session)
            set_password(session, user, PASSWORD)
            session.commit()
        address = f"http://127.0.0.1:{installation.port}"
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=address, locale="en-IN")
        page.set_default_timeout(1000 * PATIENCE_SECONDS)
        Live(address, installation.folder, Path()).sign_in(page, user)
        bench = Bench(teacher, page, texts, table, scale)
        bench.cli("corpus", "add", bench.records_file(texts.library), "--collection", "library")
        # The worker's readers, index and transformer are loaded before any clock starts.
        first = bench.upload("/checks", bench.file(".txt", texts.essay(2000)))
        bench.wait_for_job(f"/checks/{first['id']}")
        yield bench
