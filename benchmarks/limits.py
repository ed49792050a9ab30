"""The stated limits: how soon input past one is refused, and how well a time limit is kept."""

import json
import tempfile
import zipfile
from functools import partial
from pathlib import Path

import numpy as np

import outplay
from benchmarks.harness import Row, best_of, case, main, peak_memory, seconds
from benchmarks.product import outplay as command
from outplay.core.clock import CLOCK

SAVED = '{"format": 1, "command": "blotto reply", "problem": '
PAST_A_LIMIT = [
    "tournament solve --players 1e9 --games 1e9",
    "tournament compare --players 1e6 --games 1e9",
    "voronoi solve --players 1e6 --conspire",
    "voronoi solve --players 3 --resolution 1e6",
    "blotto solve --soldiers 1e9",
    "guess simulate --players 1e12",
    "grid count --size 1000x1000 --window 5x5",
    "grid make --size 1e9x1e9 --out vast.png",
    "guess score many-rows.csv",
    "blotto score many-columns.csv",
    "market score --customers far-cell.xlsx --rivals far-cell.xlsx --own far-cell.xlsx",
    "check many-bytes.json",
    "check deep.json",
]
LARGE_FILES = [
    "guess score many-cells.csv",
    "blotto score many-entries.csv",
    "blotto score many-entries-utf-16.csv",
    "blotto reply many-castles.csv",
    "tournament start cup.json --names many-entries.csv --games 9",
    "tournament score many-steps.json",
    "tournament next many-games.json",
    "voronoi score many-sites.csv",
    "voronoi reply many-sites.csv",
    "voronoi score --site 0,0 --board many-corners.geojson",
    "market solve --customers many-sites.csv --candidates lots.csv --open 2 --answer 2",
    "market solve --customers lots.csv --candidates many-sites.csv --open 2 --answer 2",
    "grid check many-cells.txt",
    "grid locate small.txt many-cells.txt",
    "check deep-at-the-end.json",
]


@case
def refusals(setting):
    yield refusal_row("by its options, or a small file", PAST_A_LIMIT, write_small_files)


@case
def large_refusals(setting):
    lines = LARGE_FILES[:1] if setting.quick else LARGE_FILES
    yield refusal_row("by a file of 20 to 100 MB", lines, write_large_files)


def refusal_row(how, lines, write):
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder))
        times = [best_of(partial(refuse, line, folder), repeats=2) for line in lines]
    slowest, memory = max(times), peak_memory(children=True)
    return Row(
        f"the slowest and largest of {len(times)} commands past a limit {how}, with start-up",
        "a few seconds (5), 500 MB",
        f"{seconds(slowest)}, {memory:.0f} MB",
        slowest < 5 and memory < 500,
        yardstick(),
    )


def refuse(line, folder):
    ran = command(*line.split(), cwd=folder)
    causes = ("nesting", "not valid JSON") if "deep" in line else ("limit",)
    assert ran.returncode == 2 and any(cause in ran.stderr for cause in causes), (line, ran.stderr)


def yardstick():
    return f"`outplay --help`: {seconds(best_of(lambda: command('--help')))}"


def write_small_files(folder):
    repeat(folder / "many-rows.csv", "", "1\n", 6_000_000)
    repeat(folder / "many-columns.csv", "", "1,", 6_000_000)
    repeat(folder / "deep.json", SAVED, "[", 6_000_000)
    with open(folder / "many-bytes.json", "w") as file:
        json.dump({}, file)
        file.truncate(200_000_000)
    with zipfile.ZipFile(folder / "far-cell.xlsx", "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", '<c r="XFD1048576"><v>1</v></c>')


def write_large_files(folder):
    castles = ",".join(f"Castle {castle}" for castle in range(1, 11))
    entry = ",10" * 10 + "\r\n"
    remark = '"Zoë, who wrote\r\nmuch about her 🏰 and why it would hold"'
    repeat(folder / "many-cells.csv", "", "12,34,56,78,90,12,3\r\n", 4_700_000)
    repeat(folder / "many-entries.csv", f"Name,{castles}\r\n", remark + entry, 1_000_001)
    repeat(
        folder / "many-entries-utf-16.csv",
        f"\ufeffName,{castles}\r\n",
        f"Zoë{entry}",
        1_300_000,
        encoding="utf-16-le",
    )
    repeat(folder / "many-castles.csv", "", "5," * 19 + "5\n", 800_000)
    repeat(folder / "many-sites.csv", "x,y\n", "0.123456789,0.123456789\n", 4_000_000)
    repeat(folder / "lots.csv", "x,y\n", "0.1,0.1\n", 100)
    repeat(folder / "many-cells.txt", "", "01" * 4_900 + "\n", 10_000)
    repeat(folder / "small.txt", "0000\n0110\n0110\n", "0000\n", 1)
    start = '{"format": 1, "command": "tournament solve", "problem": {"p": "2/3"}, '
    start += '"schedule": {"players": 2, "games": 1, "steps": ['
    step = '{"champion": 0}'
    repeat(folder / "many-steps.json", start, step + ", ", 5_000_000, step + "]}}")
    game = '{"winner": "A", "loser": "B"}'
    start = '{"format": 1, "command": "tournament event", "names": ["A", "B"], "games": 9, '
    start += '"model": "constant", "p": "2/3", "confidence": null, "seed": 0, "revision": 0, '
    repeat(folder / "many-games.json", start + '"history": [', game + ", ", 3_000_000, game + "]}")
    repeat(folder / "deep-at-the-end.json", SAVED + "[", "[1],", 24_000_000, "[" * 200)
    start = '{"type": "Polygon", "coordinates": [['
    repeat(folder / "many-corners.geojson", start, "[1.5,2.5],", 1_999_000, "[0,0]]]}")


def repeat(path, start, middle, times, end="", encoding="utf-8"):
    """Written in parts, since a child's peak memory starts from its parent's."""
    step = 1_000_000 // len(middle) + 1
    with open(path, "w", encoding=encoding, newline="") as file:
        file.write(start)
        for done in range(0, times, step):
            file.write(middle * min(step, times - done))
        file.write(end)


def scattered(count, seed=0):
    return np.random.default_rng(seed).uniform(0, 1, (count, 2))


def hard_searches(game, size):
    """Searches that cannot finish, near the limits at a `size` of 1. Each takes `time_limit`."""

    def part(full, least=4):
        return max(round(full * size), least)

    module = getattr(outplay, game)
    if game == "tournament":
        return {
            "the exact search": partial(module.solve, part(10), part(12)),
            "fixed lists": partial(module.solve, part(12), part(30), fixed=True),
            "the policy": partial(module.solve, part(2048, 30), part(100_000, 60)),
            "compare": partial(module.compare, part(2048, 30), part(100_000, 200)),
            "compare, Bradley-Terry": partial(
                module.compare, part(2048, 30), part(5000, 200), model="bradley-terry"
            ),
            "compare, to a target": partial(module.compare, part(2048, 30), target=0.9),
        }
    if game == "voronoi":
        return {
            "a reply": partial(module.reply, scattered(part(20_000)), "square"),
            "a conspiracy": partial(module.solve, part(13), conspire=True),
            "three selfish players": partial(
                module.solve, 3, "square", candidates=scattered(part(6000))
            ),
            "five selfish players": partial(module.solve, 5, resolution=part(13)),
        }
    if game == "market":
        many, rivals = scattered(part(1_000_000, 50)), scattered(20, 1)
        lots, few = scattered(part(5000, 20), 2), scattered(part(200, 20), 3)
        huff = partial(module.reply, rule="huff", open=5)
        return {
            "candidates": partial(module.reply, many, rivals, candidates=lots[:1000], open=10),
            "a point": partial(module.reply, many, rivals[:3]),
            "many points": partial(module.reply, many[:100_000], rivals, open=part(100)),
            "Huff, many customers": partial(huff, many[:250_000], rivals, candidates=few),
            "Huff, many candidates": partial(huff, many[:10_000], rivals, candidates=lots),
            "the leader, many customers": partial(
                module.solve, many[:100_000], few, open=10, answer=10
            ),
            "the leader, many candidates": partial(
                module.solve, many[:4000], lots, open=part(100), answer=part(100)
            ),
        }
    if game == "blotto":
        random = np.random.default_rng(0)
        field = random.multinomial(100, random.dirichlet(np.ones(10), part(1_000_000, 50)))
        armies, castles = part(2000, 12), range(1, part(20) + 1)
        return {
            "a reply": partial(module.reply, field),
            "a reply for points": partial(
                module.reply, field * part(9000), soldiers=100 * part(9000), objective="points"
            ),
            "a forecast": partial(module.forecast, [field, field]),
            "points": partial(module.solve, armies, castles, against=armies - 3),
            "wins": partial(module.solve, armies, castles, objective="wins"),
        }
    if game == "guess":
        said = np.random.default_rng(0).integers(0, 10_000, part(1_000_000, 50)) / 100
        return {
            "three players": partial(module.reply, said[:2500], 3, step="1/100"),
            "a large crowd": partial(module.reply, said, part(10_000, 20), tolerance=1e-4),
            "whole guesses": partial(module.reply, said[:5000].round(), part(10**9, 20)),
        }
    return {
        "count": partial(module.count, part(32), 4 if size == 1 else 2, symmetry=True),
        "a search": partial(module.make, part(2800, 30), 5, turns=True),
        "a search with a distance": partial(module.make, part(1000, 10), 6, distance=5, turns=True),
        "the smallest window": partial(module.make, part(4000, 10), colours=6, torus=True),
        "a construction": partial(module.make, part(7000, 10)),
    }


def overruns(game, size, limits):
    """By how many seconds each search outlasts the worst of the time `limits`."""
    for search in hard_searches(game, 0.001).values():
        search(time_limit=0.5)
    return {
        name: max(computing_seconds(search, limit) - limit for limit in limits)
        for name, search in hard_searches(game, size).items()
    }


def computing_seconds(search, limit):
    """Without the loading of any kernel that only a large problem needs."""
    began = CLOCK.now()
    try:
        search(time_limit=limit)
    except outplay.InputError as error:  # Not even one simulated tournament was finished.
        assert error.field == "time_limit", error
    return CLOCK.now() - began


@case
def time_limits(setting):
    games = ("tournament", "voronoi", "market", "blotto", "guess", "grid")
    for game in games[-2:-1] if setting.quick else games:
        late = overruns(game, *((0.001, [0.1]) if setting.quick else (1, [1, 3])))
        worst = max(late, key=late.get)
        yield Row(
            f"the worst overrun of {len(late)} `{game}` searches near their limits, in 1 s or 3 s",
            "1 s",
            f"{seconds(max(late[worst], 0))} ({worst})",
            late[worst] < 1,
            yardstick(),
        )


if __name__ == "__main__":
    main()
