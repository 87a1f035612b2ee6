"""Recognises the rows of a heatmap of correlations."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from figloop.accounts.account import Account
from figloop.accounts.comparison import UNLIKELY, compare
from figloop.accounts.drawn import Drawn
from figloop.accounts.keys import UNKNOWN, Key
from figloop.accounts.table_view import TableView


def as_correlations(view: TableView, drawn: Drawn) -> Iterator[Account]:
    numbers = [name for name, kind in view.table.kinds.items() if kind == "number"]
    key = Key("column", None, "text", np.array(numbers, dtype=object))
    if drawn.shape != "field" or not view.mentions("corr") or not view.may_spend(view.size * len(numbers)):
        return
    labelled, (own,) = key.places(drawn), key.places_named([drawn.name])
    for place, expected in enumerate(view.correlations if len(numbers) <= 40 else ()):
        comparison = compare(drawn, key, labelled, expected, (1.0,))
        if comparison.outcome != "differs" and (comparison.chance < UNLIKELY or place == own):
            other = numbers[place] if own not in (place, UNKNOWN) else None
            is_right = comparison.outcome == "agrees" and own == place
            account = Account(drawn, f"correlation of {numbers[place]} with each column", "recognition", is_right, view)
            yield replace(account, key=key, expected=expected, comparison=comparison, holds_group=other)
