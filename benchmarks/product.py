"""The command as a whole: start-up, the puzzles, and the reading of tables."""

import os
import subprocess
import sys
import tempfile

from benchmarks.harness import Row, best_of, case, main, peak_memory, seconds, timed
from outplay import Source
from outplay.files.read_table import read_table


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
        source = Source.from_text(text)
        took, _ = timed(lambda source=source: read_table(source).floats(1))
        yield Row(
            f"reading a table of {rows:,} rows", "", f"{seconds(took)}, {peak_memory():.0f} MB"
        )


if __name__ == "__main__":
    main()
