"""The embedded broker: a folder of messages, safe against kills and a full disk."""

import time
import uuid
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import virtual
from kombu.utils.json import dumps, loads

POLL_SECONDS = 0.03


class Channel(virtual.Channel):
    # The sweeper sends again what a worker took and dropped.
    do_restore = False

    @property
    def folder(self) -> Path:
        return Path(self.connection.client.transport_options["data_folder_in"])

    def _messages(self, queue: str) -> list[Path]:
        """By priority, then by age."""
        with suppress(FileNotFoundError):
            return sorted(self.folder.glob(f"*.{queue}.msg"))
        return []

    # kombu's own base classes disagree on the argument's name.
    def _put(self, queue: str, payload: Any, **kwargs: Any) -> None:  # type: ignore[override]
        """A reader must never meet a message that is still being written."""
        self.folder.mkdir(exist_ok=True)
        priority = self._get_message_priority(payload)
        draft = self.folder / f"{priority}-{time.time_ns()}-{uuid.uuid4().hex}"
        try:
            draft.write_text(dumps(payload), encoding="utf-8")
            draft.rename(f"{draft}.{queue}.msg")
        finally:
            draft.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: Any = None) -> Any:
        for path in self._messages(queue):
            # It belongs to whoever deletes it. A power cut may have left it damaged.
            with suppress(FileNotFoundError, ValueError):
                data = path.read_bytes()
                path.unlink()
                return loads(data)
        raise Empty

    def _size(self, queue: str) -> int:
        return len(self._messages(queue))

    def basic_ack(self, delivery_tag: Any, multiple: bool = False) -> None:
        super().basic_ack(delivery_tag, multiple)
        self.connection.poll_soon()


class Transport(virtual.Transport):
    """Runs on Celery's event loop, as Redis does: without it a killed process hangs the pool."""

    Channel = Channel
    driver_type = driver_name = "filesystem"
    implements = virtual.Transport.implements.extend(asynchronous=True)
    cycle: Any
    _loop: Any = None

    def register_with_event_loop(self, connection: Any, loop: Any) -> None:
        self._loop = loop
        loop.call_repeatedly(POLL_SECONDS, self._poll)

    def poll_soon(self) -> None:
        if self._loop:
            self._loop.call_soon(self._poll)

    def _poll(self) -> None:
        with suppress(Empty):
            while True:
                self.cycle.get(self._deliver)
