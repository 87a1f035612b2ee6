"""Tells from its first bytes what a file is, if it is none that tables are read from."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from figloop.errors import InputError

START = 600
"""So many bytes tell every kind."""


class FileKind(NamedTuple):
    signature: bytes
    """A pattern for the start of the file."""
    what: str
    advice: str

    def starts(self, content: bytes) -> bool:
        return bool(re.match(self.signature, content[:START], re.DOTALL))


_AS_CSV = "Save its table as CSV or Excel."
_BY_ITS_PATH = "Give it unpacked and by its path, as in shop.db#orders."
_FOR_A_MODEL = "Give it by its path to `figloop plot`, with a model coder, whose script can read it."
_NO_PICKLES = "Loading one can run code, so figloop never does. Save it as Parquet or .npy."
_UNPACK = "Unpack it first: of archives, figloop reads .gz and .zip."


def _through(reader: str) -> str:
    return f"Read it with {reader} and pass the DataFrame, or save it as CSV."


DUCKDB = FileKind(rb".{8}DUCK.{3}\0", "a DuckDB database", _BY_ITS_PATH)
NPY = FileKind(rb"\x93NUMPY", "a NumPy array", _FOR_A_MODEL)
HDF5 = FileKind(rb"\x89HDF\r\n", "an HDF5 or netCDF file", _FOR_A_MODEL)
NETCDF = FileKind(rb"CDF[\x01\x02\x05]", "a netCDF file", _FOR_A_MODEL)
IMAGE = FileKind(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II[*+]\0|MM\0[*+]|RIFF.{4}WEBP|BM.{4}\0{4}", "an image", _FOR_A_MODEL
)
_KINDS = (
    DUCKDB,
    NPY,
    HDF5,
    NETCDF,
    IMAGE,
    FileKind(rb"SQLite format 3\0", "a SQLite database", _BY_ITS_PATH),
    FileKind(rb"%PDF", "a PDF", _AS_CSV),
    FileKind(rb"\{\\rtf", "an RTF document", _AS_CSV),
    FileKind(rb"\x80[\x02-\x05]", "a pickle", _NO_PICKLES),
    FileKind(rb"ARROW1\0|FEA1.?\0", "an Arrow or Feather file", _through("pandas.read_feather")),
    FileKind(rb"ORC[\0-\x08\x11]", "an ORC file", _through("pandas.read_orc")),
    FileKind(rb"Obj\x01", "an Avro file", _through("polars.read_avro")),
    FileKind(rb"<stata_dta>|[\x6e-\x73][\x01\x02]\x01\0", "a Stata file", _through("pandas.read_stata")),
    FileKind(rb"\$FL[23]@", "an SPSS file", _through("pandas.read_spss")),
    FileKind(rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}", "a SAS file", _through("pandas.read_sas")),
    FileKind(rb"RD[AX][23]\n|X\n\0\0\0[\x02\x03]", "an R data file", "Save its table from R with write.csv."),
    FileKind(rb"MATLAB \d\.\d MAT-file", "a MATLAB file", "Read it with scipy.io.loadmat and pass the arrays."),
    FileKind(rb"SIMPLE  =  ", "a FITS file", "Read it with astropy.io.fits and pass the array."),
    FileKind(rb"GRIB.{3}[\x01\x02]|\x0e\x03\x13\x01", "a GRIB or HDF4 file", "Convert it to netCDF."),
    FileKind(rb"\0\0\x27\x0a\0{4}", "a shapefile", "Convert it to GeoJSON, as with ogr2ogr."),
    FileKind(rb"\0\x01\0\0Standard (Jet|ACE)", "an Access database", _AS_CSV),
    FileKind(rb"PGDMP[\0-\x08]", "a PostgreSQL dump", "Restore it, and save the table as CSV."),
    FileKind(
        rb"RIFF.{4}(WAVE|AVI )|\0\0\0.ftyp|ID3[\x02-\x04]|OggS\0", "a sound or a video", "Pass its values as an array."
    ),
    FileKind(rb"BZh\d1AY&SY", "a bzip2 archive", _UNPACK),
    FileKind(rb"\xfd7zXZ", "an xz archive", _UNPACK),
    FileKind(rb"\x28\xb5\x2f\xfd", "a Zstandard archive", _UNPACK),
    FileKind(rb"7z\xbc\xaf", "a 7-Zip archive", _UNPACK),
    FileKind(rb"Rar!\x1a", "a RAR archive", _UNPACK),
    FileKind(rb".{256}\0ustar[\0 ]", "a tar archive", _UNPACK),
    FileKind(rb"version https://git-lfs\.", "a Git LFS pointer", "Fetch the file itself with `git lfs pull`."),
)
_PACKAGES = (
    (r"word/document\.xml", "a Word document", _AS_CSV),
    (r"ppt/presentation\.xml", "a PowerPoint presentation", _AS_CSV),
    (r"Index/Document\.iwa", "a Numbers, Pages or Keynote document", _AS_CSV),
    (r"[^/]+/data\.pkl", "a PyTorch pickle", _NO_PICKLES),
)


def holds_arrays(content: bytes) -> bool:
    """Its start is enough."""
    return is_npz(content) or any(kind.starts(content) for kind in (NPY, HDF5, NETCDF, IMAGE))


def is_npz(content: bytes) -> bool:
    """A zip archive, whose header names a NumPy array first."""
    first_name = content[30 : 30 + int.from_bytes(content[26:28], "little")]
    return content.startswith(b"PK\3\4") and first_name.endswith(b".npy")


def refuse_other_kinds(name: str, content: bytes) -> None:
    for kind in _KINDS:
        if kind.starts(content):
            raise InputError(f"{name} is {kind.what}, not a table. {kind.advice}")


def refuse_other_packages(name: str, members: Sequence[str]) -> None:
    """Of the kinds that are zip archives."""
    if members and all(member.endswith(".npy") for member in members):
        raise InputError(f"{name} is a set of NumPy arrays, not a table. {_FOR_A_MODEL}")
    for pattern, what, advice in _PACKAGES:
        if any(re.fullmatch(pattern, member) for member in members):
            raise InputError(f"{name} is {what}, not a table. {advice}")
