"""Looks into a file's bytes with the library for its kind. No pickle is loaded, and no other file is opened."""

import io
import json
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from typing import IO, Any

import numpy as np

from figloop.errors import InputError
from figloop.tables.arrays.contents import Array, Contents
from figloop.tables.reading import file_kinds
from figloop.text import count_of, listing, literal, shorten

_MEANINGS = ("units", "long_name", "standard_name", "calendar")
_CODING = ("scale_factor", "add_offset", "_FillValue", "missing_value")
_FEATURES_SAMPLED = 200
_PADDING = bytes(2**13)
"""netCDF4 reads past the end of a small file in memory, and then fails."""


def read_arrays(name: str, content: bytes) -> Contents | None:
    """None if the file is of no such kind."""
    if file_kinds.is_npz(content):
        return _npz(name, content)
    readers = {
        file_kinds.NPY: _npy,
        file_kinds.NETCDF: _classic_netcdf,
        file_kinds.HDF5: _hdf5,
        file_kinds.IMAGE: _image,
    }
    for kind, read in readers.items():
        if kind.starts(content):
            return read(name, content)
    return _geojson(name, content) if _is_a_map(content) else None


def _npy(name: str, content: bytes) -> Contents:
    array = _saved_array(name, "", partial(io.BytesIO, content))
    return Contents.of("a NumPy array", f"np.load({literal(name)})", [array])


def _npz(name: str, content: bytes) -> Contents:
    archive = zipfile.ZipFile(io.BytesIO(content))
    members = [member for member in archive.namelist() if member.endswith(".npy")]
    arrays = [_saved_array(name, member.removesuffix(".npy"), partial(archive.open, member)) for member in members]
    return Contents.of("NumPy arrays", f"np.load({literal(name)})[NAME]", arrays)


def _saved_array(file_name: str, name: str, opened: Callable[[], IO[bytes]]) -> Array:
    file, formats = opened(), np.lib.format
    is_first_version = formats.read_magic(file) == (1, 0)
    shape, _, dtype = (formats.read_array_header_1_0 if is_first_version else formats.read_array_header_2_0)(file)
    if dtype.hasobject:
        raise InputError(
            f"{file_name} holds Python objects as a pickle. Loading one can run code, so figloop never does. "
            "Save arrays of numbers or of text instead."
        )
    kind = str(dtype) if dtype.names else dtype.name
    return Array(name, shape, kind, lambda: formats.read_array(opened(), allow_pickle=False))


def _classic_netcdf(name: str, content: bytes) -> Contents:
    if content.startswith(b"CDF\5"):  # SciPy cannot read this version.
        return _netcdf(name, content + _PADDING) if find_spec("netCDF4") else _unopened("a netCDF file", "netCDF4")
    from scipy.io import netcdf_file

    with netcdf_file(io.BytesIO(content), maskandscale=True) as file:
        arrays = [
            Array(key, own.shape, own.data.dtype.name, partial(own.__getitem__, ...), own.dimensions, _said_of(own))
            for key, own in file.variables.items()
        ]
        line = f"scipy.io.netcdf_file({literal(name)}, mmap=False, maskandscale=True).variables[NAME][:]"
        return Contents.of("a netCDF file", line, arrays)


def _netcdf(name: str, content: bytes) -> Contents:
    from netCDF4 import Dataset

    def arrays_in(group: Any) -> Iterator[Array]:
        for key, own in group.variables.items():
            path, read = f"{group.path}/{key}".lstrip("/"), partial(own.__getitem__, ...)
            yield Array(path, own.shape, np.dtype(own.dtype).name, read, own.dimensions, _said_of(own))
        for inner in group.groups.values():
            yield from arrays_in(inner)

    with Dataset("in-memory.nc", memory=content) as file:
        return Contents.of("a netCDF file", f"netCDF4.Dataset({literal(name)})[NAME][:]", arrays_in(file))


def _said_of(variable: object) -> dict[str, str]:
    return {key: _text(getattr(variable, key)) for key in _MEANINGS if hasattr(variable, key)}


def _hdf5(name: str, content: bytes) -> Contents:
    """netCDF-4 is HDF5 too, and its own library also unpacks the values."""
    is_netcdf = b"_NCProperties" in content or b"_Netcdf4Dimid" in content
    if is_netcdf and find_spec("netCDF4"):
        return _netcdf(name, content)
    if not find_spec("h5py"):
        return _unopened("a netCDF file", "netCDF4") if is_netcdf else _unopened("an HDF5 file", "h5py")
    import h5py

    arrays = []

    def add(path: str, own: Any) -> None:
        if isinstance(own, h5py.Dataset) and own.shape is not None and not (own.external or own.is_virtual):
            said = {key: _text(own.attrs[key]) for key in (*_MEANINGS, "unit", *_CODING) if key in own.attrs}
            labels = tuple(axis.label for axis in own.dims)
            dimensions = labels if all(labels) else ()
            kind = str(own.dtype) if own.dtype.names else own.dtype.name
            arrays.append(Array(path, own.shape, kind, partial(own.__getitem__, ()), dimensions, said))

    with h5py.File(io.BytesIO(content)) as file:
        file.visititems(add)
        return Contents.of("an HDF5 file", f"h5py.File({literal(name)})[NAME][()]", arrays)


def _unopened(what: str, library: str) -> Contents:
    return Contents(what, remarks=(f"figloop cannot look into it, since {library} is not installed.",))


def _text(value: object) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _image(name: str, content: bytes) -> Contents:
    from PIL import Image, ImageMode

    with Image.open(io.BytesIO(content)) as image:
        mode = ImageMode.getmode(image.mode)
        shape = (image.height, image.width, *([len(mode.bands)] if mode.bands[1:] else []))
        axes = ("row", "column", "channel")[: len(shape)]
        array = Array("", shape, np.dtype(mode.typestr).name, partial(np.asarray, image), axes)
        remarks = []
        if (frames := getattr(image, "n_frames", 1)) > 1:
            remarks.append(f"It has {frames:,} frames, and this is the first.")
        if image.mode == "P":
            remarks.append('Its values are places in a palette, so convert it to "RGBA" to show it.')
        line = f"np.asarray(PIL.Image.open({literal(name)}))"
        return Contents.of(f"a {image.format} image in mode {image.mode}", line, [array], *remarks)


def _is_a_map(content: bytes) -> bool:
    """GeoJSON with only points in it, such as a list of earthquakes, is a table of records."""
    geometries = (feature.get("geometry") for feature in _features(content))
    return any(isinstance(geometry, dict) and geometry.get("type") != "Point" for geometry in geometries)


def _features(content: bytes) -> list[dict[str, Any]]:
    """Empty for a file that is no GeoJSON."""
    if b'"coordinates"' not in content or not content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
        return []
    try:
        found = json.loads(content)
    except (ValueError, RecursionError):
        return []
    if found.get("type") == "FeatureCollection" and isinstance(features := found.get("features"), list):
        return [feature for feature in features if isinstance(feature, dict)]
    if found.get("type") == "Feature":
        return [found]
    return [{"geometry": found}] if "type" in found and "coordinates" in found else []


def _geojson(name: str, content: bytes) -> Contents:
    from shapely import total_bounds
    from shapely.geometry import shape

    features = _features(content)
    shapes = [shape(feature["geometry"]) for feature in features if feature.get("geometry")]
    kinds = listing(f"{count:,} {kind}" for kind, count in Counter(own.geom_type for own in shapes).items())
    west, south, east, north = total_bounds(shapes)
    names = dict.fromkeys(key for feature in features[:_FEATURES_SAMPLED] for key in feature.get("properties") or ())
    remarks = (
        f"{count_of(len(features), 'feature')}: {kinds}.",
        f"x is {west:.6g} to {east:.6g}, and y {south:.6g} to {north:.6g}.",
        f"Their properties: {listing((literal(shorten(key, 60)) for key in names), 40) or 'none'}.",
    )
    line = f'json.load(open({literal(name)}, encoding="utf-8-sig"))'
    return Contents("GeoJSON", line, remarks=remarks)
