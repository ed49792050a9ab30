"""The largest contests and games that are accepted."""

from outplay.core.errors import Limit

CASTLES = Limit("castles", 200)
SOLDIERS = Limit("soldiers in an army", 10**12)
WORTH = Limit("points in all castles, once their worths are scaled to whole numbers", 10**18)
ENTRIES = Limit("entries in a field", 1_000_000)
FIELD_CELLS = Limit("entries times castles in a field", 15_000_000)
ROUNDS = Limit("rounds in a contest", 1_000)
TOP = Limit("best replies to list", 1_000)
PROOF_BOXES = Limit("boxes in the proof of a reply", 40_000_000)
POINTS_CELLS = Limit("soldiers times castles in a reply for points", 10_000_000)
EQUILIBRIUM_SOLDIERS = Limit("soldiers in an equilibrium", 2_000)
EQUILIBRIUM_CELLS = Limit("soldiers times castles in an equilibrium", 40_000)
SAMPLE = Limit("entries to draw from an equilibrium", 1_000_000)
CONTESTS = Limit("earlier contests in a forecast", 50)
