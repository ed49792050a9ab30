"""`depth`: how deeply a crowd reasons, from its mean alone."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from outplay.core.errors import InputError
from outplay.core.numbers import Number, as_fraction
from outplay.files.result import TableColumns, timed
from outplay.guess._estimation.moments import depths_of, finite, taus_of
from outplay.guess._model.result import FIT_MARKS, RuledResult
from outplay.guess._model.rules import TWO_THIRDS, Rules, shown


@dataclass(frozen=True, kw_only=True)
class Depth(RuledResult):
    """What a bare mean says. A figure is None where no finite depth gives that mean."""

    command = "guess fit"
    marks = FIT_MARKS

    mean: Fraction
    target: Fraction
    depth: float | None
    tau_mean: float | None

    def to_dict(self) -> dict[str, Any]:
        # A bare mean has no likelihood, but scripts find the keys that a file would give.
        return super().to_dict() | {"tau_ml": None, "levels": [], "intervals": {}}

    def to_columns(self) -> TableColumns:
        return {key: [self.to_dict()[key]] for key in ("mean", "target", "depth", "tau_mean")}

    def _saved(self) -> dict[str, Any]:
        return self._problem(mean=str(self.mean))


@timed
def depth(
    mean: Number, *, low: Number = 0, high: Number = 100, factor: Number = TWO_THIRDS
) -> Depth:
    """The target, the level k and the cognitive hierarchy's tau that go with a contest's mean.

    Parameters
    ----------
    mean : number
        The mean of the guesses.
    low, high, factor : number
        The range of guesses, and the multiple of the mean that is the target.

    Returns
    -------
    Depth

    Examples
    --------
    >>> round(depth(25).depth, 2)
    1.71
    """
    rules, average = Rules.of(low, high, factor), as_fraction(mean, "mean")
    rules.require_levels()
    if not rules.low <= average <= rules.high:
        advice = "give the contest's range with `low` and `high`"
        raise InputError(f"the mean {shown(average)} is outside {rules}: {advice}", "mean")
    means = np.array([float(average)])
    return Depth(
        mean=average,
        target=rules.factor * average,
        depth=finite(depths_of(means, rules)[0]),
        tau_mean=finite(taus_of(means, rules)[0]),
        **vars(rules),
    )
