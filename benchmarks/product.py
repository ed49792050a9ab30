"""The command as a whole: start-up, the puzzles, and refusals past a limit."""

import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from benchmarks.harness import Row, best_of, case, main, peak_memory, seconds, timed
from outplay.files.read_table import read_table
from outplay.files.source import Source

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


def outplay(*arguments, **settings):
    program = [sys.executable, "-m", "outplay", *map(str, arguments)]
    return subprocess.run(program, capture_output=True, text=True, **settings)


@case
def start_up(setting):
    took = best_of(lambda: outplay("--help", check=True), 10)
    bare = best_of(lambda: subprocess.run([sys.executable, "-c", ""], check=True), 10)
    yield Row(
        "`outplay --help`", "0.25 s", seconds(took), took < 0.25, f"bare Python: {seconds(bare)}"
    )


@case
def puzzles(setting):
    with tempfile.TemporaryDirectory() as folder:
        variables = os.environ | ({} if setting.quick else {"OUTPLAY_CACHE": folder})
        arguments = ("puzzles", "--data", setting.data / "blotto", "--pictures", folder)
        for what, most in (("first run, compiling", 90), ("later runs", 10)):
            took, _ = timed(lambda: outplay(*arguments, env=variables, check=True))
            memory = peak_memory(children=True)
            measured, met = (
                f"{seconds(took)}, at most {memory:.0f} MB",
                took < most and memory < 1000,
            )
            yield Row(
                f"`outplay puzzles` with data and pictures, {what}",
                f"{most} s, 1 GB",
                measured,
                met,
            )


@case
def tables(setting):
    for rows in (100, 1000) if setting.quick else (100_000, 1_000_000):
        text = "name,x,weight\n" + "".join(f"site {i},{i / 7:.4f},{i % 90}\n" for i in range(rows))
        source = Source("sites.csv", text.encode())
        took, _ = timed(lambda source=source: read_table(source).floats(1))
        yield Row(
            f"reading a table of {rows:,} rows", "", f"{seconds(took)}, {peak_memory():.0f} MB"
        )


@case
def refusals(setting):
    with tempfile.TemporaryDirectory() as folder:
        _write_oversized(Path(folder))
        times = []
        for line in PAST_A_LIMIT:
            took, ran = timed(lambda line=line: outplay(*line.split(), cwd=folder))
            assert ran.returncode == 2 and "limit" in ran.stderr, (line, ran.stderr)
            times.append(took)
    memory = peak_memory(children=True)
    yield Row(
        f"the slowest and largest of {len(times)} refusals past a limit, with start-up",
        "2 s, 300 MB",
        f"{seconds(max(times))}, {memory:.0f} MB",
        max(times) < 2 and memory < 300,
    )


def _write_oversized(folder):
    (folder / "many-rows.csv").write_text("1\n" * 6_000_000)
    (folder / "many-columns.csv").write_text("1," * 6_000_000)
    (folder / "deep.json").write_text("[" * 6_000_000)
    with open(folder / "many-bytes.json", "w") as file:
        json.dump({}, file)
        file.truncate(200_000_000)
    with zipfile.ZipFile(folder / "far-cell.xlsx", "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", '<c r="XFD1048576"><v>1</v></c>')


if __name__ == "__main__":
    main()
