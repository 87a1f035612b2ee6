"""Runs Queries: figloop's own in this process, and anyone else's in the sandbox."""

import os
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyConnection
from pydantic import BaseModel
from sqlglot import exp

from figloop.blocking import in_daemon_thread
from figloop.errors import SandboxError
from figloop.queries import worker
from figloop.queries.query import Query
from figloop.queries.rewriting import NUMBERED, ROW
from figloop.render.scene import Column as Numbers
from figloop.sandbox.jobs import run_job
from figloop.sandbox.policy import Limits, Policy
from figloop.sandbox.worker.packing import unpack
from figloop.tables.table import Table, as_text, holds_text

LIMITS = Limits(seconds=10, are_fixed=True)
_NUMBERING = (NUMBERED, ROW)


class Column(BaseModel):
    kind: Literal["date", "number", "text", "rows"]
    numbers: Numbers
    """Milliseconds since 1970, places in `labels`, or the numbers of rows with one list after another."""
    labels: list[str] = []
    lengths: Numbers | None = None

    def cells(self) -> "pd.Series[Any]":
        is_blank = np.isnan(self.numbers)
        if self.kind == "date":
            return pd.Series(np.nan_to_num(self.numbers).astype("int64").astype("M8[ms]")).mask(is_blank)
        if self.kind == "text":
            labels = np.array([*self.labels, None], dtype=object)
            return pd.Series(labels[np.where(is_blank, -1, self.numbers).astype(np.intp)], dtype=object)
        return pd.Series(self.numbers)


class Answer(BaseModel):
    error: str | None = None
    names: list[str] = []
    columns: list[Column] = []


async def run(queries: Sequence[Query]) -> list[Answer]:
    ours, theirs = ([query for query in queries if query.is_trusted == trust] for trust in (True, False))
    answers = dict(zip(ours, await in_daemon_thread(run_here, ours) if ours else [], strict=True))
    answers |= zip(theirs, await _run_in_the_sandbox(theirs) if theirs else [], strict=True)
    return [answers[query] for query in queries]


def run_here(queries: Sequence[Query]) -> list[Answer]:
    assert all(query.is_trusted for query in queries)
    with _database(os.getpid()).cursor() as connection:
        found = worker.answers(connection, [query.sql for query in queries], _tables_for(queries), _NUMBERING)
    answers = [Answer.model_validate(answer) for answer in found]
    if any(answer.error for answer in answers):  # Some errors leave a database unusable.
        _database.cache_clear()
    return answers


@cache
def _database(pid: int) -> DuckDBPyConnection:
    """Opening one takes longer than most queries. It stays empty: each connection sees only its own tables."""
    return worker.connect()


async def _run_in_the_sandbox(queries: Sequence[Query]) -> list[Answer]:
    try:
        with tempfile.TemporaryDirectory(prefix="figloop-") as folder:
            files = await in_daemon_thread(_written, queries, Path(folder))
            done = await run_job(
                "queries.worker",
                "",
                Policy({file.name: file for file in files.values()}, limits=LIMITS),
                ["pyarrow", "duckdb"],
                statements=[query.sql for query in queries],
                tables={name: file.name for name, file in files.items()},
                numbering=_NUMBERING,
            )
        if not done.ended_badly:
            return [Answer.model_validate(answer) for answer in unpack(done.result)["answers"]]
        problem = f"the query {done.ended_badly}"
    except (SandboxError, OSError, ValueError) as error:
        problem = str(error)
    return [Answer(error=problem)] * len(queries)


def _written(queries: Sequence[Query], folder: Path) -> dict[str, Path]:
    files = {}
    for number, (name, table) in enumerate(_tables_for(queries).items()):
        files[name] = folder / f"{number}.arrow"
        with pa.ipc.new_file(str(files[name]), table.schema) as writer:
            writer.write_table(table)
    return files


def _tables_for(queries: Sequence[Query]) -> dict[str, Any]:
    """Only the columns that the queries may read."""
    wanted, tables = defaultdict[str, set[str]](set), dict[str, Table]()
    for query in queries:
        names = {node.name.lower() for node in query.tree.find_all(exp.Identifier)}
        reads_all = _reads_unnamed_columns(query)
        for variable, table in query.tables.items():
            if variable in names or variable + NUMBERED in names:
                tables[variable] = table
                # DuckDB renames a column that differs from an earlier one only in case.
                needs_all = reads_all or len({name.lower() for name in table.kinds}) < len(table.kinds)
                wanted[variable] |= {name for name in table.kinds if needs_all or name.lower() in names}
    return {variable: _as_arrow(table, wanted[variable]) for variable, table in tables.items()}


def _reads_unnamed_columns(query: Query) -> bool:
    """Most stars only pass columns on to a later step, which names those that it wants."""
    starred = [select for select in query.tree.find_all(exp.Select) if select.is_star]
    compares_whole_rows = any(select.args.get("distinct") or select.args.get("group") for select in starred)
    is_natural = any(join.method for join in query.tree.find_all(exp.Join))
    goes_by_place = query.tree.find(exp.Columns, exp.SetOperation, exp.PositionalColumn) is not None
    has_a_pivot = any(not pivot.args.get("unpivot") for pivot in query.tree.find_all(exp.Pivot))
    return query.tree.is_star or compares_whole_rows or is_natural or goes_by_place or has_a_pivot


def _as_arrow(table: Table, wanted: set[str]) -> Any:
    names = [name for name in table.kinds if name in wanted] or list(table.kinds)[:1]
    return pa.table([pa.array(_for_duckdb(table.frame[name]), from_pandas=True) for name in names], names=names)


def _for_duckdb(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    if isinstance(cells.dtype, pd.DatetimeTZDtype):
        return pd.Series(cells.dt.tz_localize(None))
    is_mixed = cells.dtype == object and not holds_text(cells)
    return as_text(cells) if is_mixed or isinstance(cells.dtype, pd.CategoricalDtype | pd.PeriodDtype) else cells
