"""Fitting a sheet's groups apart, each over its rounds."""

from typing import Any

from outplay.guess._fit import Fit, fit
from outplay.guess._model import limits
from outplay.guess._model.guesses import Guesses


def fit_groups(guesses: Guesses, **options: Any) -> list[tuple[dict[str, str], Fit]]:
    """Each group's labels and fit. Rounds never make groups."""
    groups = guesses.groups([key for key in guesses.labels if key != guesses.round_heading])
    limits.FITTED_GROUPS.enforce(len(groups), "by")
    return [(labels, fit(part, **options)) for labels, part in groups]
