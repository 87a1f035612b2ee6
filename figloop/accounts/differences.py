"""Says where a series differs from its table."""

import numpy as np

from figloop.accounts.account import Account
from figloop.render.series import as_text
from figloop.text import quoted

_SHOWN = 3


def differences(account: Account, source: str) -> str:
    """The first keys that differ, with both values."""
    drawn, comparison, key, expected = account.drawn, account.comparison, account.key, account.expected
    assert comparison is not None and key is not None and expected is not None
    wrong, parts = np.flatnonzero(comparison.wrong), []
    for place in wrong[:_SHOWN]:
        label = drawn.labels[place] if drawn.labels else as_text(drawn.x[place : place + 1], drawn.x_axis)[0]
        at, true = comparison.labelled[place], comparison.true[place]
        value = expected[at] * comparison.scale if at >= 0 else np.nan
        whose = f" (the value of {quoted(key.text(true))})" if true >= 0 else ""
        theirs = number(value) if np.isfinite(value) else "no such value"
        parts.append(f"{quoted(label)} is drawn as {number(drawn.values[place])}{whose}, and {source} gives {theirs}")
    return "; ".join(parts) + (f"; and {len(wrong) - _SHOWN:,} more differ" if len(wrong) > _SHOWN else "")


def number(value: float) -> str:
    return f"{value:,.0f}" if 1e6 <= abs(value) < 1e15 else f"{value:,.6g}"
