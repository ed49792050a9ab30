"""Observed flows from zones to sites, from which Huff's rule is fitted."""

from dataclasses import dataclass, field

from outplay.core.arrays import Floats, Ints
from outplay.core.reading import Reading
from outplay.core.result import Record
from outplay.market._model.places import Places

METHODS = ("likelihood", "mci")

MCI_ADDED = 0.1
"""If any flow is 0, the MCI regression adds this to them all, as Wieland (2017) does."""


@dataclass(frozen=True, kw_only=True)
class Flows:
    """A row for each pair of a zone and a site in its reach, as `io.read_flows` gives them.

    `zone` and `site` hold each row's numbers in `zones` and `sites`. `sizes` is None if all
    sites are taken to be alike.
    """

    name: str
    zones: Places
    sites: Places
    rows: Ints = field(repr=False)
    zone: Ints = field(repr=False)
    site: Ints = field(repr=False)
    flows: Floats = field(repr=False)
    distances: Floats = field(repr=False)
    sizes: Floats | None = field(repr=False)
    read: Reading = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class SavedFit(Record):
    """The parameters in a saved fit. Any verb takes them as its `decay`."""

    decay: float
    decay_kind: str
    size_power: float
