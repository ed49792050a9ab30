"""Numbers as people type them, and words for them to read: for a face built on outplay."""

from outplay.core.errors import quoted
from outplay.core.names import name_key
from outplay.core.numbers import as_float, as_fraction, as_whole
from outplay.core.wording import counted, some
from outplay.files.pages import render

__all__ = ["as_float", "as_fraction", "as_whole", "counted", "name_key", "quoted", "render", "some"]
