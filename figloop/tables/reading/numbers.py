"""Numbers as people write them: with separators, currency, percent signs, brackets, flags and marks."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache

import pandas as pd

from figloop.command_line import option_advice
from figloop.tables.column_names import is_a_version
from figloop.tables.doubts import LIMITS
from figloop.tables.reading.cells import FLAG, NARROW, SIGNS, look_of, shapes_of
from figloop.tables.reading.load_steps import CELLS, LoadSteps, named
from figloop.tables.table import FRAME, text_columns
from figloop.text import literal, quoted

_CODE = re.compile(r"0\d+|\d{17,}")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_NO_UNIT = re.compile(r"(?:[.,][-–—]+)?")  # No flag, or the one for no cents.
_FRACTION = re.compile(r"-?0?[.,]0*[1-9]\d*")
_MARKS = {"decimal-point": ".", "decimal-comma": ","}
_OTHER_MARK = {".": ",", ",": "."}
_SAMPLE, _BLOCK = 60, 30
_SOME, _MOST, _NEARLY_ALL = 0.2, 0.5, 0.8  # Shares of a column's cells.
_FEW_CLASSES, _ROWS_IN_A_CLASS = 12, 5


def distinct_cells(cells: "pd.Series[str]") -> list[str]:
    return list(filter(None, cells.array.unique().to_numpy(object, na_value="").tolist()))


class TextColumn:
    """The distinct cells of a column, judged by their shapes."""

    def __init__(self, cells: Sequence[str]) -> None:
        self.cells = cells

    @cached_property
    def _examples(self) -> dict[str, str]:
        return dict(zip(shapes_of(self.cells), self.cells, strict=False))

    @cached_property
    def _kinds(self) -> dict[str, list[str]]:
        kinds = defaultdict[str, list[str]](list)
        for shape in self._examples:
            kinds[look_of(shape).kind].append(shape)
        return kinds

    def examples(self, shapes: Iterable[str]) -> list[str]:
        return [self._examples[shape].strip() for shape in shapes]

    @property
    def numbers(self) -> list[str]:
        return self._kinds["number"]

    @property
    def marks(self) -> list[str]:
        return self._kinds["mark"]

    @property
    def limits(self) -> list[str]:
        return [shape for shape in self.marks if look_of(shape).is_a_limit]

    @property
    def words(self) -> list[str]:
        return self._kinds["word"] + self._kinds["date"]

    @cached_property
    def digits(self) -> set[str]:
        return {look_of(shape).digits for shape in self.numbers}

    @cached_property
    def flags(self) -> set[str]:
        return {look_of(shape).flag for shape in self.numbers}

    @cached_property
    def share_of_numbers(self) -> float:
        """Among the cells that are no marks, in a sample from the whole column."""
        kinds = [look_of(shape).kind for shape in shapes_of(self.cells[:: len(self.cells) // _SAMPLE + 1])]
        return kinds.count("number") / max(1, len(kinds) - kinds.count("mark") - kinds.count("blank"))

    @property
    def codes(self) -> list[str]:
        """With a leading zero, or more digits than a number can hold."""
        is_possible = any(map(_CODE.fullmatch, self.digits))
        return [shape for shape in self.numbers if _CODE.fullmatch(shape.strip())] if is_possible else []

    @cached_property
    def decimal_marks(self) -> set[str]:
        """Those that its cells prove."""
        return set(filter(None, map(_proven_mark, self.digits)))

    @property
    def unclear(self) -> str | None:
        """A cell such as 1.234, where no other shows what the mark means."""
        if self.decimal_marks or not any(map(_EITHER_WAY.fullmatch, self.digits)):
            return None
        unclear = [shape for shape in self.numbers if _EITHER_WAY.fullmatch(look_of(shape).digits)]
        return look_of(self.examples(unclear)[0]).digits

    @property
    def has_hundreds(self) -> bool:
        """Beside 950, 1,234 is no fraction."""
        return any(digits.isdecimal() and len(digits) == 3 for digits in self.digits)


@lru_cache(maxsize=4096)
def _proven_mark(digits: str) -> str | None:
    marks = re.findall("[.,]", digits)
    if not marks or _EITHER_WAY.fullmatch(digits):
        return None
    last: str = marks[-1]
    parts_thousands = marks.count(last) > 1
    return _OTHER_MARK[last] if parts_thousands else last


def convert_numbers(loading: LoadSteps, texts: Mapping[str, TextColumn], has_fractions: bool) -> set[str]:
    """Gives the columns that now hold numbers. `has_fractions` says that others were read with a decimal point."""
    said = {name: loading.said(name, "numbers", "text") for name in texts}
    likely = {name: column for name, column in texts.items() if _may_be_numbers(column, said[name])}
    has_flags = any("" in column.flags and len(column.flags) > 1 for column in likely.values())
    marks_in_use = {mark for column in likely.values() for mark in column.decimal_marks}
    if has_fractions:
        marks_in_use.add(".")
    columns_by_code: dict[str, list[str]] = defaultdict(list)
    columns_by_note: dict[str, dict[str, TextColumn]] = defaultdict(dict)
    for name, column in likely.items():
        if not said[name] and not _are_numbers(loading, name, column, has_flags):
            continue
        mark = _decimal_mark(loading, name, column, marks_in_use)
        limits_count = loading.said(name, "limits-missing", "limits-as-numbers") == "limits-as-numbers"
        columns_by_code[_conversion(column, mark, limits_count)].append(name)
        has_commas = mark == "," and any("," in digits for digits in column.digits)
        columns_by_note["numbers with a decimal comma" if has_commas else "numbers"][name] = column
        _record_signs(loading, name, column)
    for code, names in columns_by_code.items():
        loading.convert(names, code)
    for what, columns in columns_by_note.items():
        loading.notes.append(f"read {named(columns)} as {what}{_left_out(loading, columns)}")
    return {name for names in columns_by_code.values() for name in names}


def _may_be_numbers(column: TextColumn, said: str | None) -> bool:
    return said != "text" and column.share_of_numbers > (_SOME if said else _MOST)


def convert_block(loading: LoadSteps) -> None:
    """Hundreds of columns of flagged numbers are judged and converted as one, if no cell among them raises a doubt."""
    frame = loading.frame
    texts = text_columns(frame)
    if len(texts) < _BLOCK:
        return
    kinds = [look_of(str(frame[name].iloc[0])).kind for name in texts[:_BLOCK]]
    last_of_labels = max((place for place, kind in enumerate(kinds) if kind in ("word", "date")), default=-1)
    names = texts[last_of_labels + 1 :]
    if len(names) < _BLOCK or any(map(loading.has_a_reading, names)):
        return
    steps = LoadSteps(frame, [], loading.settings)
    scope = steps.do(
        f"names = {loading.chosen(names)}",
        f"stacked = pd.concat([{FRAME}[name] for name in names], ignore_index=True)",
        "places, cells = stacked.factorize(use_na_sentinel=False)",
    )
    column = TextColumn(distinct_cells(pd.Series(scope["cells"])))
    has_signs = re.search(f"{SIGNS}|[<>≤≥]", "".join(column.numbers + column.marks))
    may_raise_a_doubt = column.words or column.codes or column.unclear or has_signs or "," in column.decimal_marks
    if may_raise_a_doubt or not column.numbers:
        return
    conversion = _conversion(column, ".", limits_count=False).replace(CELLS, "pd.Series(cells)")
    steps.do(
        f"numbers = {conversion}.to_numpy(float)[places].reshape(len(names), -1)",
        f"numbers = pd.DataFrame(numbers.T, {FRAME}.index, names)",
        f"{FRAME} = numbers.join({FRAME}[{FRAME}.columns.drop(names)])[{FRAME}.columns]",
        **scope,
    )
    loading.frame, loading.lines = steps.frame, loading.lines + steps.lines
    loading.notes.append(f"read {named(names)} as numbers{_left_out(loading, {names[0]: column})}")


def _are_numbers(loading: LoadSteps, name: str, column: TextColumn, has_flags: bool) -> bool:
    odd = _odd_cells(name, column, len(loading.frame), has_flags)
    if odd:
        question = f"The column {quoted(name)} contains {named(odd)} among its numbers, so it is read as text."
        loading.keep_as_text(name, question, "numbers", advice="Other cells then count as missing.")
        if column.words and column.share_of_numbers >= _NEARLY_ALL:
            hint = option_advice(" (see --read-as)")
            loading.notes.append(f"kept {quoted(name)} as text because of {quoted(odd[0])}{hint}")
    return not odd


def _odd_cells(name: str, column: TextColumn, rows: int, has_flags: bool) -> list[str]:
    """Examples that speak against reading it as numbers."""
    if column.words or column.codes:
        return column.examples(column.words or column.codes)
    # The same letters after every number are a unit, as in 720p. A mark is one only among more numbers.
    has_one_ending = len(column.flags) == 1 and not _NO_UNIT.fullmatch(min(column.flags))
    if has_one_ending and not has_flags and not column.marks:
        return column.examples(column.numbers)
    are_classes = len(column.cells) < min(_FEW_CLASSES, rows / _ROWS_IN_A_CLASS)  # As 1, 2 and >2 are.
    if are_classes and column.limits:
        return column.examples(column.limits)
    if is_a_version(name) and column.decimal_marks:
        return [cell for cell in column.cells if re.search(r"\.\d+0$", cell)]
    return []


def _conversion(column: TextColumn, mark: str, limits_count: bool) -> str:
    """Code with only the steps that these cells need."""
    limits = [shape for shape in column.marks if look_of(shape).digits]
    bare = [shape.translate(NARROW).strip().removesuffix(look_of(shape).flag) for shape in column.numbers]
    characters = {*"".join(bare + limits if limits_count else bare)}
    strips_signs = bool(characters - {*f"0123456789-+eE{mark}"})
    code = CELLS + (_masking(column, limits, limits_count) if strips_signs else "")
    if any(ord(character) in NARROW for character in "".join(column.numbers)):
        code += '.str.normalize("NFKC")'
    if flags := "".join(column.flags):
        is_simple = re.fullmatch(r"[a-z *]*", flags)  # Stripping is several times as fast.
        code += '.str.rstrip(" *bcdefnprsuz")' if is_simple else f'.str.replace({literal(FLAG)}, "", regex=True)'
    has_another_minus = characters & {*"(−–△▲"} or any(shape.endswith("-") for shape in bare)
    if has_another_minus:
        code += r'.str.replace(r"^(.*)-\s*$", r"-\1", regex=True).str.replace(r"[(−–△▲]", "-", regex=True)'
    if strips_signs:
        exponent = "eE" if any(re.search("[eE]", digits) for digits in column.digits) else ""
        if exponent and any("EUR" in shape for shape in bare):
            code += '.str.replace("EUR", "")'
        code += f'.str.replace(r"[^-0-9{mark}{exponent}]", "", regex=True)'
    elif any(shape.strip(" ") != shape.strip() for shape in column.numbers):  # pandas passes over only plain spaces.
        code += ".str.strip()"
    if any(re.search(r"\(.*[-−]|[-−].*\(", re.sub("[eE]-", "", shape)) for shape in bare):  # (-5) has its sign twice.
        code += '.str.replace("--", "-")'
    if mark == "," and "," in characters:
        code += '.str.replace(",", ".")'
    return f'pd.to_numeric({code}, errors="coerce")'


def _masking(column: TextColumn, limits: Sequence[str], limits_count: bool) -> str:
    """Code for the cells that are no numbers but have digits. Stripped of its signs, #DIV/0! would be 0."""
    code = ""
    if others := {shape for shape in (*column.marks, *column.words) if re.search(r"\d", shape)} - {*limits}:
        odd = [cell for cell, shape in zip(column.cells, shapes_of(column.cells), strict=False) if shape in others]
        code += f".mask({CELLS}.isin({literal(odd)}))"
    if limits and not limits_count:
        code += f'.mask({CELLS}.str.contains("[<>≤≥]", na=False))'
    return code


def _record_signs(loading: LoadSteps, name: str, column: TextColumn) -> None:
    signs = set(re.findall(SIGNS, " ".join(column.numbers)))
    if len(signs) > 1:
        shown = named(
            column.examples(next(shape for shape in column.numbers if sign in shape) for sign in sorted(signs))
        )
        question = f"The column {quoted(name)} mixes {' and '.join(sorted(signs))}, as in {shown}."
        loading.report_flaw(name, "mixed-signs", f"{question} Convert it to one unit.")
    if signs == {"%"} and (fraction := next(filter(_FRACTION.fullmatch, column.cells), None)):
        percentage = next(cell for cell in column.cells if "%" in cell)
        question = f"The column {quoted(name)} mixes percentages and numbers, as in {named([percentage, fraction])}."
        loading.report_flaw(name, "mixed-percentages", f"{question} Give all its cells one format.")
    if signs:
        loading.units[name] = min(signs)
    limits = column.examples(column.limits)
    if limits and not loading.said(name, "limits-missing", "limits-as-numbers"):
        question = f"In the column {quoted(name)}, {named(limits)} is only a limit."
        loading.ask(name, LIMITS, question, ["limits-missing", "limits-as-numbers"])


def _left_out(loading: LoadSteps, columns: Mapping[str, TextColumn]) -> str:
    flags = sorted({flag.strip() for column in columns.values() for flag in column.flags} - {""})
    gaps = {
        example: None
        for name, column in columns.items()
        for shape in (*column.marks, *column.words)
        if not (look_of(shape).digits and loading.said(name, "limits-as-numbers"))
        for example in column.examples([shape])
    }
    of_flags = f", without the flags {named(flags)}" if flags else ""
    of_gaps = f", and {named(gaps)} as missing" if gaps else ""
    return of_flags + of_gaps


def _decimal_mark(loading: LoadSteps, name: str, column: TextColumn, elsewhere: set[str]) -> str:
    proven, unclear = column.decimal_marks, column.unclear
    if len(proven) > 1:
        shown = (
            next(shape for shape in column.numbers if _proven_mark(look_of(shape).digits) == mark) for mark in ".,"
        )
        question = f"The column {quoted(name)} mixes decimal points and commas, as in {named(column.examples(shown))}."
        loading.report_flaw(name, "mixed-decimal-marks", f"{question} Use one of them.")
    if unclear is None:
        return max(proven, default=".")
    if given := _MARKS.get(loading.said(name, "decimal-point", "decimal-comma") or "", loading.settings.decimal):
        return given
    if len(elsewhere) == 1:
        return next(iter(elsewhere))
    return _guessed_mark(loading, name, column, unclear)


def _guessed_mark(loading: LoadSteps, name: str, column: TextColumn, unclear: str) -> str:
    """For a cell such as 1.234 or 1,234, where nothing in the file proves what its mark means."""
    written, has_semicolons = "." if "." in unclear else ",", loading.separator == ";"
    if re.search("[$€£¥₹]", column.numbers[0]):  # Money has no three decimals.
        return _OTHER_MARK[written]
    if column.has_hundreds and (written == "," or has_semicolons):
        return _OTHER_MARK[written]
    # Semicolons and whole hundreds each suggest that a point marks thousands. One of them alone leaves a doubt.
    suggests_a_comma = has_semicolons or column.has_hundreds
    if written == "." and not suggests_a_comma:
        return "."
    whole, fraction = unclear.replace(written, ""), float(unclear.replace(",", "."))
    question = f"In the column {quoted(name)}, {unclear} may be {whole} or {fraction:g}."
    readings = ["decimal-comma", "decimal-point"] if suggests_a_comma else ["decimal-point", "decimal-comma"]
    advice = option_advice("--decimal settles every column.")
    return _MARKS[loading.ask(name, "decimal-mark", question, readings, advice)]
