"""A line of the report, and the ways in which a published figure can agree with ours."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Literal, TypeAlias

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Picture: TypeAlias = Callable[["Axes | None"], "Axes"]
Figures: TypeAlias = float | Fraction | Sequence[float | Fraction]
Judgement: TypeAlias = Literal["confirmed", "corrected", "new", "needs data"]
Solved: TypeAlias = tuple[list["Line"], dict[str, Picture]]


@dataclass(frozen=True, kw_only=True)
class Line:
    """`note` is one sentence on a correction, and empty on any other line."""

    id: str
    game: str
    what: str
    published: Figures | None
    computed: Figures | None
    verdict: Judgement
    note: str
    published_text: str
    computed_text: str


def line(
    id: str,
    what: str,
    published: Figures | None,
    computed: Figures | None,
    *,
    places: int | None = None,
    between: bool = False,
    note: str = "",
) -> Line:
    """Judge `computed` against `published`.

    They agree if they are equal once rounded to the `places` that were published; or, with
    `between`, if every computed figure lies between the two published ones.
    """
    verdict: Judgement
    if computed is None:
        verdict = "needs data"
    elif published is None:
        verdict = "new"
    else:
        agree = _agree(_listed(published), _listed(computed), places, between)
        verdict = "confirmed" if agree else "corrected"
    span = " to ".join(map(str, _listed(published or ()))) if between else None
    return Line(
        id=id,
        game=id.partition("-")[0],
        what=what,
        published=published,
        computed=computed,
        verdict=verdict,
        note=note if verdict == "corrected" else "",
        published_text=span or _text(published),
        computed_text=_text(computed, 3 if between else 6),
    )


def _agree(
    published: list[float | Fraction],
    computed: list[float | Fraction],
    places: int | None,
    between: bool,
) -> bool:
    if between:
        return all(published[0] <= figure <= published[1] for figure in computed)
    return published == [figure if places is None else round(figure, places) for figure in computed]


def _listed(figures: Figures) -> list[float | Fraction]:
    return list(figures) if isinstance(figures, Sequence) else [figures]


def _text(figures: Figures | None, digits: int = 6) -> str:
    if figures is None:
        return "-"
    texts = [f"{x:.{digits}g}" if isinstance(x, float) else str(x) for x in _listed(figures)]
    return ("," if len(texts) > 2 else ", ").join(texts)
