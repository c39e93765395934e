"""50 users for 5 minutes: python -m benchmarks.users --data FOLDER [--workers 2]

Each signs in, and then over and over: pastes an essay into the chat, polls as the page does,
reads the report and a passage, and looks at the collections and the dashboard. They rest 1 to
5 s after each page. Without --workers Milaan is embedded; with it, on PostgreSQL and Redis.
"""

import argparse
import os
import random
import re
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import numpy as np
from benchmarks.planted_set import PlantedSet
from benchmarks.scale import check_through_api
from benchmarks.workers import essays
from sqlalchemy import select
from tests.installation import Installation

from milaan_store.accounts.passwords import set_password
from milaan_store.checks.models import Check
from milaan_store.corpus.models import Collection
from milaan_store.users.models import User

PASSWORD = "seven lamps on a blue horse"
# They arrive over this time, and each has an essay for every so many seconds.
ARRIVAL_SECONDS = 15
SECONDS_AN_ESSAY = 12


class Stop(Exception):
    """The time is up, or a request failed."""


class Visitor:
    def __init__(self, site: str, name: str, texts: list[str], deadline: float) -> None:
        self.site, self.name, self.texts, self.deadline = site, name, texts, deadline
        self.random = random.Random(name)
        self.browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        self.token = ""
        # The kind of page, its status (0 for no answer) and its seconds.
        self.visits: list[tuple[str, int, float]] = []

    def open(self, kind: str, path: str, **form: str) -> tuple[str, str]:
        """The address that it ends at, and the page."""
        if time.monotonic() > self.deadline:
            raise Stop
        body = urlencode({**form, "csrf_token": self.token}).encode() if form else None
        started = time.monotonic()
        try:
            with self.browser.open(self.site + path, body, timeout=60) as answer:
                page = answer.read().decode()
        except OSError as error:
            status = error.code if isinstance(error, HTTPError) else 0
            self.visits.append((kind, status, time.monotonic() - started))
            raise Stop from error
        self.answered_at = time.monotonic()
        self.visits.append((kind, answer.status, self.answered_at - started))
        if found := re.search(r'name="csrf-token" content="([^"]+)', page):
            self.token = found[1]
        if "data-pending" not in page:
            time.sleep(self.random.uniform(1, 5))
        return answer.url.removeprefix(self.site).partition("#")[0], page

    def visit(self) -> None:
        time.sleep(self.random.uniform(0, ARRIVAL_SECONDS))
        with suppress(Stop):
            self.open("sign-in page", "/sign-in")
            self.open("signing in", "/sign-in", name=self.name, password=PASSWORD)
        for text in self.texts:
            with suppress(Stop):
                self.check(text)

    def chat(self, text: str) -> str:
        """The page with the answer."""
        chat, page = self.open("sending an essay", "/chat", text=text)
        sent = time.monotonic()
        while "data-pending" in page:
            time.sleep(min(2, 0.1 + (time.monotonic() - sent) / 10))
            _, page = self.open("poll", f"{chat}/turns")
        return page

    def check(self, text: str) -> None:
        report = re.findall(r"/reports/\d+", self.chat(text))[0]
        _, page = self.open("report", report)
        if "passage=1" in page:
            self.open("passage", f"{report}?passage=1")
        self.open("collections", "/collections")
        self.open("documents", f"/collections/1?page={self.random.randint(1, 20)}")
        self.open("dashboard", "/dashboard")
        self.open("front page", "/")


def prepare(milaan: Installation, planted: PlantedSet, names: list[str]) -> None:
    milaan.run("corpus", "add", planted.corpus_file)
    with milaan.session() as session:
        session.get_one(Collection, 1).shared_with_everyone = True
        for name in names:
            session.add(user := User(name=name))
            session.flush()
            set_password(session, user, PASSWORD)
            session.commit()
    check_through_api(milaan, "warm-up", next(iter(planted.submissions.values())))


def report(milaan: Installation, visits: list[tuple[str, int, float]]) -> None:
    times = defaultdict(list)
    for kind, _, seconds in visits:
        times[kind].append(1000 * seconds)
    times["all but polls"] = [1000 * seconds for kind, _, seconds in visits if kind != "poll"]
    print("| Page | Requests | Median ms | 95th percentile ms |")
    for kind, taken in times.items():
        median, high = np.percentile(taken, [50, 95])
        print(f"| {kind} | {len(taken):,} | {median:.0f} | {high:.0f} |")
    print(f"Statuses: {dict(Counter(status for _, status, _ in visits))}")
    print(f"Errors in the log: {milaan.log().count(' ERROR ')}")
    with milaan.session() as session:
        checks = session.scalars(select(Check).where(Check.name != "warm-up")).all()
    waits = [(c.finished_at - c.created_at).total_seconds() for c in checks if c.finished_at]
    print(f"Checks: {dict(Counter(check.status for check in checks))}")
    print("Seconds to a result, median and 95th:", np.percentile(waits, [50, 95]).round(1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--users", type=int, default=50)
    parser.add_argument("--seconds", type=int, default=300)
    parser.add_argument("--workers", type=int, default=0)
    options = parser.parse_args()
    print(f"Load average before: {os.getloadavg()[0]:.1f}")
    planted = PlantedSet(options.data)
    names = [f"teacher{number}" for number in range(options.users)]
    texts = essays(planted, options.users * (options.seconds // SECONDS_AN_ESSAY + 1))
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(Path(folder), options.workers) as milaan,
    ):
        prepare(milaan, planted, names)
        site = f"http://127.0.0.1:{milaan.port}"
        deadline = time.monotonic() + ARRIVAL_SECONDS + options.seconds
        visitors = [
            Visitor(site, name, texts[number :: options.users], deadline)
            for number, name in enumerate(names)
        ]
        with ThreadPoolExecutor(options.users) as pool:
            list(pool.map(Visitor.visit, visitors))
        report(milaan, [visit for visitor in visitors for visit in visitor.visits])


if __name__ == "__main__":
    main()
