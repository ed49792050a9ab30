"""Every public function of a game explains each of its parameters, and its example runs."""

import doctest
import inspect
import re
import shutil
from importlib import import_module

import pytest

from scripts.reference_pages import PUBLIC
from tests.conftest import ROOT

FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def members(name):
    module = import_module(name)
    found = (getattr(module, member) for member in module.__all__)
    return [member for member in found if inspect.isfunction(member) or inspect.isclass(member)]


@pytest.mark.parametrize(
    "name",
    [
        name
        for name in PUBLIC
        if name.split(".")[-1] not in ("text", "errors") and name != "outplay.io"
    ],
)
def test_every_parameter_is_explained_and_typed(name):
    for function in filter(inspect.isfunction, members(name)):
        for parameter in inspect.signature(function).parameters.values():
            place = f"{name}.{function.__name__}: {parameter.name}"
            assert re.search(rf"\b{parameter.name}\b", function.__doc__), place
            assert str(parameter.annotation) not in ("Any", "typing.Any"), place
        assert name.endswith((".io", ".plot")) or ">>>" in function.__doc__, function


@pytest.mark.parametrize("name", PUBLIC)
def test_the_examples_in_docstrings_run(name, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner(optionflags=FLAGS)
    for member in members(name):
        for test in doctest.DocTestFinder().find(member):
            assert not runner.run(test).failed, test.name
