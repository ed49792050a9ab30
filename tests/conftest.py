"""Fixtures and settings for the whole suite."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

from outplay.cli import build_app

ROOT = Path(__file__).parent.parent
_SECONDS = re.compile(rb'"seconds": [^,]*,')

settings.register_profile(
    "quick",
    max_examples=50,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("long", settings.get_profile("quick"), max_examples=2000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@dataclass
class Ran:
    """A finished command."""

    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)

    def refused(self, *words):
        """Assert that it was refused as bad input, in a message that holds all `words`."""
        assert self.status == 2, self
        assert not self.out
        for word in words:
            assert word in self.err


def run_outplay(*arguments, stdin=None):
    arguments = [str(argument) for argument in arguments]
    app = build_app("".join(arguments[:1]))
    ran = CliRunner().invoke(app, arguments, stdin, catch_exceptions=False, prog_name="outplay")
    return Ran(ran.exit_code, ran.stdout, ran.stderr)


@pytest.fixture(scope="session")
def cli():
    """Runs the command in this process: `cli("grid", "count", "--size", "4x4", "--json").json`."""
    return run_outplay


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"


@pytest.fixture(scope="session")
def saved():
    """The folder of files as earlier releases saved them. They are never edited."""
    return ROOT / "tests" / "saved"


@pytest.fixture(scope="session")
def data():
    """The folder of public data; the test is skipped without it."""
    folder = os.environ.get("OUTPLAY_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("OUTPLAY_DATA does not name the folder of public data")
    return Path(folder).resolve()


@pytest.fixture
def same_saved(cli, tmp_path):
    """Asserts that a command saves what a result does: `same_saved(result, "grid", "count")`."""

    def compare(result, *arguments, endings=(".json",), option="--out"):
        for ending in endings:
            ours, theirs = tmp_path / f"python{ending}", tmp_path / f"command{ending}"
            result.save(ours, replace=True)
            ran = cli(*arguments, option, theirs, "--replace")
            assert ran.status in (0, 1), ran.err
            files = [_SECONDS.sub(b"", path.read_bytes(), 1) for path in (ours, theirs)]
            assert files[0] == files[1]

    return compare
