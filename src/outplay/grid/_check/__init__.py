"""Recomputes a saved grid result from the rules alone. It shares no code with the searches."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from outplay.core.errors import quoted
from outplay.files.document import Document
from outplay.files.verdict import Claims
from outplay.grid._check import calibration, results
from outplay.grid._model.rules import at
from outplay.grid._model.saved import SavedPattern

_CHECKS: dict[str, tuple[type, Callable[[Any, Claims], None]]] = {
    "grid make": (SavedPattern, results.check_made),
    "grid check": (results.Checked, results.check_checked),
    "grid count": (results.Counted, results.check_counted),
    "grid calibrate": (calibration.Calibration, calibration.check_calibration),
    "grid locate": (results.Located, results.check_located),
}


class _Status(Struct):
    status: str = "found"
    digest: str | None = None


def verify(document: Document, claims: Claims) -> None:
    """Which claims hold in a file that `make`, `check`, `count` or `locate` saved."""
    if document.command not in _CHECKS:
        document.fail(f"there is nothing to check in a file of the kind {quoted(document.command)}")
    shape, check = _CHECKS[document.command]
    if shape is SavedPattern and (told := document.decode(_Status)).status != "found":
        if told.digest is None:
            shape, check = results.Unmade, results.check_unmade
        else:
            claims.test(False, f"the status is {quoted(told.status)}", "the file holds a pattern")
    saved: Any = document.decode(shape)
    with at(document.name):
        check(saved, claims)
