"""Reading a Blotto contest from a file."""

from outplay.blotto.io._read import read_field

__all__ = ["read_field"]
