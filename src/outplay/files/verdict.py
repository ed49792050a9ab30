"""What a checker finds of a saved result."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from outplay.files.result import Result

if TYPE_CHECKING:
    from outplay.core.search import Search

_NEED_PROOF = ("optimal", "impossible")
_CLAIM_NO_OPTIMUM = ("bounded", "heuristic")


@dataclass(frozen=True, kw_only=True)
class Verdict(Result):
    """A checker's findings on a saved result.

    Attributes
    ----------
    verified, not_verified, failed : tuple of str
        Each claim is in exactly one of the three.
    missing : tuple of str
        What stands between the result and a proof.
    tolerance : float or None
        How far from the optimum the result's `optimal` may be, where that is not 0.
    """

    command: ClassVar[str] = "check"

    verified: tuple[str, ...] = ()
    not_verified: tuple[str, ...] = ()
    failed: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    tolerance: float | None = None

    @property
    def valid(self) -> bool:
        """Whether no claim was found to be false."""
        return not self.failed

    @property
    def proved(self) -> bool:
        """Whether every claim behind the result's status was verified."""
        return self.valid and not self.missing

    @property
    def summary(self) -> str:
        """The verdict in a sentence."""
        within = f" to within {self.tolerance:g}" if self.tolerance else ""
        if self.proved:
            return f"Proved{within}."
        claimed = f" It claims a tolerance of {self.tolerance:g}." if self.tolerance else ""
        if self.valid:
            return f"Consistent, but not proved. Missing: {'; '.join(self.missing)}.{claimed}"
        return f"Not valid.{claimed}"

    def to_dict(self) -> dict[str, Any]:
        return {"valid": self.valid, "proved": self.proved} | super().to_dict()


class Claims:
    """Collects a checker's findings. `search` has the check's deadline, progress and Ctrl-C.

    A checker sets `tolerance` to the one that the file's status rests on.
    """

    def __init__(self, search: "Search") -> None:
        self.search = search
        self.tolerance: float | None = None
        self._verified: list[str] = []
        self._not_verified: list[str] = []
        self._failed: list[str] = []
        self._missing: list[str] = []
        self._optimum_proved = False

    def test(self, holds: object, claim: str, otherwise: str = "") -> bool:
        """Record `claim` as verified or as failed; `otherwise` says what was found instead."""
        if holds:
            self._verified.append(claim)
        else:
            self._failed.append(f"{claim}: {otherwise}" if otherwise else claim)
        return bool(holds)

    def proves(self, holds: object, claim: str, otherwise: str = "") -> bool:
        """As `test`, for the claim that earns `optimal` or `impossible`."""
        self._optimum_proved |= bool(holds)
        return self.test(holds, claim, otherwise)

    def skip(self, claim: str, why: str = "") -> None:
        """Record a claim that was not verified, so that the result is not proved."""
        self._not_verified.append(claim)
        self._missing.append(f"{claim} ({why})" if why else claim)

    def note(self, claim: str) -> None:
        """Record a claim that was not verified, and that stands behind no status."""
        self._not_verified.append(claim)

    def verdict(self, status: str | None = None) -> Verdict:
        """The findings on a result that claims this `status`."""
        missing = list(self._missing)
        if status in _CLAIM_NO_OPTIMUM:
            missing.insert(0, f"a proof of the optimum, which a {status} result does not claim")
        elif not missing and status in _NEED_PROOF and not self._optimum_proved:
            missing.append(f"a proof that it is {status}")
        elif not missing and not self._verified:
            missing.append("any claim that can be recomputed")
        return Verdict(
            verified=tuple(self._verified),
            not_verified=tuple(self._not_verified),
            failed=tuple(self._failed),
            missing=tuple(missing),
            tolerance=self.tolerance or None,
        )
