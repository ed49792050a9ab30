"""Checks a saved fit. Both objectives are convex, so a point of no slope is the best there is."""

from typing import Literal

import msgspec
import numpy as np

from outplay.files.document import Document
from outplay.files.verdict import Claims
from outplay.market._model.flows import MCI_ADDED

_TOLERANCE = 1e-7


class _Observed(msgspec.Struct):
    zone: list[int]
    flows: list[float]
    distances: list[float]
    sizes: list[float] | None


class _Fit(msgspec.Struct):
    decay: float
    size_power: float
    decay_kind: Literal["power", "exponential"]
    method: Literal["likelihood", "mci"]
    problem: _Observed


def check_fit(document: Document, claims: Claims) -> None:
    saved = document.decode(_Fit)
    seen, shape = saved.problem, (len(saved.problem.zone),)
    if not seen.zone or min(seen.flows, default=0) < 0:
        document.fail("it has no flows, or a negative one")
    zone, flows = (
        document.array(seen.zone, shape, "zone", int),
        document.array(seen.flows, shape, "flows"),
    )
    far = document.array(seen.distances, shape, "distances")
    sizes = np.ones(shape) if seen.sizes is None else document.array(seen.sizes, shape, "sizes")
    order = np.argsort(zone, kind="stable")
    slope, scale = np.zeros(2), np.zeros(2)
    with np.errstate(all="ignore"):
        terms = np.array([-np.log(far) if saved.decay_kind == "power" else -far, np.log(sizes)])
        logs = np.log(flows if flows.all() else flows + MCI_ADDED)
        for rows in np.split(order, np.flatnonzero(np.diff(zone[order])) + 1):
            own = terms[:, rows] - terms[:, rows].mean(axis=1, keepdims=True)
            utility = saved.decay * own[0] + saved.size_power * own[1]
            if saved.method == "mci":
                observed, fitted = logs[rows] - logs[rows].mean(), utility
            else:
                pulls = np.exp(utility - utility.max())
                observed, fitted = flows[rows], flows[rows].sum() * pulls / pulls.sum()
            slope += own @ (observed - fitted)
            scale += np.abs(own) @ (np.abs(observed) + np.abs(fitted))
    best = "least squares" if saved.method == "mci" else "the greatest likelihood"
    level = np.isfinite(scale).all() and (np.abs(slope) <= _TOLERANCE * scale + 1e-20).all()
    claims.tolerance = _TOLERANCE
    claims.proves(
        level and (seen.sizes is not None or not saved.size_power), f"the parameters give {best}"
    )
    claims.note("the intervals and the measure of fit")
