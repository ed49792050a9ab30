"""What all results of the guessing game share."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from outplay.files.result import Result
from outplay.guess._model.rules import Rules

TextTable: TypeAlias = tuple[list[str], list[list[str]]]
"""A header and rows, for people to read."""

FIT_MARKS = {".csv": r"(.*,)?row,name,guess,level,chance|mean,target,depth,tau_mean"}


@dataclass(frozen=True, kw_only=True)
class RuledResult(Result):
    """An answer about guesses from `low` to `high`, with a target of `factor` times the mean."""

    low: Fraction | int
    high: Fraction | int
    factor: Fraction

    @property
    def rules(self) -> Rules:
        return Rules(Fraction(self.low), Fraction(self.high), self.factor)

    def _problem(self, **inputs: Any) -> dict[str, Any]:
        """The inputs as a saved file holds them. Exact numbers are text."""
        return {"problem": {key: str(number) for key, number in vars(self.rules).items()} | inputs}
