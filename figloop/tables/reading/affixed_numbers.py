"""Numbers with letters on them: 1.2B, 12 kg, 300 Dr."""

import re
from collections.abc import Sequence

from figloop.tables.reading.cells import look_of
from figloop.tables.reading.load_steps import CELLS, LoadSteps, named
from figloop.text import literal, quoted

_AFFIXED = re.compile(
    r"(?P<before>-?[$€£¥]?\s?-?)(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?\s?(?P<after>[^\d\s.,-][^\d]{0,7})?"
)
_SAMPLE, _LONGEST = 100, 24
_POWERS = {"k": "e3", "K": "e3", "M": "e6", "B": "e9", "bn": "e9", "T": "e12"}


def convert_affixed(loading: LoadSteps, name: str, values: Sequence[str]) -> bool:
    """`values` are its distinct cells. One unit on every cell may be a label, as a dose is, so that is asked."""
    if not _look_like_amounts(values[:_SAMPLE]):
        return False
    matches = [_AFFIXED.fullmatch(value) for value in values if look_of(value).kind != "mark"]
    amounts = list(filter(None, matches))
    endings = {amount["after"] for amount in amounts if amount["after"]} if all(matches) else set()
    is_said = loading.said(name, "numbers")
    is_priced = any(amount["before"].strip("- ") for amount in amounts)
    are_powers = bool(endings) and endings <= _POWERS.keys() and (len(endings) > 1 or is_priced or is_said)
    digits = f'{CELLS}.str.replace(r"[$€£¥,\\s]", "", regex=True)'
    if are_powers and not loading.said(name, "text"):
        powers = literal({f"{ending}$": _POWERS[ending] for ending in sorted(endings)})
        loading.convert([name], f'pd.to_numeric({digits}.replace({powers}, regex=True), errors="coerce")')
        loading.notes.append(f"read {named(sorted(endings))} in {quoted(name)} as thousands, millions and so on")
        return True
    if len(endings) == 1 and is_said:
        loading.convert([name], f'pd.to_numeric({digits}.str.extract(r"(-?[\\d.]+)", expand=False))')
        loading.units[name] = min(endings).strip()
        return True
    question = f"The column {quoted(name)} has {named(values)}, which are read as text."
    if len(endings) == 1:
        loading.keep_as_text(name, question, "numbers")
    else:
        loading.keep_as_text(name, f"{question} Make them plain numbers in one unit.")
    return False


def _look_like_amounts(values: Sequence[str]) -> bool:
    with_a_number = sum(bool(re.match(r"\W{0,2}\d", value)) for value in values)
    return 2 * with_a_number > len(values) and max(map(len, values)) <= _LONGEST
