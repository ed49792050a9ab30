"""Markets from a planner's files: `python -m benchmarks.market_places`. The peer is NetworkX."""

import itertools
import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import shapely

from benchmarks.harness import Row, case, main, peer, seconds, timed, version
from outplay import market

ORIGIN = np.array([400_000, 5_300_000])
SYSTEMS = (25832, 3857, 4326, 4647, 3035)
OLD_DATUM = (25832, 3857, 4326, 31467, 3035)


@case
def published(setting):
    folder = setting.data / "location"
    columns = {"distance": "d_time", "attractiveness": "salesarea_qm"}
    for flow, method, figures in (
        ("trips", "mci", (1.24431, 0.9413)),
        ("spend", "mci", (2.37877, 2.04092)),
        ("trips", "likelihood", (0.97772, 1.06876)),
    ):
        found = market.fit(folder / "karlsruhe/flows.csv", flow, method=method, columns=columns)
        yield Row(
            f"Karlsruhe's {flow}, by {method}: decay and power of size",
            "{} and {}".format(*figures),
            f"{found.decay:.5f} and {found.size_power:.5f}",
            bool(np.allclose((found.decay, found.size_power), figures, 0, 1e-5)),
        )
    found = market.score(
        folder / "freiburg/Freiburg2.csv", distances=folder / "freiburg/Freiburg1.csv",
        rule="huff", weights="ppower", columns={"attractiveness": "salesarea"},
    )  # fmt: skip
    totals = {"1": 4057591, "10": 5809861, "11": 1289847, "12": 7103210, "13": 3476313}
    error = max(abs(found.by_site[store] - total) for store, total in totals.items())
    yield Row("Freiburg's five published totals", "within 1", f"within {error:.2f}", error < 1)
    homes, shops, new = (
        folder / f"haslach/Haslach{name}.shp" for name in ("", "_supermarkets", "_new_supermarket")
    )
    won = market.score(
        homes, shops, new=new, rule="huff", columns={"attractiveness": "VKF_qm"}
    ).value
    yield Row("Haslach's new shop", "2,744.3097", f"{won:,.4f}", abs(won - 2744.3097) < 1e-3)


def layer(shapes, **columns):
    return peer("geopandas").GeoDataFrame(columns, geometry=shapes, crs=SYSTEMS[0])


@case
def five_systems(setting):
    """PROJ's shifts from the datum of EPSG:31467 agree only to a metre, which Huff's rule feels."""
    random = np.random.default_rng(0)
    counts = {"customers": 200 if setting.quick else 2000, "rivals": 8, "own": 2, "candidates": 60}
    layers = {
        role: layer(shapely.points(ORIGIN + random.uniform(0, 2e4, (count, 2))))
        for role, count in counts.items()
    }
    layers["customers"]["weight"] = random.integers(1, 100, counts["customers"])
    layers["within"] = layer([shapely.Point(ORIGIN + 1e4).buffer(9e3)])
    for systems, rule in itertools.product((SYSTEMS, OLD_DATUM), ("nearest", "huff")):
        answers = []
        for turn in range(len(SYSTEMS)):
            with tempfile.TemporaryDirectory() as folder:
                paths = {role: Path(folder) / f"{role}.gpkg" for role in layers}
                for role, system in zip(layers, np.roll(systems, turn).tolist(), strict=True):
                    layers[role].to_crs(system).to_file(paths[role])
                answers.append(market.reply(**paths, open=3, rule=rule))
        plans = {tuple(sorted(site.id for site in found.sites)) for found in answers}
        spread = np.ptp([found.value for found in answers]) / answers[0].value
        yield Row(
            f"each of five layers in another of five systems, five ways round; rule {rule}"
            + (", with one on the datum DHDN" if systems is OLD_DATUM else ""),
            "the same sites and weight",
            f"{'the same' if len(plans) == 1 else 'other'} sites; weights differ by {spread:.0e}",
            None
            if systems is OLD_DATUM and rule == "huff"
            else bool(len(plans) == 1 and spread < 1e-6),
        )


def street_town(side, customers, sites):
    """A crooked grid of 2·side·(side - 1) segments, and places in it."""
    random = np.random.default_rng(0)
    corners = np.mgrid[:side, :side].transpose(1, 2, 0) * 100.0 + ORIGIN
    corners = (corners + random.uniform(-30, 30, corners.shape)).round(2)
    steps = [(corners[:-1], corners[1:]), (corners[:, :-1], corners[:, 1:])]
    ends = np.concatenate([np.stack(step, axis=2).reshape(-1, 2, 2) for step in steps])
    return ends, *(ORIGIN + random.uniform(0, side * 100, (n, 2)) for n in (customers, sites))


def by_networkx(networkx, lines, customers, sites):
    """The same job from lines in memory: Shapely joins the places, and NetworkX routes."""
    places = shapely.points(np.concatenate([sites, customers]))
    (_, nearest), walks = shapely.STRtree(lines).query_nearest(
        places, return_distance=True, all_matches=False
    )
    along, lengths = shapely.line_locate_point(lines[nearest], places), shapely.length(lines)
    ends = np.unique(shapely.get_coordinates(lines), axis=0, return_inverse=True)[1].reshape(-1, 2)
    stops = [
        [(0.0, a), (length, b)]
        for (a, b), length in zip(ends.tolist(), lengths.tolist(), strict=True)
    ]
    first = int(ends.max()) + 1
    for place, (line, at) in enumerate(zip(nearest, along.tolist(), strict=True), first):
        stops[line].insert(1, (at, place))
    graph = networkx.Graph()
    for listed in stops:
        listed.sort(key=lambda stop: stop[0])
        graph.add_weighted_edges_from(
            (a, b, to - at) for (at, a), (to, b) in itertools.pairwise(listed)
        )
    homes = range(first + len(sites), first + len(places))
    rows = []
    for site in range(len(sites)):
        reached = networkx.single_source_dijkstra_path_length(graph, first + site)
        rows.append([reached[home] for home in homes])
    return np.array(rows) + walks[: len(sites), None] + walks[len(sites) :]


_COMMAND = """
import sys
from benchmarks.harness import peak_memory
from outplay.cli import main
try:
    main()
finally:
    print(peak_memory(), file=sys.stderr)
"""


@case
def streets(setting):
    """The whole command, in a process of its own."""
    ends, customers, sites = street_town(*((20, 200, 5) if setting.quick else (317, 20_000, 200)))
    with tempfile.TemporaryDirectory() as folder:
        words = []
        for role, points in (("customers", customers), ("rivals", sites)):
            layer(shapely.points(points)).to_file(f"{folder}/{role}.gpkg")
            words += [f"--{role}", f"{folder}/{role}.gpkg"]
        for ending in ("gpkg", "geojson"):
            layer(shapely.linestrings(ends)).to_file(path := f"{folder}/streets.{ending}")
            command = [sys.executable, "-c", _COMMAND, "market", "score", *words, "--json"]
            took, ran = timed(
                partial(
                    subprocess.run, [*command, "--streets", path], capture_output=True, check=True
                )
            )
            memory = float(ran.stderr.split()[-1])
            yield Row(
                f"`--streets` from .{ending}: {len(ends):,} segments, "
                f"{len(customers):,} customers, "
                f"{len(sites)} sites",
                "15 s and 1 GB",
                f"{seconds(took)}, {memory:,.0f} MB",
                took < 15 and memory < 1000 and json.loads(ran.stdout)["unserved"] == 0,
            )


@case
def against_networkx(setting):
    """Both start from the same lines in memory."""
    networkx = peer("networkx")
    ends, customers, sites = street_town(*((20, 200, 5) if setting.quick else (317, 20_000, 200)))
    lines = shapely.linestrings(ends)
    market.io.read_market(customers[:1], sites[:1], streets=lines[:9], lonlat=False)
    ours, found = timed(lambda: market.io.read_market(customers, sites, streets=lines))
    theirs, expected = timed(lambda: by_networkx(networkx, lines, customers, sites))
    error = np.abs(found.distances.matrix - expected).max()
    yield Row(
        f"routes along {len(ends):,} segments, {len(customers):,} customers, {len(sites)} sites",
        "10 times NetworkX, with equal distances",
        f"{seconds(ours)}: {theirs / ours:.0f} times; distances within {error:.0e} m",
        bool(theirs > 10 * ours and error < 1e-5),
        f"{version('NetworkX')}: {seconds(theirs)}",
    )


if __name__ == "__main__":
    main()
