"""Four players each place a point in the unit disc, and win the part that is nearest to it."""

import math
from functools import partial
from statistics import fmean
from typing import TYPE_CHECKING

from outplay import Control, voronoi
from outplay.puzzles.lines import Solved, line

if TYPE_CHECKING:
    from matplotlib.axes import Axes

CENTROID = 4 / (3 * math.pi)
QUADRANTS = ((CENTROID, CENTROID), (-CENTROID, CENTROID), (-CENTROID, -CENTROID))
PUBLISHED_RADIUS, PUBLISHED_SHARE = 0.435, 0.167
PUBLISHED_TRIANGLE = tuple(
    (PUBLISHED_RADIUS * math.cos(angle), PUBLISHED_RADIUS * math.sin(angle))
    for angle in (0, math.tau / 3, 2 * math.tau / 3)
)


def recompute(control: Control) -> Solved:
    greedy = voronoi.reply(QUADRANTS, control=control)
    against_triangle = voronoi.reply(PUBLISHED_TRIANGLE, control=control)
    conspiracy = voronoi.solve(4, conspire=True, control=control)
    radius = fmean(math.hypot(*site) for site in conspiracy.sites)
    where = "at a free point" if against_triangle.attained else "right next to a conspirator"
    lines = [
        line(
            "voronoi-reply-site",
            "Best reply to three quadrants' centroids",
            (0.188, -0.188),
            greedy.site,
            places=3,
        ),
        line("voronoi-reply-share", "Share of that reply", 0.287, greedy.value, places=3),
        line(
            "voronoi-published-triangle",
            "Best reply to the published triangle",
            PUBLISHED_SHARE,
            against_triangle.value,
            places=3,
            note="The source looked only between two corners, but the fourth player takes "
            f"{against_triangle.value:.1%} by standing {where}.",
        ),
        line(
            "voronoi-conspiracy-radius",
            "Radius of the conspirators' best placement",
            PUBLISHED_RADIUS,
            radius,
            places=3,
            note=f"Once every reply counts, the conspirators must stand wider, at {radius:.5f}.",
        ),
        line(
            "voronoi-conspiracy-share",
            "Share that it leaves the last player",
            PUBLISHED_SHARE,
            conspiracy.value,
            places=3,
            note="Branch and bound over all placements of three points proves that each leaves "
            f"at least {math.floor(conspiracy.lower * 1e5) / 1e5:.3%}.",
        ),
    ]
    panels: dict[str, voronoi.Reply | voronoi.Conspiracy] = {
        "The greedy reply": greedy,
        "The published triangle": against_triangle,
        "The true triangle": conspiracy,
    }
    return lines, {"voronoi": partial(_draw, panels)}


def _draw(panels: dict[str, voronoi.Reply | voronoi.Conspiracy], ax: "Axes") -> "Axes":
    from outplay.files.figures import axes_for, side_by_side

    row = side_by_side(ax, [1, 1, 1])
    for axes, (title, found) in zip(row, panels.items(), strict=True):
        voronoi.plot.plot_cells(found, axes).title.set_text(f"{title}: {found.value:.1%}")
    return axes_for(ax, 10.5, 3.8)  # Last, since each panel asks for a size of its own.
