"""The embedded queue: kombu's filesystem transport, made safe against crashes.

The stock transport shows a message before it is written, takes it by way of the system's
temporary folder, and ends the worker at the first empty file.
"""

import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps, loads

from portal.core.files import write_atomically


class Channel(filesystem.Channel):
    supports_fanout = False

    def _put(self, queue: str, payload: Any, **_: object) -> None:  # type: ignore[override]
        name = f"{time.time_ns()}_{uuid.uuid4().hex}.{queue}.msg"
        write_atomically(Path(self.data_folder_out, name), dumps(payload).encode())

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for path in sorted(Path(self.data_folder_in).glob(f"*.{queue}.msg")):
            try:
                content = path.read_bytes()
                path.unlink()  # of two workers that read a message, only one gets past this
                return loads(content)
            except (FileNotFoundError, ValueError):
                continue
        raise Empty

    # Bindings are kept in memory: the stock table is a file that a crash can leave empty.
    def get_table(self, exchange: str) -> Any:
        return self.state.exchanges[exchange]["table"]

    def _queue_bind(self, *_: object) -> None:
        pass


class Transport(filesystem.Transport):
    Channel = Channel
