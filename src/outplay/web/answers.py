"""Results that the routes gave lately, held so that a page can save or check the very same one."""

import secrets
import threading
from collections import defaultdict

from cachetools import LRUCache

from outplay import Result
from outplay.web.limits import HELD_ANSWERS
from outplay.web.refusals import Gone


class Answers:
    """Each type of result has room of its own, so that a drag does not push out a long search."""

    def __init__(self) -> None:
        self._held = defaultdict[type, LRUCache[str, Result]](lambda: LRUCache(HELD_ANSWERS.most))
        self._lock = threading.Lock()

    def add(self, result: Result) -> str:
        key = secrets.token_hex(16)
        with self._lock:
            self._held[type(result)][key] = result
        return key

    def get(self, key: str) -> Result:
        with self._lock:
            for held in self._held.values():
                if key in held:
                    return held[key]
        raise Gone("the answer is no longer held by the workbench: ask again")
