"""Climbs that need no slopes. `height` takes a step from the start, and remembers the best."""

from collections.abc import Callable

_MOST_STEPS = 36


def climb_line(
    height: Callable[[complex], float], start: float, radius: float, tolerance: float
) -> None:
    """Search along the real axis, with a step that halves when neither way is up."""
    here, step = 0.0, radius
    for _ in range(_MOST_STEPS):
        for trial in (step, -step):
            if (reached := height(complex(here + trial))) > start:
                here, start, step = here + trial, reached, trial
                break
        else:
            if abs(step) < tolerance:
                return
            step /= 3


def climb_plane(
    height: Callable[[complex], float], start: float, radius: float, tolerance: float
) -> None:
    """Nelder and Mead's method, whose triangle stretches along a ridge or a cliff's edge."""

    def corner(point: complex) -> tuple[float, complex]:
        return height(point), point

    corners = [(start, 0j), corner(radius + 0j), corner(radius * (0.5 + 0.866j))]
    for _ in range(_MOST_STEPS):
        best, second, worst = sorted(corners, key=lambda each: -each[0])
        if max(abs(second[1] - best[1]), abs(worst[1] - best[1])) < tolerance:
            return
        middle = (best[1] + second[1]) / 2
        away = middle - worst[1]
        new = corner(middle + away)
        if new[0] > best[0]:
            farther = corner(middle + 2 * away)
            new = farther if farther[0] > new[0] else new
        elif new[0] <= second[0]:
            floor = max(new[0], worst[0])
            new = corner(middle + (away if new[0] > worst[0] else -away) / 2)
            if new[0] <= floor:
                second, new = corner(middle), corner((best[1] + worst[1]) / 2)
        corners = [best, second, new]
