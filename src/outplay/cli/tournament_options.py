"""The options that the tournament commands share."""

from typing import Annotated

from outplay.cli.options import option

P = Annotated[str, option("--p P", "How often the stronger player wins.")]
ModelName = Annotated[str, option("--model NAME", "constant (see --p) or bradley-terry.")]
