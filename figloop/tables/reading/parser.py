"""Turns a file's bytes into a Table. The format is told from the content, since names mislead."""

import re
from collections.abc import Sequence
from functools import partial

import pandas as pd

from figloop.command_line import option_advice
from figloop.configs.encoding import encoding_of
from figloop.configs.settings import Settings
from figloop.configs.table_options import stated
from figloop.errors import InputError
from figloop.tables import formats
from figloop.tables.conventions import Conventions, with_saved_answers
from figloop.tables.reading.archives import File, unpacked
from figloop.tables.reading.columns import settle_columns
from figloop.tables.reading.delimited import read_delimited
from figloop.tables.reading.file_kinds import refuse_other_kinds
from figloop.tables.reading.header_names import told_apart
from figloop.tables.reading.load_steps import LoadSteps, named, settings_for
from figloop.tables.reading.outlines import fill_outline
from figloop.tables.reading.stated_steps import drop_repeats, fill_blanks
from figloop.tables.reading.stray_rows import drop_stray_rows
from figloop.tables.reading.subtotals import drop_subtotals
from figloop.tables.reading.totals import totals_in
from figloop.tables.table import FRAME, Format, Table, as_text
from figloop.text import literal

TABLE_COLUMN = "Table"


def format_of(content: bytes) -> Format:
    if content.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        return "excel"
    if content.startswith(b"PAR1"):
        return "parquet"
    signs = re.sub(rb"[\0\x80-\xff]", b"", content[:400])  # Brackets and quotes are the same bytes in every encoding.
    return "json" if re.match(rb'\s*(\{\s*["}]|\[\s*[{\[\]])', signs) else "delimited"


def parse_table(
    name: str, content: bytes, sheet: str | None, settings: Settings, assumed: tuple[str, ...] = ()
) -> Table:
    """`assumed` are readings that nobody stated."""
    read_again = partial(parse_table, name, content, sheet, settings)
    file = unpacked(name, content, sheet)
    is_meant_as_json = name.lower().endswith((".json", ".jsonl")) and content.lstrip().startswith((b"`", b"/"))
    format = "json" if is_meant_as_json else format_of(file.content)
    settings = settings_for(with_saved_answers(name, settings), name, assumed)
    if file.member and sheet:
        settings = settings_for(settings, f"{name}#{sheet}")
    loading = _read(file, format, None if file.member else sheet, settings)
    has_cells = loading.frame.head().notna().any(axis=None) or loading.frame.count().any()  # The first is quick.
    if not has_cells:
        raise InputError(f"{name} has a header but no rows. Give a table with data in it.")
    _name_plainly(loading)
    _keep_lists(loading)
    drop_stray_rows(loading)
    _unpack_keys(loading)
    settle_columns(loading, has_epochs=format == "json")
    drop_subtotals(loading)
    fill_outline(loading)
    drop_repeats(loading)
    sheet = sheet if file.member else loading.sheet
    title = f"{name}#{sheet}" if sheet else name
    totals = totals_in(loading, title)
    fill_blanks(loading)
    loading.name_the_file(title)
    frame = loading.frame.assign(
        **{column: as_text(loading.frame[column].map(str, "ignore")) for column in loading.shapes}
    )
    return Table(
        name,
        frame,
        content,
        tuple(loading.lines),
        origin=loading.origin,
        format=format,
        sheet=sheet,
        header_rows=loading.header_rows,
        notes=_note(file, loading),
        titles=loading.titles,
        doubts=loading.doubts,
        units=loading.units,
        not_numbers=loading.not_numbers,
        totals=totals,
        first_row_fields=loading.first_row_fields,
        sheets=loading.sheets,
        shapes=loading.shapes,
        row_counts=dict(loading.row_counts),
        encoding=loading.encoding,
        separator=loading.separator,
        read_as=loading.settings.read_as,
        conventions=Conventions.of(name, settings),
        read_again=read_again,
    )


def cells_of(name: str, content: bytes, sheet: str | None, settings: Settings) -> LoadSteps:
    """The rows of the file's table, before it is settled what their cells mean."""
    file = unpacked(name, content, sheet)
    loading = _read(file, format_of(file.content), None if file.member else sheet, settings_for(settings, name))
    _name_plainly(loading)
    if not loading.frame.empty:
        _keep_lists(loading)
        drop_stray_rows(loading)
    return loading


def _note(file: File, loading: LoadSteps) -> tuple[str, ...]:
    notes, counts = [*file.notes, *loading.notes], loading.row_counts
    listed = ", ".join(f"{counts[kind]:,} {kind}" for kind in ("header", "data", "skipped"))
    account = f" Its {counts.total():,} rows: {listed}." if counts["skipped"] else ""
    return (f"In {file.name}, figloop {'; '.join(notes)}.{account}",) if notes else ()


def _read(file: File, format: Format, sheet: str | None, settings: Settings) -> LoadSteps:
    refuse_other_kinds(file.name, file.content)
    if format == "excel":
        return formats.read_workbook(file, sheet, settings)
    if sheet is not None:
        raise InputError(f"{file.name} is no workbook, so it has no sheet {sheet!r}. Leave out the #.")
    if format == "parquet":
        return formats.read_parquet(file, settings)
    encoding = next(reversed(stated(settings.encoding, file.name)), None) or encoding_of(file.content)
    try:
        text = file.content.decode(encoding).removeprefix("\ufeff")
    except UnicodeError:
        or_else = option_advice(", or name its encoding with --encoding")
        raise InputError(f"{file.name} is not text in {encoding}. Save its table as CSV{or_else}.") from None
    loading = (formats.read_json if format == "json" else read_delimited)(file, text, encoding, settings)
    loading.encoding = encoding
    if not encoding.lower().replace("-", "").startswith("utf8"):
        hint = "" if settings.encoding else option_advice(" (--encoding names another)")
        loading.notes.insert(0, f"read the text as {encoding}{hint}")
    return loading


def _name_plainly(loading: LoadSteps) -> None:
    names = told_apart(" ".join(str(name).split()) for name in loading.frame.columns)
    if names != list(loading.frame.columns):
        loading.do(f"{FRAME}.columns = {literal(names)}")


def _unpack_keys(loading: LoadSteps) -> None:
    """A first column such as `sex,unit,geo\\time` holds several keys. After the backslash is what the header holds."""
    packed = str(loading.frame.columns[0])
    names = packed.partition("\\")[0].split(",")
    if not re.fullmatch(r"\w+(,\w+)+(\\.+)?", packed) or len({*names} - {*loading.frame}) < len(names):
        return
    if (as_text(loading.frame[packed]).str.count(",") == len(names) - 1).all():
        keys = f'{FRAME}.pop({literal(packed)}).str.split(",", expand=True).set_axis({literal(names)}, axis=1)'
        loading.do(f"{FRAME} = pd.concat([{keys}, {FRAME}], axis=1)")
        loading.notes.append(f"split the first column into {named(names, 10)}")


def _keep_lists(loading: LoadSteps) -> None:
    for name in (name for name, dtype in loading.frame.dtypes.items() if str(dtype) == "object"):
        if nested := [value for value in loading.frame[name][:1000] if isinstance(value, list | dict)]:
            loading.shapes[str(name)] = formats.structure_of(max(nested, key=len))


def stacked(tables: Sequence[Table]) -> Table | None:
    """Tables with the same columns as one, with a column that says where each row is from."""
    first = tables[0]
    names = [table.sheet or table.name.rpartition(".")[0] for table in tables]
    have_own_names = len(set(names)) == len(tables) > 1
    are_alike = have_own_names and all(table.kinds == first.kinds for table in tables)
    if not are_alike or TABLE_COLUMN in first.kinds:
        return None
    lines = [line.replace(FRAME, f"part{place}") for place, table in enumerate(tables, 1) for line in table.template]
    parts = ", ".join(f"part{place + 1}.assign(Table={literal(name)})" for place, name in enumerate(names))
    frame = pd.concat(
        [table.frame.assign(Table=name) for table, name in zip(tables, names, strict=True)], ignore_index=True
    )
    template = (*lines, f"{FRAME} = pd.concat([{parts}], ignore_index=True)")
    return Table(
        " and ".join(table.title for table in tables),
        frame,
        b"",
        template,
        units=first.units,
        first_row_fields=first.first_row_fields,
        doubts={name: doubt for table in tables for name, doubt in table.doubts.items()},
        not_numbers={name: doubt for table in tables for name, doubt in table.not_numbers.items()},
        read_as=tuple(entry for table in tables for entry in table.read_as),
        read_again=partial(_stacked_again, tuple(tables)),
        totals={name: totals for table in tables for name, totals in table.totals.items()},
    )


def _stacked_again(tables: Sequence[Table], assumed: tuple[str, ...]) -> Table:
    parts = [table.read_again((*table.assumed, *assumed)) if table.read_again else table for table in tables]
    if (together := stacked(parts)) is None:
        raise InputError(f"Read with {', '.join(assumed)}, the tables' columns are no longer alike. Draw each alone.")
    return together
