"""Lengths of time, such as 42:10 and 1:03:30, as numbers."""

import re
from collections.abc import Sequence

import pandas as pd

from figloop.tables.column_names import is_a_duration, words_of
from figloop.tables.reading.cells import look_of, shapes_of
from figloop.tables.reading.load_steps import LoadSteps, cell, named
from figloop.text import literal, quoted

_CLOCK = re.compile(r"(?P<days>\d+ days?,? )?\d{1,4}:\d\d(?P<seconds>:\d\d)?(?P<fraction>\.\d+)?")
_ISO = re.compile(r"P(\d+D)?T(\d+H)?(\d+M)?([\d.]+S)?")
_UNFINISHED = {"dnf", "dns", "dq", "dsq"}
_MANY_VALUES = 5
_BEFORE_DAWN = pd.Timedelta(hours=6)
_UNITS = (("h", 3600), ("min", 60), ("s", 1))


def convert_timedeltas(loading: LoadSteps, name: str, code: str) -> None:
    """`code` gives the column as timedeltas. The unit suits its usual value."""
    usual = loading.evaluated(f"{code}.dt.total_seconds()").abs().median()
    unit, size = next(((unit, size) for unit, size in _UNITS if usual >= 2 * size), _UNITS[-1])
    loading.do(f"{cell(name)} = {code}.dt.total_seconds()" + (f" / {size}" if size > 1 else ""))
    loading.units[name] = unit
    loading.notes.append(f"read {quoted(name)} as durations in {unit}")


def convert_durations(loading: LoadSteps, name: str, values: Sequence[str]) -> bool:
    """`values` are its distinct cells. Times of day stay text."""
    if not any(_CLOCK.fullmatch(value) or _ISO.fullmatch(value) for value in values[:10]):
        return False
    present = [value for value in values if look_of(value).kind != "mark" and value.lower() not in _UNFINISHED]
    shapes = set(shapes_of(present))
    code = cell(name)
    if all(map(_ISO.fullmatch, shapes)):
        # As 1h100m, since pandas gives up on some ISO spellings, such as PT1H100M.
        code += '.str.translate(str.maketrans("HMS", "hms", "PT"))'
    else:
        clocks = [clock for shape in shapes if (clock := _CLOCK.fullmatch(shape))]
        if len(clocks) < len(shapes):
            return False
        two_parts = [clock for clock in clocks if not clock["seconds"]]
        is_mixed = 0 < len(two_parts) < len(clocks)
        said = loading.said(name, "h:mm", "m:ss")
        if not (said or is_mixed or _are_durations(loading, name, present)):
            question = f"The column {quoted(name)} has {named(present)}, which are read as times of day."
            loading.keep_as_text(name, question, "h:mm", "m:ss", advice="They are then durations.")
            return False
        if any(clock["days"] for clock in two_parts):  # Hours follow days.
            code += r'.str.replace(r"(days?,? \d+:\d\d)$", r"\1:00", regex=True)'
            said = said or "h:mm"
        if two_parts:
            ends_in_seconds = is_mixed or any(clock["fraction"] for clock in clocks)
            form = said or ("m:ss" if ends_in_seconds else _form_named(name) or _form_asked(loading, name, present))
            whole = literal(r"\1:00" if form == "h:mm" else r"0:\1")
            code += rf'.str.replace(r"^(\d+:[\d.]+)$", {whole}, regex=True)'
    convert_timedeltas(loading, name, f'pd.to_timedelta({code}, errors="coerce")')
    return True


def _form_asked(loading: LoadSteps, name: str, values: Sequence[str]) -> str:
    question = f"In the column {quoted(name)}, {named(values)} may be hours and minutes, or minutes and seconds."
    return loading.ask(name, "duration", question, _likeliest_forms(values))


def _form_named(name: str) -> str | None:
    words = words_of(name)
    if words & {"ss", "pace", "lap", "split", "track", "song"}:
        return "m:ss"
    if words & {"h", "hh", "hour", "hr", "sleep"}:
        return "h:mm"
    return "m:ss" if words & {"min", "minute"} else None


def _likeliest_forms(values: Sequence[str]) -> list[str]:
    """People round their hours to five minutes, and no stopwatch rounds its seconds."""
    are_round = all(value.endswith(("0", "5")) for value in values)
    are_within_a_day = all(int(value.partition(":")[0].split()[-1]) <= 24 for value in values)
    is_telling = are_within_a_day or len(values) >= _MANY_VALUES
    return ["h:mm", "m:ss"] if are_round and is_telling else ["m:ss", "h:mm"]


def _are_durations(loading: LoadSteps, name: str, values: Sequence[str]) -> bool:
    if any("day" in value or int(value.partition(":")[0]) > 24 for value in values):
        return True
    if words_of(name) & {"start", "end", "clock", "day", "arrival", "departure", "at"}:
        return False
    lengths = pd.to_timedelta(pd.Series(values[:1000]), errors="coerce")
    is_a_clock = len(values) > 2 and lengths.diff().nunique() == 1
    are_short = bool(lengths.max() < _BEFORE_DAWN)
    has_names = any(look_of(str(value)).kind == "word" for value in loading.frame.iloc[0])
    is_a_result = "time" in words_of(name) and has_names  # A race's come in order too.
    fit_no_clock = are_short and (is_a_result or not lengths.is_monotonic_increasing)
    return not is_a_clock and (is_a_duration(name) or fit_no_clock)
