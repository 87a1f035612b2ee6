"""The source data that journals ask for: a sheet for each panel, with what it draws and the rows behind that."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from figloop.accounts.account import Account
from figloop.accounts.drawn import drawn_in
from figloop.captions.headings import axis_labels, kind_of, plain
from figloop.checks.evidence import Evidence
from figloop.checks.listed_values import as_a_series
from figloop.render.scene import Scene
from figloop.render.series import as_text
from figloop.runs.workbook import Block
from figloop.tables.private_columns import private_columns
from figloop.text import listing

if TYPE_CHECKING:
    from figloop.accounts.table_view import TableView

MOST_ROWS = 50_000


def source_data(evidence: Evidence) -> dict[str, list[Block]]:
    """By the name of each sheet."""
    scene, panels = evidence.scene, defaultdict[str, list[Account]](list)
    for account in evidence.accounts or [Account(drawn) for drawn in drawn_in(scene, evidence.series)]:
        panels[account.drawn.series[0].panel].append(account)
    return {
        f"Panel {plain(name)}" if len(panels) > 1 else "Figure": [*_drawn_values(own, scene), *_rows_behind(own)]
        for name, own in panels.items()
    }


def _drawn_values(accounts: Sequence[Account], scene: Scene) -> Iterator[Block]:
    """Series of one kind, on the same axes, share a table."""
    alike = defaultdict[tuple[str, str, str], list[pd.DataFrame]](list)
    for account in accounts:
        if not account.drawn.is_outline:
            alike[kind_of(account), *axis_labels(scene, account.drawn)].append(_values_of(account, scene))
    for (kind, x_label, y_label), frames in alike.items():
        if frames[1:]:  # Such as one line for each subject, which nothing else would tell apart.
            frames = [own.fillna({"series": f"series {number}"}) for number, own in enumerate(frames, 1)]
        values = pd.concat(frames).dropna(axis="columns", how="all")
        labels = {"x": x_label or "x", "y": y_label or "value"}
        if kind == "boxes":
            labels["y"] = f"median of {y_label}" if y_label else "median"
        yield _block(f"The {kind}, as drawn", values.rename(columns=labels), "values.csv")


def _values_of(account: Account, scene: Scene) -> pd.DataFrame:
    drawn = account.drawn
    places = as_a_series(drawn, scene).x_text
    columns = {
        "series": plain(drawn.name) or None,
        "x": drawn.x if places == as_text(drawn.x, None) else [plain(place) for place in places],
        "second axis": drawn.cell_y,
        "share" if drawn.shape == "wedge" else "y": drawn.values,
        "n": account.group_sizes,
    }
    spread = " or ".join(sorted(account.spreads))
    for name, pair in (("quartile", drawn.hinges), (f"end ({spread})" if spread else "end", drawn.ends)):
        if pair:
            columns |= {f"lower {name}": pair[0], f"upper {name}": pair[1]}
    return pd.DataFrame(columns)


def _rows_behind(accounts: Sequence[Account]) -> Iterator[Block]:
    """The workbook is meant to be published, so it has only the columns that were used, and no private ones."""
    by_table = defaultdict["TableView", list[Account]](list)
    for account in accounts:
        if account.verified and account.view and account.rows is not None and _sums_rows_up(account):
            by_table[account.view].append(account)
    for view, own in by_table.items():
        table, rows = view.table, np.logical_or.reduce([account.rows for account in own if account.rows is not None])
        read = [column for account in own if account.query for column in account.query.columns_read]
        used = {column.name for column in read if column.table is table}
        private = [name for name in private_columns(table) if name in used]
        names = [name for name in table.kinds if name in used and name not in private]
        without = f", without {listing(private)}, which may identify someone" if private else ""
        if names:
            yield _block(f"The rows of {table.title} behind them{without}", table.frame.loc[rows, names], table.name)


def _sums_rows_up(account: Account) -> bool:
    is_a_summary = account.is_a_histogram or account.model is not None or account.drawn.shape == "box"
    return is_a_summary or (account.query is not None and (account.query.combines_rows or bool(account.form)))


def _block(title: str, frame: pd.DataFrame, whole_in: str) -> Block:
    if len(frame) > MOST_ROWS:
        return Block(f"{title}: more than {MOST_ROWS:,}, so see {whole_in}")
    return Block(title, list(frame.columns), [list(map(_cell, row)) for row in frame.to_numpy(object)])


def _cell(value: object) -> object:
    if value is None or value is pd.NA or value != value:
        return None
    if isinstance(value, pd.Timestamp):
        return value.isoformat(sep=" ").removesuffix(" 00:00:00")
    return value if isinstance(value, int | float) and abs(value) != np.inf else str(value)
