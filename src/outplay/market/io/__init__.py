"""Reading a market from files, data frames and arrays."""

from outplay.market._model.flows import Flows, SavedFit
from outplay.market.io._flows import read_fit, read_flows
from outplay.market.io._market import read_market
from outplay.market.io._places import Layer
from outplay.market.io._systems import Systems

__all__ = ["Flows", "Layer", "SavedFit", "Systems", "read_fit", "read_flows", "read_market"]
