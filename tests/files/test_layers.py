"""Layers in every format, and the guard that keeps GDAL to the file that it was given."""

import http.server
import io
import json
import shutil
import sqlite3
import threading
import zipfile
from contextlib import closing, suppress

import geopandas
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from outplay import InputError, Source
from outplay.core.errors import LimitError
from outplay.files import drivers
from outplay.files.layers import locate, read_layer

SHOPS = geopandas.GeoDataFrame(
    {"name": ["Süd", "007"], "sqm": [900.5, None]},
    geometry=[shapely.box(0, 0, 2, 4), shapely.box(6, 6, 8, 8)],
    crs=25832,
)
POINT = {"type": "Point", "coordinates": [7, 48]}


def read(path, **options):
    return read_layer(Source.open(path, **options), "layer")


def geojson(**more):
    feature = {"type": "Feature", "properties": {}, "geometry": POINT} | more.pop("feature", {})
    return json.dumps({"type": "FeatureCollection", "features": [feature]} | more)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("layers")
    (folder / "parts").mkdir()
    SHOPS.to_file(folder / "parts" / "shops.shp")
    shutil.make_archive(folder / "shops", "zip", folder, "parts")
    SHOPS.to_file(folder / "shops.fgb", SPATIAL_INDEX="NO")
    for ending in ("gpkg", "geojson"):
        SHOPS.to_file(folder / f"shops.{ending}")
    SHOPS.to_wkt().assign(geometry=lambda t: "SRID=25832;" + t.geometry).to_csv(
        folder / "shops.csv", index=False
    )
    return folder


NAMES = ["parts/shops.shp", *(f"shops.{end}" for end in ("zip", "fgb", "gpkg", "geojson", "csv"))]


@pytest.mark.parametrize("name", [*NAMES, None])
def test_every_format_gives_the_same_layer(files, name):
    layer = read(files / name) if name else read_layer(SHOPS, "shops")
    assert list(layer.columns[layer.find("name")]) == ["Süd", "007"]
    sizes, blanks = layer.floats(layer.find("sqm"))
    assert (sizes[0], len(blanks), layer.system.to_epsg()) == (900.5, 1, 25832)
    assert locate(layer).points.tolist() == [[1, 2], [7, 7]]


def test_one_of_several_layers_is_named(tmp_path):
    for layer, rows in (("zones", SHOPS), ("shops", SHOPS[:1])):
        rows.to_file(tmp_path / "town.gpkg", layer=layer)
    with pytest.raises(InputError, match=r"town.gpkg has the layers 'zones', 'shops'.*gpkg#zones"):
        read(tmp_path / "town.gpkg")
    with pytest.raises(InputError, match="no such layer"):
        read(f"{tmp_path}/town.gpkg#roads")
    assert len(read(f"{tmp_path}/town.gpkg#shops")) == 1
    (tmp_path / "town.gpkg-wal").write_bytes(b"changes")
    with pytest.raises(InputError, match="close it"):
        read(f"{tmp_path}/town.gpkg#shops")


def test_a_shapefiles_code_page_is_never_guessed_and_its_parts_are_needed(tmp_path):
    SHOPS.to_file(tmp_path / "shops.shp", encoding="cp1250")
    assert read(tmp_path / "shops.shp").columns[0][0] == "Süd"
    (tmp_path / "shops.cpg").unlink()
    with pytest.raises(InputError, match="`encoding"):
        read(tmp_path / "shops.shp")
    assert read(tmp_path / "shops.shp", encoding="cp1250").columns[0][0] == "Süd"
    (tmp_path / "shops.dbf").unlink()
    with pytest.raises(InputError, match=r"lacks its \.dbf"):
        read(tmp_path / "shops.shp")


def test_a_bare_nan_is_a_blank_and_a_features_id_is_kept():
    text = geojson(feature={"id": 41, "properties": {"pop": float("nan")}})
    layer = read_layer(Source.from_text(text), "layer")
    assert dict(zip(layer.header, map(list, layer.columns), strict=True)) == {
        "pop": [""],
        "feature id": ["41"],
    }


def test_an_unknown_code_is_not_taken_for_degrees():
    text = geojson(crs={"type": "name", "properties": {"name": "EPSG:999999"}})
    with pytest.raises(InputError, match=r"'EPSG:999999' is not a known.*`crs`"):
        read_layer(Source.from_text(text), "layer")


@pytest.fixture
def mock():
    """The address of a server on this machine, and the list of what it was asked for."""
    asked = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

        do_HEAD = do_GET

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}/other", asked
        server.shutdown()


def test_a_layer_opens_no_other_file_or_address(files, mock, tmp_path):
    address, asked = mock
    link = {"type": "link", "properties": {"href": address, "type": "proj4"}}
    texts = [
        geojson(crs=link),
        geojson(CRS=link),
        geojson(crs=link).replace('"crs"', '"\\u0063rs"'),
        geojson(crs={"type": "name", "properties": {"name": address}}),
        geojson(feature={"geometry": POINT | {"crs": link}}),
    ]
    for other in (files / "shops.geojson", f"/vsicurl/{address}"):
        vrt = (
            f"<OGRVRTDataSource><OGRVRTLayer name='shops'><SrcDataSource>{other}"
            "</SrcDataSource></OGRVRTLayer></OGRVRTDataSource>"
        )
        pipeline = {
            "type": "gdal_streamed_alg",
            "command_line": f"gdal vector pipeline read {other}",
        }
        texts += [vrt, json.dumps(pipeline), str(other)]
        assert len(read_layer(Source.from_text(geojson(note=vrt)), "layer")) == 1
    for text in texts:
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as zipped:
            zipped.writestr("layer.geojson", text)
        for data in (text.encode(), archive.getvalue()):
            (tmp_path / "layer.vrt").write_bytes(data)
            with pytest.raises(InputError):
                read(tmp_path / "layer.vrt")
    assert not asked


def test_a_geopackages_views_are_never_run(files, tmp_path):
    path = shutil.copy(files / "shops.gpkg", tmp_path)
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute("CREATE VIEW other AS SELECT * FROM shops")
        database.execute(
            "INSERT INTO gpkg_contents (table_name, data_type) VALUES ('other', 'features')"
        )
    with pytest.raises(InputError, match="no such layer"):
        read(f"{path}#other")


def test_a_zipped_layer_has_a_limit(files, monkeypatch):
    monkeypatch.setattr(drivers, "UNZIPPED_BYTES", drivers.Limit("bytes", 100))
    with pytest.raises(LimitError, match=r"shops\.zip"):
        read(files / "shops.zip")


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=25)
@given(st.floats(0, 1), st.binary(max_size=4), st.booleans())
def test_fuzz_only_our_error_comes_out_of_a_damaged_file(files, name, where, noise, cut):
    data = (files / name).read_bytes()
    at = int(where * len(data))
    data = data[:at] + noise + (b"" if cut else data[at + len(noise) :])
    with suppress(InputError):
        located = locate(read_layer(Source(name, data, path=files / name), "layer"))
        assert len(located.points) == len(located.layer)
