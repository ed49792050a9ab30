"""What a checker finds of a saved result."""

from dataclasses import dataclass
from typing import Any, ClassVar

from outplay.files.result import Result


@dataclass(frozen=True, kw_only=True)
class Verdict(Result):
    """A checker's findings on a saved result: each claim is in exactly one of three lists."""

    command: ClassVar[str] = "check"

    verified: tuple[str, ...] = ()
    not_verified: tuple[str, ...] = ()
    failed: tuple[str, ...] = ()

    @property
    def valid(self) -> bool:
        """Whether no claim was found to be false."""
        return not self.failed

    def to_dict(self) -> dict[str, Any]:
        return {"valid": self.valid} | super().to_dict()


class Claims:
    """Collects a checker's findings into a `Verdict`."""

    def __init__(self) -> None:
        self._verified: list[str] = []
        self._not_verified: list[str] = []
        self._failed: list[str] = []

    def test(self, holds: object, claim: str, otherwise: str = "") -> bool:
        """Record `claim` as verified or as failed; `otherwise` says what was found instead."""
        if holds:
            self._verified.append(claim)
        else:
            self._failed.append(f"{claim}: {otherwise}" if otherwise else claim)
        return bool(holds)

    def skip(self, claim: str) -> None:
        """Record a claim that the checker cannot recompute."""
        self._not_verified.append(claim)

    def verdict(self) -> Verdict:
        return Verdict(
            verified=tuple(self._verified),
            not_verified=tuple(self._not_verified),
            failed=tuple(self._failed),
        )
