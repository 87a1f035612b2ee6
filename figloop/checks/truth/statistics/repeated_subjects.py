from collections.abc import Iterator

import numpy as np

from figloop.accounts.account import Account
from figloop.accounts.printed.sourced import REPEATED_SUBJECTS
from figloop.checks.evidence import Evidence
from figloop.checks.figure_words import panel_box
from figloop.checks.part_names import in_panel
from figloop.checks.rule import Fault, Rule
from figloop.checks.truth.statistics.faults import faults_of
from figloop.text import quoted

_ADVICE = "Take each subject's mean first, or use a paired test or a model of repeated measures"
_MOST_VALUES = 12


def check(evidence: Evidence) -> Iterator[Fault]:
    if evidence.audit is None or any(doubt.code == REPEATED_SUBJECTS for doubt in evidence.doubts):
        return
    yield from faults_of(REPEATED_SUBJECTS, _ADVICE)(evidence)
    counted = [number.counted for number in evidence.audit.numbers if number.counted]
    for panel, accounts in evidence.accounts_by_panel.items():
        for account in filter(_has_error_bars_of_a_mean, accounts):
            if repeats := _repeats_behind(account, counted):
                kind = min(_kinds_of_error_bars(account))
                name = f"the {kind} of {quoted(account.drawn.title)}{in_panel(evidence.scene, panel)}"
                box = panel_box(evidence.scene, account.drawn)
                yield Fault(panel, f"{name} {repeats}. {_ADVICE}", box, parts=[account.drawn.mark])
                break


def _has_error_bars_of_a_mean(account: Account) -> bool:
    """Those that shrink with the number of rows, as an SD does not."""
    kinds = _kinds_of_error_bars(account)
    return account.verified and bool(kinds) and kinds <= {"SEM", "CI"}


def _kinds_of_error_bars(account: Account) -> frozenset[str]:
    return account.spreads or frozenset(interval.kind for interval in account.intervals if not account.model)


def _repeats_behind(account: Account, counted: list[str]) -> str:
    from figloop.accounts.statistics.subjects import repeats_in, subjects_of  # They need pandas.

    result, view, sizes = account.result, account.view, account.group_sizes
    if result is None or view is None or account.shown is None or sizes is None or not subjects_of(view.table, counted):
        return ""
    for place in range(min(len(account.shown), _MOST_VALUES)):
        rows = result.rows_behind(account.shown[place : place + 1])
        repeats = repeats_in(view.table, rows, counted) if rows is not None else None
        # A Query that takes each subject's mean first has as many values as subjects.
        if repeats and np.nan_to_num(sizes[place]) > repeats.subjects:
            return str(repeats)
    return ""


RULE = Rule(
    REPEATED_SUBJECTS,
    "error",
    "A test, a standard error or a confidence interval counts several values of one subject as independent.",
    "Needs `--data`. A subject is a value of a column that is named for people or animals, or that a printed n counts. "
    "If its rows are independent, say so with `--read-as COLUMN=every-row`.",
    "Nothing: the coder must take each subject's mean, or model the repeats.",
    check,
)
