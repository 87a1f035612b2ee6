from functools import cache

import numpy as np
import pandas as pd
import pytest

from figloop.charts.compiler import compile_chart
from figloop.doubts import as_unmet
from figloop.planner.planning import plan
from figloop.tables.reading.frames import table_from_frame
from tests.support.two_engines import in_pandas

_chance = np.random.default_rng(0)
TICKETS = pd.DataFrame(
    {
        "ticket_id": range(300),
        "opened": pd.Timestamp("2023-01-01") + pd.to_timedelta(_chance.integers(0, 730, 300), "D"),
        "team": _chance.choice(["Billing", "Platform", "Mobile"], 300),
        "priority": _chance.choice(["low", "medium", "high"], 300),
        "client_id": _chance.integers(1, 40, 300),
        "wait_minutes": _chance.gamma(2, 9, 300).round(1),
        "cost_eur": _chance.gamma(2, 20, 300).round(2),
        "calls": _chance.integers(1, 30, 300),
        "effort": _chance.gamma(2, 2, 300),
        "escalated": _chance.choice(["yes", "no"], 300),
    }
)


@cache
def _tickets():
    return table_from_frame(TICKETS, "tickets.csv")


class Conversation:
    """The last Chart of some requests, what was left unmet on the way, and the values that it draws."""

    def __init__(self, *requests, **frames):
        tables = [table_from_frame(frame, f"{name}.csv") for name, frame in frames.items()] or [_tickets()]
        self.tables = tables
        self.charts, self.unmet, self.codes, self.unused = [], [], [], []
        for request in requests:
            self.plan = plan(tables, request, self.charts)
            self.charts.append(self.plan.chart)
            self.compiled = compile_chart(self.plan.chart, tables)
            self.unmet += [*map(as_unmet, self.plan.doubts), *self.compiled.as_draft("", "").unmet]
            self.unused += self.plan.unknown
            self.codes += [doubt.code for doubt in self.plan.doubts]

    @property
    def values(self):
        return _values_of(self.compiled)

    def answered(self, choice):
        """The values after a choice of the first Doubt, given by its number or by a word of its text."""
        options = self.plan.doubts[0].options
        option = options[choice - 1] if isinstance(choice, int) else next(it for it in options if choice in it.text)
        return _values_of(compile_chart(self.plan.chart.changed(**option.change or {}), self.tables))


def _values_of(compiled):
    panel = compiled.panels[0]
    shown = panel.drawing.shown[0]
    return in_pandas(panel.plot, shown).set_index(list(shown.keys))[shown.column].dropna().to_dict()


@pytest.fixture
def ask():
    return Conversation
