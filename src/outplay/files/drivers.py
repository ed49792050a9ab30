"""Bytes of a layer, handed to GDAL so that it can open nothing else.

GDAL picks a driver by a file's contents, and some drivers follow paths and addresses. So it never
sees a user's path: only a private copy whose first bytes are those of one of four formats, and
from which anything that could point elsewhere has been refused or removed.
"""

import io
import json
import re
import sqlite3
import warnings
import zipfile
import zlib
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from outplay.core.errors import AmbiguousError, Choice, InputError, Limit, quoted
from outplay.core.wording import some
from outplay.files.source import Source

UNZIPPED_BYTES = Limit("bytes in a zipped layer once unpacked", 400_000_000)
GEOJSON_CORNERS = Limit("corners in a GeoJSON file", 3_000_000)
FEATURES = Limit("features in a layer", 2_000_000)

_SHAPEFILE, _GEOPACKAGE = b"\0\0\x27\x0a", b"SQLite format 3\0"
_FLATGEOBUF = re.compile(rb"fgb\x03fgb.{4}\0", re.DOTALL)
_JSON_LIST = re.compile(rb'[\xef\xbb\xbf\xff\xfe\0\s]*\[[\0\s]*\{[\0\s]*"')
_ENDINGS = (".shp", ".gpkg", ".fgb", ".geojson")
_SIDECARS = (".shx", ".dbf", ".prj", ".cpg")
_CODE = re.compile(r"urn:[\w:.,-]+|\w+:+\w+|https?://www\.opengis\.net/def/crs/[\w/.]+")
_LISTED = 12


class Contents(NamedTuple):
    """A layer's columns, its geometries as WKB, and the system that it declares, as text."""

    columns: dict[str, Any]
    geometries: Any
    declared: str | None
    layer: str | None = None


def holds_layer(source: Source) -> bool:
    """Whether the bytes are GeoJSON, a Shapefile, a GeoPackage or FlatGeobuf, zipped or not."""
    return is_geojson(source) or _is_binary(source.data) or bool(_zipped_layers(source))


def is_geojson(source: Source) -> bool:
    return source.is_json or bool(_JSON_LIST.match(source.data))


def _is_binary(data: bytes) -> bool:
    return data.startswith((_SHAPEFILE, _GEOPACKAGE)) or bool(_FLATGEOBUF.match(data))


def read_contents(source: Source) -> Contents:
    """What a file for which `holds_layer` is true holds."""
    if members := _zipped_layers(source):
        return _read_zipped(source, members)
    if source.data.startswith(_GEOPACKAGE) and source.path is not None:
        journal = Path(f"{source.path}-wal")
        if journal.is_file() and journal.stat().st_size:
            cause = f"{source.name} has changes that are still in {journal.name}"
            raise InputError(f"{cause}; close it in the program that has it open")
    return _read(source, lambda ending: _beside(source.path, ending))


def _beside(path: Path | None, ending: str) -> bytes | None:
    names = [path.with_suffix(ending), path.with_suffix(ending.upper())] if path else []
    found = next((name for name in names if name.is_file() and name.stat().st_size), None)
    return None if found is None else Source.open(found).data


def _zipped_layers(source: Source) -> list[str]:
    if not source.data.startswith(b"PK\x03\x04"):
        return []
    try:
        names = zipfile.ZipFile(io.BytesIO(source.data)).namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return []
    return [name for name in names if name.lower().endswith(_ENDINGS) and "__MACOSX" not in name]


def _read_zipped(source: Source, members: list[str]) -> Contents:
    short = {PurePosixPath(member).stem: member for member in members}
    names = short if len(short) == len(members) else dict(zip(members, members, strict=True))
    lone_package = len(members) == 1 and members[0].lower().endswith(".gpkg")
    member = members[0] if lone_package else names[_choose(list(names), source)]
    with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        stem = member.rpartition(".")[0].lower()
        entries = {entry.filename.lower(): entry for entry in archive.infolist()}
        wanted = [member.lower(), *(stem + ending for ending in _SIDECARS)]
        entries = {name: entries[name] for name in wanted if name in entries}
        UNZIPPED_BYTES.enforce(sum(e.file_size for e in entries.values()), place=source.name)
        try:
            files = {name: archive.open(e).read(e.file_size) for name, e in entries.items()}
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError):
            raise InputError(f"{source.name} is damaged, or has a password") from None
    inner = replace(
        source, data=files[member.lower()], sheet=source.sheet if lone_package else None
    )
    contents = _read(inner, lambda ending: files.get(stem + ending))
    return contents._replace(layer=contents.layer or member)


def _choose(names: list[str], source: Source) -> str:
    """The layer that `FILE#NAME` gives, or the only one."""
    if not names:
        raise InputError(f"{source.name} has no layer of features")
    for name in names:
        if source.sheet and source.sheet.casefold() == name.casefold():
            return name
    listed = some(list(map(quoted, names)), _LISTED)
    if source.sheet and source.name.endswith(f"#{source.sheet}"):
        raise InputError(f"{source.name}: there is no such layer; the file has {listed}")
    if len(names) > 1:
        cause = f"{source.name} has the layers {listed}"
        advice = f"name one, as in {quoted(f'{source.name}#{names[0]}', 300)}"
        raise AmbiguousError(f"{cause}; {advice}", "sheet", list(map(Choice, names)))
    return names[0]


def _read(source: Source, sidecar: Callable[[str], bytes | None]) -> Contents:
    from pyogrio.errors import DataLayerError, DataSourceError

    with TemporaryDirectory(prefix="outplay-") as folder:
        copy = Path(folder) / "layer"
        try:
            if source.data.startswith(_SHAPEFILE):
                return _read_shapefile(source, sidecar, copy)
            if source.data.startswith(_GEOPACKAGE):
                return _read_geopackage(source, copy.with_suffix(".gpkg"))
            if _FLATGEOBUF.match(source.data):
                copy.with_suffix(".fgb").write_bytes(source.data)
                return _through_gdal(f"{copy}.fgb", source.name)[0]
            return _read_geojson(source, copy.with_suffix(".geojson"))
        except InputError:
            raise
        except (DataSourceError, DataLayerError, sqlite3.Error, ValueError, IndexError) as error:
            if is_geojson(source):
                cause = "is not a GeoJSON feature or geometry, with numbers for its coordinates"
                raise InputError(f"{source.name} {cause}") from None
            cause = str(error).replace(str(copy), "").partition(";")[0]
            raise InputError(f"{source.name} is damaged: {quoted(cause, 160)}") from None


def _through_gdal(path: str, name: str, **options: Any) -> tuple[Contents, Any]:
    """The contents, and the features' own numbers."""
    from pyogrio import raw

    with warnings.catch_warnings(record=True) as complaints:
        warnings.simplefilter("always")
        about, numbers, geometries, values = raw.read(
            path, force_2d=True, datetime_as_string=True, return_fids=True,
            max_features=FEATURES.most + 1, **options,
        )  # fmt: skip
    for complaint in (str(each.message) for each in complaints):
        if complaint.startswith("OGRGeoJSONRead"):  # GDAL would drop that part, and go on.
            cause = complaint.partition(": ")[2]
            raise InputError(f"{name}: a geometry's numbers cannot be read ({quoted(cause, 120)})")
    if len(numbers) > FEATURES.most:
        raise FEATURES.passed(place=name)
    columns = dict(zip(about["fields"].tolist(), values, strict=True))
    return Contents(columns, geometries, about["crs"]), numbers


def _read_shapefile(source: Source, sidecar: Callable[[str], bytes | None], copy: Path) -> Contents:
    parts = {".shp": source.data} | {e: data for e in _SIDECARS if (data := sidecar(e))}
    for ending in (".shx", ".dbf"):
        if ending not in parts:
            advice = "keep a Shapefile's parts side by side, or zip them together"
            raise InputError(f"{source.name} lacks its {ending} file; {advice}")
    if len(source.data) < 2 * int.from_bytes(source.data[24:28], "big"):
        raise InputError(f"{source.name} is damaged: it is cut short")
    for ending, data in parts.items():
        copy.with_suffix(ending).write_bytes(data)
    says_code_page = ".cpg" in parts or (any(parts[".dbf"][29:30]) and not source.encoding)
    options = {} if says_code_page else {"encoding": "ISO-8859-1"}  # Which keeps every byte.
    contents = _through_gdal(f"{copy}.shp", source.name, **options)[0]
    if ".prj" in parts and contents.declared is None:
        raise InputError(f"{source.name}: its .prj file holds no known coordinate system")
    if says_code_page:
        return contents

    def decoded(text: Any) -> Any:
        if not isinstance(text, str) or text.isascii():
            return text
        return Source(source.name, text.encode("latin-1"), source.encoding).text()

    for values in contents.columns.values():
        if values.dtype == object:
            values[:] = list(map(decoded, values))
    return contents._replace(columns={decoded(h): v for h, v in contents.columns.items()})


def _read_geopackage(source: Source, copy: Path) -> Contents:
    import pyogrio

    copy.write_bytes(source.data)
    with closing(sqlite3.connect(copy, isolation_level=None)) as database:
        # Views, triggers and virtual tables are programs, and can name other files.
        database.execute("PRAGMA writable_schema = ON")
        database.execute(
            "DELETE FROM sqlite_master WHERE sql NOT LIKE 'CREATE TABLE %' "
            "AND sql NOT LIKE 'CREATE INDEX %' AND sql NOT LIKE 'CREATE UNIQUE INDEX %'"
        )
        tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
        if "gpkg_contents" not in tables or not source.data.startswith(b"GP", 68):
            raise InputError(f"{source.name} is a database, but not a GeoPackage")
        listed = database.execute("SELECT table_name, data_type FROM gpkg_contents").fetchall()
    names = [name for name, kind in listed if name in tables and kind == "features"]
    others = [name for name, kind in listed if name in tables and kind == "attributes"]
    layer = _choose(names + others if source.sheet in others or not names else names, source)
    contents, numbers = _through_gdal(str(copy), source.name, layer=layer)
    with warnings.catch_warnings(action="ignore"):
        key = pyogrio.read_info(str(copy), layer=layer)["fid_column"]
    columns = contents.columns | ({key: numbers} if key else {})
    return contents._replace(columns=columns, layer=layer)


def _read_geojson(source: Source, copy: Path) -> Contents:
    text, survey = source.text(), _Survey(source.name)
    if text.count("[") > GEOJSON_CORNERS.most + text.count("{"):  # Parsed, they would fill memory.
        raise GEOJSON_CORNERS.passed(place=source.name)
    if text.lstrip().startswith("["):
        kind, key = ("Feature", "features") if '"Feature"' in text else ("Geometry", "geometries")
        text = f'{{"type": "{kind}Collection", "{key}": {text}}}'
    try:
        root = json.loads(text, object_pairs_hook=survey.visit)  # It takes the NaN of pandas.
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"{source.name} is not valid JSON: {error}") from None
    if not isinstance(root.get("type"), str) or root["type"] == "Topology":
        raise InputError(f"{source.name} is JSON, but not a GeoJSON feature or geometry")
    copy.write_text(text, encoding="utf-8")
    del text
    contents, numbers = _through_gdal(f"GeoJSON:{copy}", source.name, DATE_AS_STRING="YES")
    read = sum(geometry is not None for geometry in contents.geometries)
    if read < survey.geometries or len(numbers) < len(root.get("features") or ()):
        raise InputError(f"{source.name} has a feature that is not valid GeoJSON")
    if survey.has_feature_ids:
        contents.columns["feature id"] = contents.columns.pop("id", numbers)
    if len(survey.systems) > 1:
        raise InputError(f"{source.name} declares several coordinate systems; split it by system")
    return contents._replace(declared=next(iter(survey.systems), None))


class _Survey:
    """A pass over GeoJSON for what GDAL would hide: it takes an unknown system for degrees,
    fetches one that is given as a link, and passes over what it cannot read."""

    def __init__(self, name: str) -> None:
        self.name, self.systems = name, set[str]()
        self.features = self.geometries = 0
        self._numbered = self._has_id_property = False

    @property
    def has_feature_ids(self) -> bool:
        return self._numbered and not self._has_id_property

    def visit(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        for key, value in pairs:
            if isinstance(value, dict) and key.lower().partition("\0")[0] == "crs":
                self.systems.add(named_system(value, self.name))
        found = dict(pairs)
        if found.get("type") != "Feature" or "geometry" not in found:
            return found
        self.features += 1
        FEATURES.enforce(self.features, place=self.name)
        self.geometries += found["geometry"] is not None
        self._numbered |= "id" in found
        if isinstance(facts := found.get("properties"), dict):
            self._has_id_property |= "id" in facts or "ID" in facts
        return {"type": "Feature"}


def named_system(member: Mapping[str, Any], name: str) -> str:
    """The code in GeoJSON's `crs` member."""
    match member:
        case {"properties": {"name": str(code)}} if _CODE.fullmatch(code):
            kinds: tuple[Any, ...] = ("name", None)
        case {"properties": {"code": int(number)}}:
            code, kinds = f"EPSG:{number}", ("EPSG",)
        case _:
            code, kinds = "", ()
    if member.get("type") not in kinds or member.keys() - {"type", "properties"}:
        raise InputError(
            f"{name}: its crs is not a known coordinate system's code, such as EPSG:25832, and "
            "links are never followed; remove it, and give `crs`",
            "crs",
        )
    return code
