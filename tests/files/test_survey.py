import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outplay import Checkpoint, LimitError
from outplay.core.errors import Limit
from outplay.files import document, source
from outplay.files.read_table import at_most, read_table
from outplay.files.source import Source
from outplay.files.survey import count_rows, nests_past

ENCODINGS = st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])
CELLS = st.sampled_from(["", "7", "Zoë", "a, b", "two\nlines", 'a "word"', "x\r\ny\r\nz"])
VALUES = st.recursive(
    st.text('[]{}"\\a', max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text('["\\'), inner, max_size=3),
)


@pytest.fixture(scope="module", autouse=True)
def small_blocks():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(source, "_BLOCK_BYTES", 64)
        yield


def depth(value):
    inner = value.values() if isinstance(value, dict) else value
    return 0 if isinstance(value, str) else 1 + max(map(depth, inner), default=0)


@given(st.lists(st.lists(CELLS, max_size=3)), st.sampled_from(["\n", "\r\n"]), ENCODINGS)
def test_rows_are_counted_as_a_reader_finds_them(rows, ending, encoding):
    text = io.StringIO()
    csv.writer(text, lineterminator=ending).writerows(rows)
    assert count_rows(Source("x", text.getvalue().encode(encoding))) == sum(map(any, rows))


@given(VALUES, st.integers(0, 4), ENCODINGS)
def test_nesting_is_that_of_the_parsed_value(value, most, encoding):
    data = json.dumps([value] * 5).encode(encoding)
    assert nests_past(Source("x", data), most) == (1 + depth(value) > most)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_table_is_vetted_by_its_rows_under_the_headings(encoding, monkeypatch):
    monkeypatch.setattr(source, "_BLOCK_BYTES", 200)
    text = "Our club\r\n\r\nname;guess\r\n" + '"Zoë\r\nAnn";12\r\n;\r\n' * 50
    saved = Source("club.csv", text.encode(encoding))
    assert len(read_table(saved, vet=at_most(Limit("entries", 50)))) == 50
    with pytest.raises(LimitError, match=r"club\.csv: too many entries: 50, and the limit is 49"):
        read_table(saved, vet=at_most(Limit("entries", 49)))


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


def test_utf_16_may_be_named_for_a_file_with_no_mark():
    saved = Source("x", ("guess\n" + "12\n" * 50).encode("utf-16-le"), "UTF-16")
    assert read_table(saved).columns == [["12"] * 50]
