"""Tables of observed flows, and saved fits."""

from collections.abc import Mapping
from dataclasses import replace
from typing import cast

import numpy as np

from outplay.core.errors import InputError, quoted
from outplay.files.columns import Columns, Role
from outplay.files.document import Document
from outplay.files.source import File
from outplay.files.table import Table
from outplay.market._model.flows import Flows, SavedFit
from outplay.market._model.limits import FLOWS
from outplay.market.io import _roles as roles
from outplay.market.io._pairs import (
    Known,
    check_distances,
    distances_in,
    distinct_ids,
    ends_of,
    is_steady,
    weighed,
)
from outplay.market.io._places import Layer, as_table
from outplay.market.io._roles import CUSTOMER, DISTANCE, SITE, TABLE_SIZE

_FLOW = Role("flow", "flow", ("flow", "flows", "trips", "visits"), "number", "required")


def read_flows(
    flows: Layer | Flows, flow: str | None = None, columns: Mapping[str, str | None] | None = None
) -> Flows:
    """Read a table with a row for each zone and site: the flow, the distance and the site's size.

    Parameters
    ----------
    flows : Path, Source, data frame or mapping of columns
        A pair that is absent, or has no distance, is out of reach.
    flow : str
        The column of trips, or of money spent.
    columns : mapping
        The heading for any of distance, attractiveness, customer_column and site_column.
    """
    if isinstance(flows, Flows):
        return flows
    said = roles.as_said(columns) | ({} if flow is None else {"flow": flow})
    with roles.reading("flows"):
        table = as_table(flows, "flows", said, None)
        if not isinstance(table, Table) or not len(table):
            raise InputError("flows must be a table with named columns, and a row for each pair")
        FLOWS.enforce(len(table), place=table.name)
        return _from_table(table, said)


def _from_table(table: Table, said: roles.Said) -> Flows:
    columns = Columns(table)
    wanted = (_FLOW, DISTANCE, TABLE_SIZE, CUSTOMER, SITE)
    for role in sorted(wanted, key=lambda role: role.parameter not in said):
        columns.named(role, said.get(role.parameter))
    _site_by_size(columns)
    ends = ends_of(columns, Known(None, []))
    flow = cast(int, columns.choose(_FLOW))
    steady = [column for column in columns.spare("number") if is_steady(table, column, ends[1])]
    size, distance = columns.choose(TABLE_SIZE, among=steady), cast(int, columns.choose(DISTANCE))
    (zones, zone), (sites, site) = (distinct_ids(table, column) for column in ends)
    if size is not None:
        sites = weighed(sites, table, size, site, "flows")
    distances, (amounts, rejected) = distances_in(table, distance), table.floats(flow)
    check_distances(distances, replace(zones, rows=table.rows))
    for fault in rejected[:1]:
        table.fail(table.rows.index(fault.row), f"{fault.reason}; where nobody went, write 0")
    for index in np.flatnonzero(~((amounts >= 0) & (amounts <= 1e15)))[:1].tolist():
        table.fail(index, f"the flow {amounts[index]:.10g} is negative, or past 1e+15")
    reached = np.isfinite(distances)
    for index in np.flatnonzero(~reached & (amounts > 0))[:1].tolist():
        table.fail(index, "there is a flow, but no distance")
    _, first, pair = np.unique(zone * len(sites) + site, return_index=True, return_inverse=True)
    for index in np.flatnonzero(first[pair] != np.arange(len(table)))[:1].tolist():
        names = f"{quoted(zones.ids[zone[index]])} and {quoted(sites.ids[site[index]])}"
        earlier = table.rows[first[pair[index]]]
        table.fail(index, f"{names} are already in row {earlier}; add up each pair's flows")
    silent = np.bincount(zone, amounts) == 0
    kept = reached & ~silent[zone]
    if not kept.any():
        raise InputError(f"{table.name}: every flow is 0; name another column with `flow`", "flow")
    facts = {
        "pairs_out_of_reach": len(zones) * len(sites) - int(reached.sum()),
        "zones_with_no_flow": int(silent.sum()),
    }
    return Flows(
        name=table.name,
        zones=zones.take(np.flatnonzero(~silent)),
        sites=sites,
        rows=np.array(table.rows)[kept],
        zone=np.unique(zone[kept], return_inverse=True)[1],
        site=site[kept],
        flows=amounts[kept],
        distances=distances[kept],
        sizes=None if size is None else sites.weights[site[kept]],
        read=columns.reading() | {name: count for name, count in facts.items() if count},
    )


def _site_by_size(columns: Columns) -> None:
    """The sites are in the one column of text by which the sizes go."""
    size = columns[TABLE_SIZE]
    if size is not None and columns[SITE] is None:
        texts = columns.spare("text")
        fitting = [column for column in texts if is_steady(columns.table, size, column)]
        if len(fitting) == 1 and len(texts) <= 2:
            columns.take(SITE.name, fitting)


def read_fit(file: File) -> SavedFit:
    """The parameters of Huff's rule in a saved `fit`.

    Parameters
    ----------
    file : Path or Source
        What `Fit.save` or the command's `--out` wrote as JSON.
    """
    return Document.open(file, "market fit").decode(SavedFit)
