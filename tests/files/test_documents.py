"""Writers, versioned JSON and checkpoints."""

import json
from fractions import Fraction

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from outplay import Checkpoint, InputError, LimitError, OutplayError
from outplay.core.errors import Limit
from outplay.files import document, source
from outplay.files.document import Document, write_document
from outplay.files.figures import label, picture_bytes
from outplay.files.source import Source
from outplay.files.write import csv_bytes


def test_formulas_stay_text_and_numbers_stay_numbers():
    written = csv_bytes(["=h"], [["=1+1"], ["@x"], ["-2+3"], ["-2"], [-2.5], [Fraction(1, 2)]])
    assert written.split() == [b"'=h", b"'=1+1", b"'@x", b"'-2+3", b"-2", b"-2.5", b"0.5"]


def test_a_label_is_neither_mathematics_nor_markup():
    text = label("$\\nosuch{$ <script>\x1b")
    assert b"<script>" not in picture_bytes(lambda axes: axes.text(0, 0, text), ".svg")


class Saved(msgspec.Struct):
    cells: list[list[int]] = []
    p: Fraction = Fraction(0)
    x: list[float] = []


def test_a_document_comes_back_as_it_was_written(tmp_path):
    write_document(tmp_path / "a.json", "grid count", {"cells": np.eye(2, dtype=int), "p": "2/3"})
    document = Document.open(tmp_path / "a.json", "grid count")
    saved = document.decode(Saved)
    assert document.array(saved.cells, (None, 2), "cells", int).tolist() == [[1, 0], [0, 1]]
    assert saved.p == Fraction(2, 3)
    with pytest.raises(InputError, match=r"cells has the shape \(2, 2\), not \(any, 3\)"):
        document.array(saved.cells, (None, 3), "cells")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"format": 0, "command": "a"}', "at format: expected int >= 1"),
        ('{"format": 2, "command": "a"}', "needs a newer outplay"),
        ('{"format": 1, "command": "b"}', "saved by 'b', not by 'a'"),
        ('{"a": 1}', "not saved by outplay"),
        ('{"format": 1,\n oops}', "line 2"),
        ('{"format": 1, "command": "a", "x": [1, true]}', r"at x\[1\]: expected float"),
        ('{"format": 1, "command": "a", "x": [NaN]}', "not valid JSON"),
        ('{"format": 1, "command": "a", "p": "1/0"}', "at p: .* divides by zero"),
    ],
)
def test_a_bad_document_is_refused_with_the_place(text, words):
    with pytest.raises(InputError, match=words):
        Document.open(Source.from_text(text), "a").decode(Saved)


def test_endless_nesting_is_refused():
    with pytest.raises(LimitError, match="nesting"):
        Document.open(Source.from_text('{"a": ' + "[" * 1_000_000))


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("a"), inner),
)


@given(st.sampled_from(["cells", "p", "x"]), JSON)
def test_fuzz_documents_raise_only_our_error(key, value):
    text = json.dumps({"format": 1, "command": "a", key: value})
    try:
        document = Document.open(Source.from_text(text, "f.json"))
        assert document.array(document.decode(Saved).cells, (None, 2), "cells", int).shape[1] == 2
    except OutplayError as error:
        assert "f.json" in str(error)


def test_a_checkpoint_opens_only_unaltered_and_for_its_own_problem(tmp_path):
    checkpoint = Checkpoint(tmp_path / "c.json")
    assert checkpoint.load({"n": 1}) is None
    checkpoint.save({"n": 1}, {"best": 17, "open": np.array([[0.1, 2.0]])})
    assert checkpoint.load({"n": 1}) == {"best": 17, "open": [[0.1, 2.0]]}
    with pytest.raises(InputError, match="another problem"):
        checkpoint.load({"n": 2})
    checkpoint.path.write_text(checkpoint.path.read_text().replace('"best": 17', '"best": 18'))
    with pytest.raises(InputError, match="altered"):
        checkpoint.load({"n": 1})


def test_what_outplay_saves_opens_past_the_limit_for_other_files(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "FILE_BYTES", Limit("bytes in a file", 1000))
    checkpoint, state = Checkpoint(tmp_path / "state.json"), {"boxes": list(range(1000))}
    checkpoint.save({"players": 3}, state)
    assert checkpoint.load({"players": 3}) == state
    (tmp_path / "other.json").write_text(json.dumps(state))
    with pytest.raises(LimitError, match="bytes in a file"):
        Source.open(tmp_path / "other.json")


def test_what_could_not_be_opened_does_not_replace_a_file(tmp_path, monkeypatch):
    checkpoint = Checkpoint(tmp_path / "state.json")
    checkpoint.save({}, {"boxes": []})
    monkeypatch.setattr(document, "SAVED_BYTES", Limit("bytes", 1000))
    with pytest.raises(LimitError, match="was not written"):
        checkpoint.save({}, {"boxes": list(range(1000))})
    assert checkpoint.load({}) == {"boxes": []}
