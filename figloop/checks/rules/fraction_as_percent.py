import re
from collections.abc import Iterator

import numpy as np

from figloop.accounts.account import Account
from figloop.checks.evidence import Evidence
from figloop.checks.figure_words import letter_of, panel_box, value_label
from figloop.checks.part_names import in_panel
from figloop.checks.printed_numbers import printed
from figloop.checks.rule import Fault, Rule
from figloop.render.scene import Scene

_PERCENT = re.compile(r"(?i)(?<![\d ])\s*%|^%|[(\[ ]%(?!\s*(CI|conf))(?<!\d %)|percent(?!ile)|\bpct\b")
_IN_PERCENT = re.compile(r"(?i)%|pct|percent")
_MAKES_FRACTIONS = re.compile(
    r"[\w\])] ?/ ?[a-zA-Z(]|\.div\(|normalize|pct_change|(==|[<>]|\.(eq|ne|[gl][te]|isin|isna|notna)\().*mean\("
)
_FRACTION = re.compile(r"(?i)frac|share|proportion|ratio|prob")


def check(evidence: Evidence) -> Iterator[Fault]:
    scene = evidence.scene
    for panel in dict.fromkeys(each.drawn.panel for each in evidence.accounts):
        accounts = [each for each in evidence.accounts if each.drawn.panel == panel and each.drawn.shape != "wedge"]
        if not accounts or (factor := _shown_as_percent(scene, accounts[0])) is None:
            continue
        largest = max(np.abs(each.drawn.values).max() for each in accounts)
        forms = {each.form if each.basis == "chart" else "" for each in accounts}
        if forms <= {"share", "rate", "growth"} and factor == 100:
            problem = "percentages, which its format multiplies by 100 again"
        elif forms == {"ratio"} and factor == 1 and largest < 2:
            problem = f"a ratio, up to {largest:.3g}: set percent in its number format, and it is multiplied by 100"
        elif "" not in forms:
            continue  # A Chart's shares and rates are in percent, however small.
        elif 0 < largest <= 1 and factor == 1 and any(_is_a_fraction(each, accounts, evidence) for each in accounts):
            problem = f"fractions, up to {largest:.3g}: multiply them by 100, or format the axis as percent of 1"
        elif (
            factor == 100
            and largest > 1
            and all(e.form == "share" and e.comparison and e.comparison.scale == 100 for e in accounts)
        ):
            problem = "percentages, which its format multiplies by 100 again"
        else:
            continue
        yield Fault(
            panel, f"the axis marked %{in_panel(scene, panel)} shows {problem}", panel_box(scene, accounts[0].drawn)
        )


def _shown_as_percent(scene: Scene, account: Account) -> float | None:
    """By how much its tick labels multiply the values, if the axis is marked %."""
    drawn, axis = account.drawn, account.drawn.value_axis
    label = value_label(scene, drawn)
    if axis is None:
        bars = [index for index, each in enumerate(scene.panels) if each.kind == "colorbar"]
        has_signs = any(
            "%" in text.content for text in scene.texts if text.panel in bars and text.role.endswith("tick")
        )
        return 1 if _PERCENT.search(label) and not has_signs else None
    letter = letter_of(scene, drawn, axis)
    sharing = [index for index, each in enumerate(scene.panels) if each.axis(letter).shared == axis.shared]
    ticks = [printed(text) for text in scene.texts if text.panel in sharing and text.role == f"{letter}tick"]
    numbers = [abs(each.value) for each in ticks if each and each.value]
    if (
        not numbers
        or axis.scale != "linear"
        or not (_PERCENT.search(label) or any(each and each.is_percent for each in ticks))
    ):
        return None
    return float(100 ** round(np.log10(max(numbers) / max(map(abs, axis.limits))) / 2))


def _is_a_fraction(account: Account, accounts: list[Account], evidence: Evidence) -> bool:
    """Values below 1 may truly be less than one percent."""
    view, measure, scale = account.view, account.measure, account.comparison.scale if account.comparison else 1
    if account.form in ("share", "growth"):
        return scale == 1
    if view is not None and measure is not None:
        cells = view.numbers(measure)
        is_a_flag = np.isin(cells[np.isfinite(cells)], (0, 1)).all()
        is_named_so = _FRACTION.search(measure) and not _IN_PERCENT.search(measure + view.table.units.get(measure, ""))
        return scale == 1 and bool(is_a_flag or (is_named_so and np.nanmax(cells) <= 1))
    code = re.sub(r"\"[^\"\n]*\"|'[^'\n]*'|#.*|dpi\s*=\s*100", "x", evidence.source)
    if re.search(r"\b100\b|1e2", code):
        return False
    columns = [name for table in evidence.tables for name in table.kinds if name in evidence.source]
    is_computed_so = _MAKES_FRACTIONS.search(code) and not any(map(_IN_PERCENT.search, columns))
    return bool(is_computed_so or np.isclose(sum(each.drawn.values.sum() for each in accounts), 1))


RULE = Rule(
    "fraction-as-percent",
    "error",
    "An axis is marked % but shows fractions of 1.",
    "Needs `--data`, to tell a share of 0.4 from a value that truly is 0.4%. Ticks that are formatted as percent of 1 "
    "are right.",
    "Nothing: the coder must multiply by 100, or change the label.",
    check,
)
