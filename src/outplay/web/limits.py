"""The workbench's own limits. Those of each game hold as well."""

from outplay.errors import Limit

REQUEST_BYTES = Limit("bytes in an upload or a request to the workbench", 20_000_000)
JSON_BYTES = Limit("bytes of JSON in a request to the workbench", 2_000_000)
HELD_BYTES = Limit("bytes of uploads that the workbench holds, dropping the oldest", 200_000_000)
HELD_FILES = Limit("uploads that the workbench holds, dropping the oldest", 1_000)
HELD_ANSWERS = Limit("answers of each kind that the workbench holds, dropping the oldest", 6)
SEARCHES = Limit("searches running at once in the workbench", 4)
SECONDS = Limit("seconds for a search in the workbench", 600)
EVENTS = Limit("events in the workbench's folder", 1_000)
SITES = Limit("sites on the workbench's Voronoi board", 500)
ENTRIES = Limit("entries in a Blotto field in the workbench", 20_000)
GUESSES = Limit("rows of guesses in the workbench", 100_000)
GRID_CELLS = Limit("cells in a grid that is edited in the workbench", 2_500)
SHOWN_CELLS = Limit("cells of a pattern that the workbench shows at once", 40_000)
PATTERN_CELLS = Limit("cells in a pattern that is made or printed in the workbench", 4_000_000)
MATCHES = Limit("Blotto matches played at once in the workbench", 1_000)
CUSTOMERS = Limit("customers in the workbench", 200_000)
MARKET_SITES = Limit("sites in one market table in the workbench", 5_000)
PICTURES = Limit("pictures in a calibration in the workbench", 200)
FLOWS = Limit("flows in a survey in the workbench", 200_000)
UNDONE_STEPS = Limit("undone steps that the workbench can redo, dropping the oldest", 100)
