"""Names and a scale bar. Both depend on the view, so they are laid out as the map is drawn."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from matplotlib.text import Annotation, Text
from matplotlib.transforms import Bbox

from outplay.core.arrays import Floats
from outplay.files import figures

_HALO = [withStroke(linewidth=2.5, foreground="white")]
_LEADER = {"arrowstyle": "-", "color": figures.INK, "linewidth": 0.5, "shrinkA": 0, "shrinkB": 5}
_DIRECTIONS = ((0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1))
_GAPS = (9, 20, 34, 50)
_MARKER = 6.5
"""Both in points."""


class Furniture(Artist):
    """Puts each name in the first free place beside its site, and hides one that has none.

    `unit` is the metres in a unit of x, or None if that is not known.
    """

    def __init__(self, axes: Axes, markers: Floats, unit: float | None) -> None:
        super().__init__()
        self._map, self._markers, self._unit = axes, markers, unit
        self._names: list[Annotation] = []
        look: dict[str, Any] = {"color": figures.INK, "zorder": 7, "transform": axes.transAxes}
        self._bar = Line2D([], [], linewidth=1.5, marker="|", markersize=7, **look)
        self._length = axes.text(0.03, 0.045, "", fontsize=8, path_effects=_HALO, **look)
        axes.add_artist(self._bar)
        self.set_in_layout(False)
        self.set_zorder(-1)  # It must come before what it lays out.
        axes.add_artist(self)

    def name(self, text: str, at: Sequence[float], *, bold: bool) -> None:
        name = self._map.annotate(
            figures.label(text, 24), (at[0], at[1]), xytext=(0, _GAPS[0]), zorder=6, fontsize=8,
            textcoords="offset points", fontweight="bold" if bold else "normal", color=figures.INK,
            path_effects=_HALO, arrowprops=_LEADER,
        )  # fmt: skip
        name.set_in_layout(False)
        self._names.append(name)

    def draw(self, renderer: Any) -> None:
        self._measure()
        centres = self._map.transData.transform(self._markers)
        half = renderer.points_to_pixels(_MARKER)
        taken = [Bbox([centre - half, centre + half]) for centre in centres]
        taken += [part.get_window_extent(renderer) for part in (self._bar, self._length)]
        for name in self._names:
            name.set_visible(True)
            box = self._place(name, taken, renderer)
            name.set_visible(box is not None)
            taken += [] if box is None else [box]

    def _place(self, name: Annotation, taken: list[Bbox], renderer: Any) -> Bbox | None:
        for gap in _GAPS:
            for across, up in _DIRECTIONS:
                step = gap * (0.85 if across and up else 1)
                name.xyann = across * step, up * step
                name.set(ha=("center", "left", "right")[across], va=("center", "bottom", "top")[up])
                name.update_positions(renderer)
                box = Text.get_window_extent(name, renderer).padded(1)
                inside = all(self._map.bbox.contains(*corner) for corner in box.get_points())
                if inside and not box.count_overlaps(taken):
                    if name.arrow_patch is not None:
                        name.arrow_patch.set_visible(gap > _GAPS[0])
                    return box
        return None

    def _measure(self) -> None:
        """A round length, of up to a quarter of the width."""
        width = float(np.ptp(self._map.get_xlim())) * (self._unit or 1)
        power = 10.0 ** math.floor(math.log10(width / 4))
        length = max(step * power for step in (1, 2, 5) if step == 1 or step * power <= width / 4)
        self._bar.set_data([0.03, 0.03 + length / width], [0.03, 0.03])
        if self._unit is None:
            self._length.set_text(f"{length:,.10g} units")
        else:
            self._length.set_text(f"{length / 1000:,g} km" if length >= 1000 else f"{length:g} m")
