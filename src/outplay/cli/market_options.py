"""The options that the market's commands share."""

from typing import Annotated, Any

from outplay.cli.options import option


def _column(flag: str, what: str) -> Any:
    return option(f"{flag} COLUMN", f"The column of {what}, if in doubt.")


Customers = Annotated[
    str | None, option("--customers FILE", "Table or GeoJSON: id, weight, and x, y or lon, lat.")
]
Rivals = Annotated[str | None, option("--rivals FILE", "The sites that rivals have.")]
Own = Annotated[str | None, option("--own FILE", "The sites that our firm has.")]
New = Annotated[str | None, option("--new FILE", "Sites that our firm would add.")]
Candidates = Annotated[str | None, option("--candidates FILE", "The sites that could be opened.")]
Distances = Annotated[
    str | None,
    option("--distances FILE", "Road distances: customer, site, distance; or a matrix."),
]
RivalIds = Annotated[
    list[str] | None,
    option(
        "--rival ID", "In place of --rivals: a candidate, or a site in --distances; repeatable."
    ),
]
Open = Annotated[str, option("--open N", "How many sites to open.")]
Within = Annotated[str | None, option("--within FILE", "A GeoJSON area that new sites must be in.")]
Rule = Annotated[
    str, option("--rule RULE", "nearest; or huff, which splits each customer's custom.")
]
Decay = Annotated[str, option("--decay POWER", "The power of distance in Huff's rule.")]
Lonlat = Annotated[
    bool | None,
    option("--lonlat/--planar", "Whether coordinates are degrees.  [default: by the headings]"),
]

Id = Annotated[str | None, _column("--id", "customers' ids")]
SiteId = Annotated[str | None, _column("--site-id", "sites' ids")]
Weight = Annotated[str | None, _column("--weight", "customers' weights (or none)")]
X = Annotated[str | None, _column("--x", "x or longitude")]
Y = Annotated[str | None, _column("--y", "y or latitude")]
Attractiveness = Annotated[
    str | None, _column("--attractiveness", "attractiveness for Huff's rule (or none)")
]
Firm = Annotated[str | None, _column("--firm", "rivals' firms")]
Distance = Annotated[str | None, _column("--distance", "distances in --distances")]
CustomerColumn = Annotated[str | None, _column("--customer-column", "customers in --distances")]
SiteColumn = Annotated[str | None, _column("--site-column", "sites in --distances")]
