"""A whole Milaan as real processes on loopback, for tests and benchmarks that break it."""

import json
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from uuid import uuid4

from sqlalchemy.orm import Session
from tests.servers import PostgreSQL, Redis, free_port, is_listening, wait_until

from milaan_store import db


class Process:
    """A `milaan` command, started again whenever it ends, as a service manager would."""

    def __init__(self, environment, *arguments):
        self.environment, self.arguments = environment, arguments
        self.lines = []
        self.running = None
        self.stopped = False
        self.thread = threading.Thread(target=self._keep_running, daemon=True)
        self.thread.start()

    def _keep_running(self):
        command = [sys.executable, "-m", "milaan_cli", *self.arguments]
        while not self.stopped:
            self.first_line = len(self.lines)
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
            with subprocess.Popen(command, env=self.environment, **pipes) as self.running:
                if self.stopped:
                    self.running.terminate()
                self.lines.extend(self.running.stdout)
            time.sleep(0.2)

    def workers(self):
        """The process id of each lane's live Celery worker."""
        output = "".join(self.lines[self.first_line :])
        started = re.findall(r"Worker ((\w+)-\S+) started as process (\d+)", output)
        return {lane: int(pid) for name, lane, pid in started if f"{name} ended" not in output}

    def pool(self, *lanes):
        """The ids of the processes that do the work, of these lanes or of all."""
        workers = [pid for lane, pid in self.workers().items() if lane in lanes or not lanes]
        return [child for worker in workers for child in _children(worker)]

    def process_ids(self):
        alive = self.running and self.running.poll() is None
        return [self.running.pid, *self.workers().values(), *self.pool()] if alive else []

    def stop(self):
        self.stopped = True
        if self.running:
            self.running.terminate()
        self.thread.join()


def _children(process_id):
    with suppress(OSError):
        listed = Path(f"/proc/{process_id}/task/{process_id}/children").read_text()
        return list(map(int, listed.split()))
    return []


def kill(process_ids):
    for process_id in process_ids:
        with suppress(ProcessLookupError):
            os.kill(process_id, signal.SIGKILL)


class Installation:
    """With `workers`, PostgreSQL and Redis, and a data folder for each process; else embedded."""

    def __init__(self, folder, workers=0, **settings):
        self.folder, self.worker_count, self.settings = folder, workers, settings
        self.port = free_port()
        self.stack = ExitStack()

    def __enter__(self):
        self.database_url = f"sqlite:///{self.folder / 'web' / 'milaan.db'}"
        with ExitStack() as stack:
            if self.worker_count:
                self.postgresql = stack.enter_context(PostgreSQL())
                self.redis = stack.enter_context(Redis())
                self.database_url = self.postgresql.url(self.postgresql.create_database())
                self.settings["MILAAN_DATABASE_URL"] = self.database_url
                self.settings["MILAAN_BROKER_URL"] = self.redis.url
            stack.callback(db.engine_for(self.database_url).dispose)
            self.token = self.run("token").strip()
            self.web = Process(self._environment("web"), "serve", "--port", str(self.port))
            self.supervisors = [
                Process(self._environment(f"worker{number}"), "worker")
                for number in range(self.worker_count)
            ] or [self.web]
            self.processes = list(dict.fromkeys([self.web, *self.supervisors]))
            for process in self.processes:
                stack.callback(process.stop)
            wait_until(lambda: is_listening(self.port))
            self.stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self.stack.close()

    def _environment(self, name):
        return {**os.environ, **self.settings, "MILAAN_HOME": str(self.folder / name)}

    def run(self, *arguments):
        command = [sys.executable, "-m", "milaan_cli", *map(str, arguments)]
        return subprocess.check_output(command, env=self._environment("web"), text=True)

    def session(self):
        return Session(db.engine_for(self.database_url), expire_on_commit=False)

    def log(self):
        return "".join(line for process in self.processes for line in process.lines)

    def request(self, method, path, body=None):
        """Repeats the request until the server takes it, which its idempotency key allows."""
        headers = {
            "Authorization": f"Bearer {self.token}",
            "Content-Type": "application/json",
            "Idempotency-Key": uuid4().hex,
        }

        def answer():
            connection = HTTPConnection("127.0.0.1", self.port, timeout=60)
            try:
                connection.request(method, f"/api/v1{path}", body and json.dumps(body), headers)
                response = connection.getresponse()
                data = response.read()
            except (OSError, HTTPException):
                return None
            finally:
                connection.close()
            assert response.status < 400 or response.status == 503, (response.status, data)
            return response.status < 400 and json.loads(data)

        return wait_until(answer, 600)

    def submit(self, name, text):
        return self.request("POST", "/checks", {"name": name, "text": text})["id"]

    def kill_worker(self, number=0):
        supervisor = self.supervisors[number % len(self.supervisors)]
        kill(wait_until(supervisor.workers, 600).values())

    def kill_pool(self, number=0):
        """As the kernel does when memory is short: the workers live, and their processes die."""
        kill(wait_until(self.supervisors[number % len(self.supervisors)].pool, 600))

    def kill_web(self):
        kill(wait_until(self.web.process_ids, 600)[:1])

    def kill_everything(self):
        kill([process_id for process in self.processes for process_id in process.process_ids()])
        if self.worker_count:
            self.redis.stop()
            self.restart_postgresql()
            self.redis.start()

    def restart_postgresql(self):
        self.postgresql.stop()
        self.postgresql.start()

    def take_redis_down(self, seconds):
        self.redis.stop()
        time.sleep(seconds)
        self.redis.start()

    def delete_indexes(self):
        for folder in self.folder.glob("*/index"):
            shutil.rmtree(folder, ignore_errors=True)

    def damage_indexes(self):
        for path in list(self.folder.glob("*/index/**/*.npy")):
            with suppress(FileNotFoundError):
                os.truncate(path, 10)

    def fill_disk(self, seconds):
        """For a while, no process of Milaan's may write to any file."""
        process_ids = [id_ for process in self.processes for id_ in process.process_ids()]
        _, most = resource.getrlimit(resource.RLIMIT_FSIZE)
        for limit, pause in ((0, seconds), (most, 0)):
            # A worker that started meanwhile has inherited the limit.
            process_ids += [id_ for process in self.processes for id_ in process.process_ids()]
            for process_id in set(process_ids):
                with suppress(ProcessLookupError):
                    resource.prlimit(process_id, resource.RLIMIT_FSIZE, (limit, most))
            time.sleep(pause)
