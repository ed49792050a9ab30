"""Draw the pictures of docs/blotto.md: `python -m scripts.blotto_pictures CONTEST_3.csv`."""

import sys
from pathlib import Path

from outplay import blotto
from outplay.blotto.io import read_field
from outplay.blotto.plot import plot_equilibrium, plot_field
from outplay.files.figures import figure_bytes

IMAGES = Path(__file__).parent.parent / "docs" / "images"


def main(path: str) -> None:
    field = read_field(path)
    marked = {
        "winner": blotto.score(field).winner.deployment,
        "best entry possible": blotto.reply(field, time_limit=3).deployment,
    }
    figures = {
        "contest-3": plot_field(field, marked, f"Contest 3: {len(field):,} entries"),
        "equilibrium": plot_equilibrium(blotto.solve()),
    }
    for name, figure in figures.items():
        (IMAGES / f"blotto-{name}.png").write_bytes(figure_bytes(figure, ".png"))


if __name__ == "__main__":
    main(*sys.argv[1:])
