"""Reading a market from files, data frames and arrays."""

from outplay.market.io._frames import Layer
from outplay.market.io._market import read_market

__all__ = ["Layer", "read_market"]
