"""No output destroys anything."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from outplay import InputError
from outplay.files.write import Guard, write_bytes

FORCE = Guard(replace=True)


@pytest.mark.parametrize(
    ("name", "content", "alike"),
    [
        ("a.json", b'{\n "format": 1,\n "command": "guess score"}', True),
        ("a.json", b'{"format": 1, "command": "guess fit"}', False),
        ("a.json", b'{"mine": 1}', False),
        ("a.json", b"", True),
        ("a.csv", b"\xef\xbb\xbfrow,name,won\r\n2,Al,1\r\n", True),
        ("a.csv", b"row,name,won,my notes\r\n2,Al,1,late\r\n", False),
        ("a.csv", b"name,guess\nAl,3\n", False),
        ("a.png", b"\x89PNG\r\n", True),
        ("a.png", b"name,guess\n", False),
        ("a.pdf", b"%PDF-1.4 /Producer (Matplotlib pdf backend)", True),
        ("a.pdf", b"%PDF-1.4 /Producer (a word processor)", False),
    ],
)
def test_only_an_earlier_output_of_the_same_kind_is_replaced_unasked(
    tmp_path, name, content, alike
):
    path = tmp_path / name
    path.write_bytes(content)
    guard = Guard("row,name,won" if name == "a.csv" else None, "guess score")
    if not alike:
        with pytest.raises(InputError, match="not an earlier output"):
            write_bytes(path, b"new", guard)
        assert path.read_bytes() == content
    write_bytes(path, b"new", guard if alike else FORCE)
    assert path.read_bytes() == b"new"


@pytest.mark.parametrize("kind", ["tournament event", "checkpoint"])
def test_an_event_or_a_checkpoint_is_never_replaced(tmp_path, kind):
    (tmp_path / "a.json").write_text(f'{{"names": ["a"], "command":"{kind}", "format": 1}}')
    with pytest.raises(InputError, match="never replaced"):
        write_bytes(tmp_path / "a.json", b"new", FORCE)


def test_a_read_only_file_is_never_replaced(tmp_path):
    (tmp_path / "a.csv").write_text("old")
    (tmp_path / "a.csv").chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        write_bytes(tmp_path / "a.csv", b"new", FORCE)


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_an_input_is_never_replaced_under_another_name(tmp_path, link):
    (tmp_path / "a.png").write_bytes(b"\x89PNG")
    link(tmp_path / "a.png", tmp_path / "b.png")
    with pytest.raises(InputError, match="is an input"):
        write_bytes(tmp_path / "b.png", b"new", Guard(replace=True, inputs=[tmp_path / "a.png"]))


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    path = tmp_path / "a.json"
    write_bytes(path, b"old")

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="No space left"):
        write_bytes(path, b"new", FORCE)
    assert path.read_bytes() == b"old"
    assert os.listdir(tmp_path) == ["a.json"]


def test_a_killed_writers_draft_is_cleared_without_failing_a_live_one(tmp_path):
    (tmp_path / ".a.json.0123456789ab.part").write_text("half")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: write_bytes(tmp_path / "a.json", b"whole", FORCE), range(40)))
    assert os.listdir(tmp_path) == ["a.json"]


def test_a_writer_waits_for_a_reader_as_windows_makes_it(tmp_path, monkeypatch):
    refusals, replace = [PermissionError(13, "in use")] * 3, os.replace

    def busy(*paths):
        if refusals:
            raise refusals.pop()
        replace(*paths)

    monkeypatch.setattr(os, "replace", busy)
    write_bytes(tmp_path / "a.json", b"new")
    assert (tmp_path / "a.json").read_bytes() == b"new"
