import re
from collections.abc import Iterator

import numpy as np

from figloop.accounts.account import Account
from figloop.checks.evidence import Evidence
from figloop.checks.rule import Fault, Rule
from figloop.tables.table import Totals
from figloop.text import listing, quoted


def check(evidence: Evidence) -> Iterator[Fault]:
    for account in evidence.accounts:
        if account.view is None or not account.verified or account.basis == "chart":
            continue
        for column, totals in account.view.table.totals.items():
            if not totals.doubt and _combines(account, column, totals):
                message = (
                    f"{account.description} combines {listing(map(quoted, totals.labels), 3)} in {quoted(column)} "
                    "with the rows that it is the total of: keep either the total or its parts"
                )
                yield Fault(column, message)
                return


def _combines(account: Account, column: str, totals: Totals) -> bool:
    assert account.view is not None
    cells = account.view.table.frame[column]
    is_whole = cells.isin(totals.labels).to_numpy()
    if account.rows is None:  # Only its claim is known.
        words = "|".join(map(re.escape, (column, *totals.labels)))
        return bool(re.search(r"(?i)\b(sum|avg)\(", account.description)) and not re.search(words, account.view.script)
    wholes, parts = account.rows & is_whole, account.rows & ~is_whole & cells.notna().to_numpy()
    if account.drawn.shape == "wedge" or account.form == "share":
        return bool(wholes.any() and parts.any() and (cells[wholes] == totals.grand).any())
    if account.grouping is None or not account.statistics & {"sum", "mean"}:
        return False
    codes = account.grouping.codes
    return bool((np.intersect1d(codes[wholes], codes[parts]) >= 0).any())


RULE = Rule(
    "double-counted",
    "error",
    "A total, such as a row for the World, is added to its own parts.",
    "Needs `--data`, and a verified series. A total that is drawn beside its parts is no fault, except in a pie.",
    "Nothing: the coder must keep either the total or its parts.",
    check,
)
