"""Draw the pictures of docs/blotto.md: `python -m scripts.blotto_pictures CONTEST_3.csv`."""

import sys
from pathlib import Path

from outplay import blotto
from outplay.files.figures import picture_bytes

IMAGES = Path(__file__).parent.parent / "docs" / "images"


def main(path: str) -> None:
    field = blotto.io.read_field(path)
    marked = {
        "winner": blotto.score(field).winner.deployment,
        "best entry possible": blotto.reply(field, time_limit=3).deployment,
    }
    title = f"Contest 3: {len(field):,} entries"
    picture = picture_bytes(
        lambda ax: blotto.plot.plot_field(field, ax, marked=marked, title=title), ".png"
    )
    (IMAGES / "blotto-contest-3.png").write_bytes(picture)
    blotto.solve().save(IMAGES / "blotto-equilibrium.png")


if __name__ == "__main__":
    main(*sys.argv[1:])
