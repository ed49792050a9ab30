"""Sizing up a file a block at a time, so that one past a limit is refused before it is parsed."""

from outplay.files.source import Source

_NOT_STRUCTURE = bytes(set(range(256)) - set(b'[]{}"'))
_FILLED = bytes(code if code in b"\r\n" else ord("x") for code in range(256))
_DIGITS_AS_ZERO = bytes.maketrans(b"123456789", b"0" * 9)


def count_lines(source: Source) -> int:
    """The ends of lines, of whichever kind, without decoding."""
    return max(source.data.count(b"\n"), source.data.count(b"\r"))


def count_rows(source: Source) -> int:
    """The rows that are not empty; or fewer, if cells in quotes hold empty lines."""
    end = b"\n" if any(b"\n" in block for block in source.blocks()) else b"\r"
    blank = b' \t,;|"\r\n\xef\xbb\xbf'.replace(end, b"")
    not_quoting = bytes(set(range(256)) - set(b'"' + end))
    rows, last, quoted = 0, b"", False
    for block in source.blocks():
        marks = last + block.translate(_FILLED, blank)
        rows, last = rows + marks.count(b"x" + end), marks[-1:]
        if quoted or b'"' in block:
            parts = block.translate(None, not_quoting).replace(b'""', b"").split(b'"')
            rows -= sum(map(len, parts[not quoted :: 2]))
            quoted ^= len(parts) % 2 == 0
    return max(rows + (last == b"x"), 0)


def count_lists(source: Source) -> int:
    """About how many lists of numbers a JSON file holds."""
    plain = (block.translate(_DIGITS_AS_ZERO, b" \t\r\n") for block in source.blocks())
    return sum(block.count(b"0]") for block in plain)


def nests_past(source: Source, most: int) -> bool:
    """Whether JSON's brackets, outside strings, go deeper than `most`."""
    if source.data.count(b"[") + source.data.count(b"{") <= most:
        return False
    import numpy as np

    steps = np.zeros(256, np.int8)
    steps[list(b"[{")], steps[list(b"]}")] = 1, -1
    depth, quotes, escape = 0, 0, b""
    for block in source.blocks():
        data = (escape + block).replace(b"\\\\", b"")
        escape = b"\\" * data.endswith(b"\\")
        marks = np.frombuffer(data.replace(b'\\"', b"").translate(None, _NOT_STRUCTURE), np.uint8)
        if len(marks):
            in_string = (np.cumsum(marks == ord('"'), dtype=np.uint8) + np.uint8(quotes)) & 1
            depths = depth + np.cumsum(np.where(in_string, 0, steps[marks]), dtype=np.int32)
            depth, quotes = int(depths[-1]), int(in_string[-1])
            if depths.max() > most:
                return True
    return False
