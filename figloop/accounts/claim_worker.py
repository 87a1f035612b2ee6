"""Runs claims in DuckDB. This is a job for the sandbox, which is what limits its time and memory."""

import json
import re
from contextlib import suppress
from functools import partial
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa

MAX_ROWS = 200_000
_ROW = "figloop row number"
_SETTINGS: dict[str, Any] = {
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "threads": 1,
    "memory_limit": "1GB",
    "temp_directory": "",
    "lock_configuration": True,
}


def prepare(order: dict[str, Any]) -> Any:
    """DuckDB reads the machine's limits as it starts, which the guards would forbid."""
    return partial(run_claims, duckdb.connect(config=_SETTINGS))


def run_claims(database: duckdb.DuckDBPyConnection, order: dict[str, Any], scratch: str) -> dict[str, Any]:
    tables = {name: pa.ipc.open_file(pa.memory_map(file)).read_all() for name, file in order["tables"].items()}
    results = []
    for query in order["queries"]:
        try:
            results.append(_result(database, query, tables))
        except (duckdb.Error, pa.ArrowException, ValueError, MemoryError, RecursionError) as error:
            results.append({"error": str(error).partition("\nLINE")[0][:300] or "it ran out of memory"})
    return {"results": results}


def _result(database: duckdb.DuckDBPyConnection, query: str, tables: dict[str, Any]) -> dict[str, Any]:
    tree = json.loads(database.execute("SELECT json_serialize_sql(?)", [query]).fetchall()[0][0])
    if tree["error"] or len(tree["statements"]) != 1:
        raise ValueError(tree.get("error_message") or "a claim is one SELECT")

    def run(sql: str, versions: dict[str, Any], most: int = MAX_ROWS + 1) -> Any:
        for name, table in versions.items():
            database.register(name, table)
        return database.sql(sql).limit(most).to_arrow_table()

    answer = run(query, tables)
    if answer.num_rows > MAX_ROWS:
        raise ValueError(f"it gives more than {MAX_ROWS:,} rows")
    with suppress(duckdb.Error):
        if answer.num_rows and answer.equals(run(query, {name: table.slice(0, 0) for name, table in tables.items()})):
            raise ValueError("it reads no table")
    node = tree["statements"][0]["node"]
    result = {"names": answer.column_names, "columns": [_plain(each) for each in answer.columns]}
    named = node.get("from_table", {}).get("table_name", "").lower()
    if named in tables and not node["cte_map"]["map"]:
        result |= {"table": named, "expressions": [_sql(database, tree, [each]) for each in node["select_list"]]}
        with suppress(duckdb.Error):
            table = tables[named]
            kept = np.ones(table.num_rows, dtype=bool)
            if node["where_clause"]:
                numbered = {**tables, named: table.append_column(_ROW, pa.array(np.arange(table.num_rows, dtype="i4")))}
                only_rows = _sql(
                    database, tree, [{"class": "COLUMN_REF", "type": "COLUMN_REF", "column_names": [_ROW]}], where=True
                )
                kept[:] = False
                kept[run(only_rows, numbered, table.num_rows).column(0).to_numpy()] = True
            result["rows"] = np.packbits(kept).tobytes()
    return result


def _sql(database: duckdb.DuckDBPyConnection, tree: Any, expressions: list[Any], *, where: bool = False) -> str:
    """Those expressions as text; with `where`, as a query of the rows that the claim keeps."""
    node = tree["statements"][0]["node"] | {"select_list": [each | {"alias": ""} for each in expressions]}
    node |= {"modifiers": [], "group_expressions": [], "group_sets": [], "having": None, "qualify": None}
    node |= {"aggregate_handling": "STANDARD_HANDLING"} | ({} if where else {"where_clause": None})
    changed = json.dumps(tree | {"statements": [{"node": node}]})
    sql = str(database.execute("SELECT json_deserialize_sql(?)", [changed]).fetchall()[0][0])
    return sql if where else re.sub(r"(?s)^SELECT (.*) FROM .*", r"\1", sql)


def _plain(column: Any) -> dict[str, Any]:
    kind = column.type
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        seconds = column.cast(pa.timestamp("us"), safe=False).cast(pa.int64()).cast(pa.float64(), safe=False)
        return {"kind": "date", "numbers": seconds.to_numpy() / 1e6}
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return {"kind": "number", "numbers": column.cast(pa.float64(), safe=False).to_numpy()}
    return {"kind": "text", "texts": [None if each is None else str(each)[:300] for each in column.to_pylist()]}
