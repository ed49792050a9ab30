"""The limits of a room. A full lecture hall behind one address stays under them."""

from outplay.errors import Limit

PLAYERS = Limit("players in a room", 2_000)
ROUNDS = Limit("rounds in a room", 100)
CASTLES = Limit("castles in a room", 30)
NAME_LENGTH = Limit("characters in a player's name", 40)
ENTRY_LENGTH = Limit("characters in a number that a player types", 30)
REQUEST_BYTES = Limit("bytes in a request to a room", 2_000)
PLAYER_RATE = Limit("requests from one player in ten seconds", 60)
ADDRESS_RATE = Limit("requests in ten seconds from one address by those yet to join", 10_000)
