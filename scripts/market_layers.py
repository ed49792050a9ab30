"""Writes examples/market/layers/: the imaginary town of `market_town` as a planner would have it.

Run it as `python -m scripts.market_layers`. The town lies in the North Sea.
"""

import csv
import math
import shutil
import tempfile
from pathlib import Path

import geopandas
import numpy as np
import shapely

from outplay import market
from scripts.market_town import BRIDGES, CANDIDATES, DISTRICTS, OWN, RIVALS, river

FOLDER = Path(__file__).parent.parent / "examples" / "market" / "layers"
ORIGIN, SYSTEM = np.array([420_000, 6_120_000]), "EPSG:25832"
BLOCK = 200


def land():
    districts = [shapely.Point(at).buffer(2.3 * spread, 6) for at, spread, _, _ in DISTRICTS]
    water = shapely.LineString([(x, river(x)) for x in range(-500, 7000, 250)]).buffer(110)
    town = shapely.union_all(districts).buffer(450, 4).buffer(-450, 4)
    return shapely.Polygon(town.exterior) - water


def density(point):
    return sum(
        blocks
        * residents
        / (math.tau * spread**2)
        * math.exp(-(math.dist(at, (point.x, point.y)) ** 2) / (2 * spread**2))
        for at, spread, blocks, residents in DISTRICTS
    )


def tracts(random):
    lattice = np.mgrid[0:6200:380, -300:4800:380].reshape(2, -1).T
    seeds = lattice + random.uniform(-130, 130, lattice.shape)
    cells = shapely.get_parts(shapely.voronoi_polygons(shapely.multipoints(seeds)))
    shapes = [part for part in shapely.get_parts(cells & land()) if part.area > 5000]
    people = [round(shape.area * density(shape.centroid)) + 5 for shape in shapes]
    return {"tract": [f"T{n + 1:03}" for n in range(len(shapes))], "residents": people}, shapes


def streets(random):
    """A crooked grid on each bank, and two bridges."""
    corners = np.mgrid[100:6200:BLOCK, -200:4800:BLOCK].transpose(1, 2, 0)
    corners = corners + random.uniform(-35, 35, corners.shape)
    steps = [(corners[:-1], corners[1:]), (corners[:, :-1], corners[:, 1:])]
    ends = np.concatenate([np.stack(step, axis=2).reshape(-1, 2, 2) for step in steps])
    lines, middle = shapely.linestrings(ends), ends.mean(axis=1)
    bridge = (np.abs(middle[:, :1] - BRIDGES).min(axis=1) < 50) & (
        np.abs(middle[:, 1] - 1900) < 450
    )
    return lines[bridge | (shapely.covers(land(), lines) & (random.random(len(lines)) < 0.88))]


def layer(columns, shapes, system=SYSTEM):
    placed = shapely.transform(list(shapes), lambda points: points.round() + ORIGIN)
    return geopandas.GeoDataFrame(columns, geometry=placed, crs=SYSTEM).to_crs(system)


def shops(sites, sizes, system):
    return layer({"name": list(sites), "sqm": sizes}, shapely.points(list(sites.values())), system)


def survey(random):
    """Trips from every fourth tract, drawn from Huff's rule with size^0.9 / distance^1.8."""
    inputs = market.io.read_market(
        FOLDER / "tracts.zip", FOLDER / "rivals.geojson", FOLDER / "own.csv",
        streets=FOLDER / "streets.fgb", rule="huff",
    )  # fmt: skip
    names = [name for group in inputs.sites.values() for name in group.ids]
    sizes = np.concatenate([group.weights for group in inputs.sites.values()])
    for tract, metres in list(zip(inputs.customers.ids, inputs.distances.matrix.T, strict=True))[
        ::4
    ]:
        pulls = sizes**0.9 / metres**1.8
        for row in zip(
            names, metres.round(), sizes, random.multinomial(40, pulls / pulls.sum()), strict=True
        ):
            yield tract, row[0], *map(int, row[1:])


def main():
    random = np.random.default_rng(8)
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        layer(*tracts(random)).to_file(Path(folder) / "tracts.shp")
        shutil.make_archive(FOLDER / "tracts", "zip", folder)
    layer({}, streets(random)).to_file(FOLDER / "streets.fgb", SPATIAL_INDEX="NO")
    shops(RIVALS, (900, 2400, 700), 3857).to_file(FOLDER / "rivals.geojson", COORDINATE_PRECISION=1)
    for name, sites, sizes in (
        ("own", OWN, [800]),
        ("lots", CANDIDATES, (1000, 1500, 800, 1200) * 4),
    ):
        found = shops(sites, sizes, 4326)
        found = found.assign(lon=found.geometry.x.round(6), lat=found.geometry.y.round(6))
        found.drop(columns="geometry").to_csv(FOLDER / f"{name}.csv", index=False)
    with open(FOLDER / "survey.csv", "w", newline="", encoding="utf-8") as file:
        header = ("zone", "store", "metres", "sqm", "trips")
        csv.writer(file, lineterminator="\n").writerows([header, *survey(random)])


if __name__ == "__main__":
    main()
