import errno
import logging
import threading
from pathlib import Path

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba.core.codegen import JITCPUCodegen
from numba.experimental import jitclass

from outplay.core import jit, kernel_cache
from outplay.core.bits import popcount, trailing_zeros
from outplay.core.clock import CLOCK, Clock


@jit.kernel
def count_bits(word):
    return popcount(word), trailing_zeros(word)


@given(st.integers(0, 2**64 - 1))
def test_bit_counts_agree_with_the_digits(word):
    digits = f"{word:064b}"
    assert count_bits(np.uint64(word)) == (digits.count("1"), 64 - len(digits.rstrip("0")))


def double(number):
    return 2 * number


def compiles(compiler=jit.kernel):
    """Run `double` as a new process would, and say whether it had to be compiled."""
    fresh = compiler(double)
    assert fresh(21) == 42
    return bool(fresh.stats.cache_misses)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("OUTPLAY_CACHE", str(tmp_path / "cache"))
    kernel_cache._say_once.cache_clear()
    return tmp_path / "cache"


@pytest.mark.parametrize(
    "damage",
    [
        lambda saved: b"",
        lambda saved: saved[: len(saved) // 2],
        lambda saved: b"garbage" * 99,
        lambda saved: saved[:900] + bytes([saved[900] ^ 1]) + saved[901:],
    ],
    ids=["empty", "truncated", "garbage", "flipped"],
)
def test_a_damaged_cache_is_rebuilt(folder, damage):
    assert compiles()
    (file,) = folder.glob("*/*")
    file.write_bytes(damage(file.read_bytes()))
    assert [compiles(), compiles()] == [True, False]


def test_code_for_other_options_or_another_processor_is_not_run(folder, monkeypatch):
    assert [compiles(), compiles(jit.kernel(fastmath=True))] == [True, True]
    first, second = folder.glob("*/*")
    second.write_bytes(first.read_bytes())
    assert compiles() != compiles(jit.kernel(fastmath=True))
    monkeypatch.setattr(JITCPUCodegen, "magic_tuple", lambda _: "another processor")
    assert compiles()


def test_an_unwritable_cache_is_bypassed_and_nothing_is_printed(folder, caplog, capfd):
    folder.write_text("a file in the folder's place")
    with caplog.at_level(logging.INFO, "outplay"):
        assert [compiles(), compiles()] == [True, True]
    assert [message.split(";")[0] for message in caplog.messages] == [
        "compiling code for this processor",
        "compiled code cannot be saved",
    ]
    assert capfd.readouterr() == ("", "")


def test_a_full_disk_is_bypassed_and_its_half_written_file_rebuilt(folder, monkeypatch):
    def fill_up(path, data):
        write(path, data[:500])
        raise OSError(errno.ENOSPC, "No space left on device")

    write = Path.write_bytes
    with monkeypatch.context() as full:
        full.setattr(Path, "write_bytes", fill_up)
        assert compiles()
    assert [compiles(), compiles()] == [True, False]


def test_a_closure_is_never_given_the_code_of_another(folder):
    def adder(step):
        return jit.kernel(lambda number: number + step)

    assert [adder(1)(0), adder(2)(0)] == [1, 2]


def test_the_users_own_jitclass_works():
    @jitclass([("size", numba.int64)])
    class Box:
        def __init__(self, size):
            self.size = size

    assert Box(3).size == 3


def test_only_compiling_our_own_kernels_stops_the_clock(folder, monkeypatch):
    clock, paused_by = Clock(), []
    monkeypatch.setattr(clock, "pause", lambda: paused_by.append(threading.current_thread()))
    with CLOCK.using(clock):
        assert numba.njit(double)(1) == 2
        assert not paused_by
        compiles()
    assert paused_by == [threading.current_thread()]
