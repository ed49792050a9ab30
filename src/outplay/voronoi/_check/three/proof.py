"""Verifies that each of three players secures a floor. What two secure bounds the other's share."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Annotated, TypeAlias

import numpy as np
from msgspec import Meta, Struct

from outplay.core.arrays import Floats
from outplay.core.search import Deadline, Search, UnfinishedError
from outplay.voronoi._check.three.answers import (
    ALL_ANSWERS,
    MOST_ANSWERS,
    Outcomes,
    possible_answers,
    third_secures,
)
from outplay.voronoi._model.points import Site

_Part: TypeAlias = Annotated[float, Meta(ge=0, le=1)]
_Task: TypeAlias = tuple[str, Callable[[Deadline], bool]]

_NARROWEST = 1e-7
_WIDEST = 1 / 16  # Over a wider box of the first two sites, too few answers can be ruled out.
_MOST_BOXES = 50_000
_BATCH = 500


class Answer(Struct):
    """The second's `site` when the first is up to `radius` from the centre, and its `floor`."""

    radius: _Part
    site: Site
    floor: _Part


class Proof(Struct):
    """Each player's floor in best play. The second's is `answered` in the line of play itself."""

    tolerance: _Part
    floors: tuple[_Part, _Part, _Part]
    answered: _Part
    answers: Annotated[list[Answer], Meta(min_length=1, max_length=10_000)]

    @property
    def bounds(self) -> tuple[tuple[float, float], ...]:
        return tuple(
            (floor, min(_rest(*self.floors[:player], *self.floors[player + 1 :]), 1.0))
            for player, floor in enumerate(self.floors)
        )


def find_fault(
    proof: Proof, first: Site, second: Site, search: Search, phase: Deadline
) -> str | None:
    """What is wrong with the proof for this line of play, if anything.

    Raises `UnfinishedError` if the `phase` of the search ends first.
    """
    radii = [0.0, *(answer.radius for answer in proof.answers)]
    if radii != sorted(radii) or radii[-1] != 1:
        return "the second's answers do not cover every first site in turn"
    if first[1] != 0 or not -1 <= first[0] <= 0:
        return "the first site is not on the radius that the proof takes"
    if not all(map(_is_on_disc, [second, *(answer.site for answer in proof.answers)])):
        return "one of the second's sites is off the board"
    if proof.answered < proof.floors[1]:
        return "the second's site in the line of play does not secure its floor"
    tasks = [*_others_secure(proof), *_first_secures(proof, -first[0], second)]
    done = 0
    for (claim, _), holds in search.map(
        _run, tasks, prepare=lambda task: (task[1], phase.remaining)
    ):
        if holds is False:
            return f"it is not shown that {claim}"
        done += holds is True
        search.report(done=done / len(tasks), note="proving the shares")
    if done < len(tasks):
        raise UnfinishedError
    return None


def _first_secures(proof: Proof, radius: float, second: Site) -> Iterator[_Task]:
    """The second has a site worth `answered`, and no site as good leaves the first its floor."""
    yield _second_secures(radius, Answer(radius, second, proof.answered))
    claim = f"the first site secures {proof.floors[0]:.6f}"
    outcomes = Outcomes(first_at_most=proof.floors[0], second_at_least=proof.answered)
    for box in _second_sites(radius, radius):
        yield claim, partial(_rules_out, box, outcomes)


def _others_secure(proof: Proof) -> Iterator[_Task]:
    """After any first site, the others secure their floors or leave the first less than its own."""
    start, (first, second, third) = 0.0, proof.floors
    for answer in proof.answers:
        yield _second_secures(start, answer)
        needed = _rest(first, answer.floor)
        needed = min(needed, third) if answer.floor >= second else needed
        claim = f"the third secures {needed:.6f} after radii {start:.6f} to {answer.radius:.6f}"
        yield claim, partial(_third_exceeds, _second_sites(start, answer.radius), needed)
        start = answer.radius


def _second_secures(start: float, answer: Answer) -> _Task:
    (x, y), end = answer.site, answer.radius
    claim = f"the second secures {answer.floor:.6f} after radii {start:.6f} to {end:.6f}"
    box = np.array([(start, end), (x, x), (y, y)], float)
    return claim, partial(_rules_out, box, Outcomes(second_at_most=answer.floor))


def _run(timed: tuple[Callable[[Deadline], bool], float], deadline: Deadline) -> bool | None:
    try:
        return timed[0](deadline.within(timed[1]))
    except UnfinishedError:
        return None


def _rules_out(box: Floats, outcomes: Outcomes, deadline: Deadline) -> bool:
    """Whether no best answer of the third, to any two sites in the box, leads to the `outcomes`."""
    waiting = [(box, ALL_ANSWERS)]
    while waiting:
        if deadline.over:
            raise UnfinishedError
        box, answers = waiting.pop()
        width = float((box[:, 1] - box[:, 0]).max())
        if width <= _WIDEST:
            answers = possible_answers(box, answers, outcomes, max(2 * width, _NARROWEST))
        if len(answers) and (width < _NARROWEST or len(answers) >= MOST_ANSWERS):
            return False
        if len(answers):
            waiting += [(part, answers) for part in _split(box[None])]
    return True


def _third_exceeds(boxes: Floats, needed: float, deadline: Deadline) -> bool:
    """Whether the third can take more than is `needed`, after any two sites in the boxes."""
    while len(boxes):
        if deadline.over:
            raise UnfinishedError
        batch, boxes = boxes[-_BATCH:], boxes[:-_BATCH]
        secured, guessed = third_secures(batch).T
        left = batch[~(secured > needed)]
        narrow = np.ptp(left, axis=2).max(axis=1) < _NARROWEST
        if narrow.any() or len(boxes) > _MOST_BOXES or guessed.min() < needed - 0.05:
            return False
        boxes = np.concatenate([boxes, _split(left)])
    return True


def _second_sites(start: float, end: float) -> Floats:
    """Boxes that cover the upper half of the disc. The lower half is its mirror image."""
    corners = product(np.arange(-4, 4) / 4, np.arange(4) / 4)
    return np.array([[(start, end), (x, x + 0.25), (y, y + 0.25)] for x, y in corners])


def _split(boxes: Floats) -> Floats:
    """Halve each box's longer sides, and keep the parts where the second may be on the disc."""
    longest = np.ptp(boxes, axis=2).max(axis=1)
    for axis in range(3):
        cut = boxes[:, axis, 1] - boxes[:, axis, 0] > 0.7 * longest
        lower, upper = boxes.copy(), boxes[cut]
        lower[cut, axis, 1] = upper[:, axis, 0] = (upper[:, axis, 0] + upper[:, axis, 1]) / 2
        boxes, longest = np.concatenate([lower, upper]), np.append(longest, longest[cut])
    nearest = np.clip(0, boxes[:, 1:, 0], boxes[:, 1:, 1])
    return np.compress((nearest**2).sum(axis=1) <= 1 + 1e-12, boxes, axis=0)


def _rest(*shares: float) -> float:
    """A float that is no less than 1 minus the shares."""
    return float(np.nextafter(float(1 - sum(map(Fraction, shares))), 2))


def _is_on_disc(site: Sequence[float]) -> bool:
    return Fraction(site[0]) ** 2 + Fraction(site[1]) ** 2 <= 1
