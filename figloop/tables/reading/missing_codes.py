"""Numbers that stand for "no value", such as -99.99 and -9999."""

import re
from collections import Counter, defaultdict
from typing import Literal

import numpy as np

from figloop.configs.table_options import stated
from figloop.tables.column_names import holds_labels, is_money
from figloop.tables.reading.load_steps import LoadSteps, named
from figloop.tables.rounding import Floats
from figloop.text import listing, quoted

_NINES = [float("9" * whole + "." + "9" * part) for whole in range(2, 10) for part in range(4)]
_RUNS = [float(digit * length) for digit in "235678" for length in range(6, 10)]
_LOW = frozenset(-code for code in (*_NINES, *_RUNS, 9.99, 9.999, 777.0, 888.0, 7777.0, 8888.0, 32768.0, 32767.0))
_HIGH = frozenset(_NINES)
_SURVEY = frozenset({-1.0, -2.0, -7.0, -8.0, -9.0, 77.0, 88.0, 97.0, 98.0, 777.0, 888.0, 997.0, 998.0})
"""For "refused" and "does not know". They count only among whole numbers."""
_ANY = _LOW | _HIGH | _SURVEY
_FILL = 1e20
"""NetCDF's and GIS fill values are larger still."""
_PLAINLY_LOW, _PLAINLY_HIGH = -99, 999
_FAR, _VERY_FAR = 3, 10
"""A code's distance from the other cells, in times their span."""
_FAR_ABOVE_A_PRICE = 20
_LONGEST_SCALE = 11
_MOST_CODES = 4
_Verdict = Literal["code", "doubt"] | None
_NUMBER = r"[-+]?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?"
_DECIMAL_COMMA = re.compile(r",(?!\d{3}$)")
"""As in -99,9. A code such as 9,999 may have thousands, and is matched only as it is written."""
_EXPLAINS = re.compile(
    r"(?i)missing|no.?data|not available|unavailable|fill.?value|absent|no value|fehl|manquant|ontbre|mancant|faltante"
)


def mask_codes(loading: LoadSteps, columns: dict[str, Floats]) -> None:
    """`columns` are those of numbers."""
    explained = _explained(loading.remarks)
    ends = {name: _codes_at_the_ends(values) for name, values in columns.items()}
    columns_ending_in = Counter(code for codes in ends.values() for code in codes)
    shared = {code for code, count in columns_ending_in.items() if count > 1}
    columns_by_codes: dict[tuple[float, ...], list[str]] = defaultdict(list)
    for name, values in columns.items():
        are_real = loading.said(name, "codes-missing", "as-is") == "as-is"
        given = _stated_codes(loading, name) + ([] if are_real else explained)
        codes = [code for code in given if (values == code).any()]
        if ends[name] and not (are_real or holds_labels(name)):
            codes += _judged_codes(loading, name, values[~np.isin(values, codes)], ends[name], shared)
        if codes:
            columns_by_codes[tuple(sorted(set(codes)))].append(name)
    for found, names in columns_by_codes.items():
        loading.mask(names, found)
        loading.notes.append(f"read {listing(f'{code:.10g}' for code in found)} in {named(names)} as missing")


def _stated_codes(loading: LoadSteps, name: str) -> list[float]:
    spelled = [_DECIMAL_COMMA.sub(".", code) for code in stated(loading.settings.missing, name)]
    return [float(code) for code in spelled if re.fullmatch(_NUMBER, code)]


def _judged_codes(loading: LoadSteps, name: str, values: Floats, ends: list[float], shared: set[float]) -> list[float]:
    """Those of a column's `ends` that are taken for codes. The `shared` ones are at the ends of other columns too."""
    rest = values[np.isfinite(values) & ~np.isin(values, ends)]
    is_priced = is_money(name) or loading.units.get(name, "%") != "%"
    codes = []
    for code in ends:
        count = (values == code).sum()
        verdict = _verdict(code, rest, count > 1 or code in shared, is_priced) if count else None
        if verdict == "doubt" and not loading.said(name, "codes-missing"):
            question = (
                f"In the column {quoted(name)}, {code:.10g} may be a code for a missing value: "
                f"the other cells run from {rest.min():.10g} to {rest.max():.10g}."
            )
            may_be_a_price = is_priced and bool(code % 1)  # As a refund of 9.99 is.
            readings = ["as-is", "codes-missing"] if may_be_a_price else ["codes-missing", "as-is"]
            if _assume(loading, name, question, readings) == "as-is":
                continue
        if verdict:
            codes.append(code)
    return codes


def _assume(loading: LoadSteps, name: str, question: str, readings: list[str]) -> str:
    """One answer holds for all of a column's codes, so the first Doubt does too."""
    earlier = loading.doubts.get(name)
    if earlier and earlier.code == "missing-code":
        return earlier.options[0].reading or readings[0]
    return loading.ask(name, "missing-code", question, readings)


def _explained(remarks: str) -> list[float]:
    """The codes that stand near a word such as "missing" in the text around the table."""
    near = " ".join(remarks[max(0, word.start() - 60) : word.end() + 100] for word in _EXPLAINS.finditer(remarks))
    numbers = {float(text) for text in re.findall(rf"(?<![\w.]){_NUMBER}", near)}
    return sorted(number for number in numbers if number in _LOW | _HIGH | {-1, -9, -9.9} or abs(number) >= _FILL)


def _codes_at_the_ends(values: Floats) -> list[float]:
    """The extremes that look like codes, from the outside in."""
    extremes = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    if not any(extreme in _ANY or abs(extreme) >= _FILL for extreme in map(float, extremes)):
        return []
    found, known = list[float](), values[np.isfinite(values)]
    for extreme, sign in ((np.min, -1), (np.max, 1)):
        while len(known) and len(found) < _MOST_CODES:
            end = float(extreme(known))
            is_a_usual_code = end in _ANY and np.sign(end) == sign
            if not is_a_usual_code and abs(end) < _FILL:
                break
            found.append(end)
            known = known[known != end]
    is_of_huge_numbers = len(known) and np.abs(known).max() > _FILL / 1e6
    return [] if is_of_huge_numbers else found


def _verdict(code: float, rest: Floats, recurs: bool, is_priced: bool) -> _Verdict:
    """What a number at one end of a column is, beside the `rest` of its cells."""
    if len(rest) < 2:
        return "code" if code <= _PLAINLY_LOW and recurs and not is_priced else None
    gap, span = max(rest.min() - code, code - rest.max()), np.ptp(rest)
    is_the_only_negative = code < 0 <= rest.min()
    if code in _SURVEY:  # -1 may be a label, or the lowest of a scale.
        stands_out = code in (-1, -9) and is_the_only_negative and recurs and len(np.unique(rest)) > 3 and gap >= 2
        return "doubt" if stands_out or (abs(code) > 2 and _are_answers_on_a_scale(rest)) else None
    if is_priced and code > -1e8:
        is_far_below = code < 0 and gap > _FAR * span
        is_far_above = recurs and gap > _FAR_ABOVE_A_PRICE * rest.max() > 0
        return "doubt" if is_far_below or is_far_above else None
    if code < 0:
        is_apart = gap > span if recurs or is_the_only_negative else gap > _FAR * span
        if code <= _PLAINLY_LOW and (is_apart or (is_the_only_negative and recurs)):
            return "code"
        return "doubt" if is_the_only_negative or gap > span / 2 else None
    if gap <= _FAR * max(span, abs(rest).max()):
        return None
    is_plain = code >= _PLAINLY_HIGH and recurs and (code % 1 or gap > _VERY_FAR * span)
    return "code" if is_plain or code >= _FILL else "doubt"


def _are_answers_on_a_scale(values: Floats) -> bool:
    are_whole, repeat = not (values % 1).any(), len(np.unique(values)) < len(values)
    return bool(are_whole and repeat and 0 <= values.min() <= values.max() <= _LONGEST_SCALE)
