"""What all commands share, tried on a command made for the purpose."""

import json
import signal
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, ClassVar

import pytest
import typer
from typer.testing import CliRunner

from outplay.cli.answer import Answer
from outplay.cli.command import command, new_app
from outplay.cli.run import Run
from outplay.core.reading import Reading
from outplay.core.search import Search
from outplay.files.read_table import read_table
from outplay.files.result import Result, columns_of
from tests.conftest import Ran

app = new_app("Sums.", "outplay sums add a.csv")
app.callback()(lambda: None)


@dataclass(frozen=True, kw_only=True)
class Sum(Result):
    command: ClassVar = "sums add"
    marks: ClassVar = {".csv": "term,value"}

    total: Fraction
    _terms: list

    def to_columns(self):
        return columns_of(["term", "value"], self._terms)

    def plot(self, ax=None):
        return ax

    def _saved(self):
        return {"problem": {"values": [value for _, value in self._terms]}}


@command(app, "sums add", "example", search=True, reads=True, plot=True, out=(".json", ".csv"))
def add(run: Run, file: Annotated[str, typer.Argument()], interrupt: bool = False):
    run.will_save(Sum)
    table = read_table(run.source(file))
    values, rejected = table.fractions(1)
    read = Reading({"n": table.heading(1)}, rejected, file=table.name)
    run.report(read)
    with Search(**run.search):
        if interrupt:
            signal.raise_signal(signal.SIGINT)
    rows = list(zip(table.columns[0], values, strict=True))
    found = Sum(total=sum(filter(None, values)), _terms=rows, read=read)
    return Answer(found, lambda screen: screen.table(["name", "n"], rows), ok=found.total > 0)


def sums(*options, stdin="name,n\n=a,1\n[b]\x1b[2J,2\nc,many\n"):
    ran = CliRunner().invoke(app, ["add", "-", *map(str, options)], stdin, catch_exceptions=False)
    return Ran(ran.exit_code, ran.stdout, ran.stderr)


def test_json_is_one_object_with_the_common_keys():
    ran = sums("--json")
    found = ran.json
    assert found.pop("seconds") >= 0
    assert found == {
        "format": 1,
        "command": "sums add",
        "read": {"n": "n", "left_out": 1},
        "total": 3,
        "rejected": [{"row": 4, "reason": "n: 'many' is not a number"}],
    }
    assert "standard input, row 4" in ran.err


def test_names_stay_text_in_the_terminal():
    assert "[b]\\x1b[2J" in sums().out


def test_strict_makes_a_rejected_row_an_error():
    sums("--strict").refused("row 4", "'many' is not a number")


def test_a_check_that_says_no_exits_1():
    assert sums(stdin="name,n\na,0\n").status == 1


def test_ctrl_c_prints_the_answer_and_exits_130():
    ran = sums("--interrupt", "--json")
    assert (ran.status, ran.json["total"]) == (130, 3)


def test_outputs(tmp_path):
    sums("--out", tmp_path / "a.json", "--out", tmp_path / "a.csv", "--plot", tmp_path / "a.pdf")
    assert json.loads((tmp_path / "a.json").read_text())["problem"] == {"values": [1, 2, None]}
    assert "'=a,1" in (tmp_path / "a.csv").read_text()
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


def test_an_output_replaces_only_its_like_unless_told_and_never_an_input(tmp_path):
    mine, out = tmp_path / "mine.csv", tmp_path / "out.csv"
    mine.write_text("name,n\na,1\n")
    assert [sums("--out", out).status for _ in range(2)] == [0, 0]
    sums("--out", mine).refused("not an earlier output", "--replace")
    ran = CliRunner().invoke(app, ["add", str(mine), "--out", str(mine), "--replace"])
    assert (ran.exit_code, mine.read_text()) == (2, "name,n\na,1\n")
    assert sums("--out", mine, "--replace").status == 0


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--out a.doc", "must end in .json or .csv"),
        ("--plot nowhere/a.png", "there is no folder nowhere"),
        ("--time-limit nan", "--time-limit: 'nan' is not a number"),
        ("--workers 0", "--workers must be at least 1"),
    ],
)
def test_bad_options_are_refused(options, words):
    sums(*options.split()).refused(words)
