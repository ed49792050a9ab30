"""Files that a page has sent. They are held in memory, so that a drag need not send them again."""

import hashlib
import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from cachetools import LRUCache, cached

from outplay.web.limits import HELD_BYTES, HELD_FILES
from outplay.web.refusals import Gone

Read = TypeVar("Read")

_READINGS_KEPT = 12


class Uploads:
    """Files by the digest of their bytes, and what was last read from them."""

    def __init__(self) -> None:
        least = HELD_BYTES.most // HELD_FILES.most  # A small file takes this much room, too.
        self._files = LRUCache[str, bytes](HELD_BYTES.most, lambda data: max(len(data), least))
        self._readings = LRUCache[Hashable, Any](_READINGS_KEPT)
        self._lock = threading.Lock()

    def add(self, data: bytes) -> str:
        """Hold `data` and give its id. The files that were used longest ago make room."""
        digest = hashlib.sha256(data).hexdigest()[:32]
        with self._lock:
            self._files[digest] = data
        return digest

    def get(self, digest: str, name: str) -> bytes:
        with self._lock:
            if digest not in self._files:
                raise Gone(f"{name} is no longer held by the workbench: send it again")
            return self._files[digest]

    def remembered(self, key: Hashable, read: Callable[[], Read]) -> Read:
        """What `read()` gives, or what it gave lately for the same `key`."""
        return cached(self._readings, lambda: key, self._lock)(read)()
