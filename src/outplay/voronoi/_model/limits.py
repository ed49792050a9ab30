"""How large a Voronoi problem may be."""

from outplay.core.errors import Limit

SITES = Limit("sites on a board", 1_000_000)
SITE_CORNERS = Limit("sites times corners of the board", 2_000_000_000)
RIVALS = Limit("sites to reply to", 20_000)
DRAWN_SITES = Limit("sites in a picture or a GeoJSON file of cells", 100_000)
HEAT_SIDE = Limit("points along the side of a heat map", 1_000)
CONSPIRATORS = Limit("conspirators", 12)
CANDIDATES = Limit("candidates in selfish play", 20_000)
MOVES = Limit("moves in selfish play (players times rounds)", 64)
POSITIONS = Limit("positions after any one move of selfish play", 20_000_000)
TIED_LINES = Limit("equally good lines of play after any one move", 50_000_000)
PROOF_BYTES = Limit("bytes in one unpacked part of a proof", 20_000_000)
REPLY_BOXES = Limit("boxes in the saved proof of a reply", 4_000_000)
