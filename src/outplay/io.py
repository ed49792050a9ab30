"""Files, whatever the game: how one was read, and writing one without destroying another."""

from outplay.core.reading import Reading, Rejected
from outplay.core.result import plain
from outplay.files.document import FORMAT
from outplay.files.source import File, Source
from outplay.files.write import Guard, check_writable, csv_bytes, make_folder, write_bytes

__all__ = [
    "FORMAT",
    "File",
    "Guard",
    "Reading",
    "Rejected",
    "Source",
    "check_writable",
    "csv_bytes",
    "make_folder",
    "plain",
    "write_bytes",
]
