"""The embedded broker: kombu's folder of messages, made safe against kills and a full disk."""

import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps


class Channel(filesystem.Channel):
    # Fan-out needs a table file, and one that is left half written stops every later start.
    supports_fanout = False

    # kombu's own base classes disagree on the argument's name.
    def _put(self, queue: str, payload: Any, **kwargs: Any) -> None:  # type: ignore[override]
        """A reader must never meet a message that is still being written."""
        folder = Path(self.data_folder_out)
        folder.mkdir(exist_ok=True)
        draft = folder / uuid.uuid4().hex
        try:
            draft.write_text(dumps(payload), encoding="utf-8")
            draft.rename(f"{draft}.{queue}.msg")
        finally:
            draft.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: Any = None) -> Any:
        try:
            return super()._get(queue)
        except (ValueError, FileNotFoundError) as damaged:
            raise Empty from damaged


class Transport(filesystem.Transport):
    Channel = Channel
