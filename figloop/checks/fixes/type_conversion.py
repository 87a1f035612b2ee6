"""Fixes that turn strings into numbers or dates at the place where they are plotted."""

import ast
from collections.abc import Iterator

from figloop.checks.fixes.fix import Fix
from figloop.checks.fixes.target import Target
from figloop.editing.source import Edit, ScriptSource, called, keyword
from figloop.text import literal

# For each call, which positional arguments lie along x and along y.
_ALONG = {
    **dict.fromkeys(("plot", "scatter", "step", "stem", "errorbar", "bar", "text"), ((0,), (1,))),
    **dict.fromkeys(("semilogx", "semilogy", "loglog", "stackplot"), ((0,), (1,))),
    "barh": ((1,), (0,)), "fill_between": ((0,), (1, 2)), "hist": ((0,), ()),
    "axvline": ((0,), ()), "axvspan": ((0, 1), ()), "set_xlim": ((0, 1), ()), "xlim": ((0, 1), ()),
    "axhline": ((), (0,)), "axhspan": ((), (0, 1)), "set_ylim": ((), (0, 1)), "ylim": ((), (0, 1)),
}  # fmt: skip
_MARK_NO_DATA = ("text", "annotate", "axvline", "axvspan", "axhline", "axhspan", "set_xlim", "set_ylim", "xlim", "ylim")


def conversions(
    target: Target, letter: str, labels: list[str], date_format: str | None, unordered: int | None
) -> Iterator[Fix]:
    """The probe cannot see which argument held the strings, so each likely set is tried.

    `unordered` is a panel whose lines would zigzag on a true scale, unless their points are sorted.
    """
    template = _template(labels, date_format)
    description = f"plot the {letter} values as {'dates' if date_format else 'numbers'}"
    source = target.source
    by_receiver: dict[str, list[Edit]] = {}
    for call in source.calls(*_ALONG, "annotate"):
        receiver = source.code(call.func.value) if isinstance(call.func, ast.Attribute) else ""
        for argument in _arguments(call, letter, labels):
            by_receiver.setdefault(receiver, []).append(
                source.replace(argument, template.format(source.code(argument)))
            )
    everywhere = [edit for edits in by_receiver.values() for edit in edits]
    choices = [*_columns_converted(source, letter, template), *by_receiver.values()]
    name = target.variable("line")
    ordering = [
        f"for {name} in {target.panel(unordered or 0)}.lines:",
        f"    {name}.set_data({name}.get_xydata()[{name}.get_xydata()[:, 0].argsort()].T)",
    ]
    for edits in choices + ([everywhere] if len(by_receiver) > 1 else []):
        yield Fix(description, () if unordered is None else ordering, edits=edits)


def _template(labels: list[str], date_format: str | None) -> str:
    if date_format:
        return f"pd.to_datetime({{}}, format={literal(date_format)})"
    if any(sign in label for label in labels for sign in "$€£¥%,"):
        return 'pd.to_numeric(pd.Series({}).str.replace(r"[$€£¥%,]", "", regex=True))'
    return "pd.to_numeric({})"


def _arguments(call: ast.Call, letter: str, labels: list[str]) -> list[ast.expr]:
    side, name = "xy".index(letter), called(call) or ""
    if keyword(call, "data") or keyword(call, "transform") or keyword(call, "xycoords"):
        return []
    if name == "annotate":
        point = keyword(call, "xy") or next(iter(call.args[1:2]), None)
        found = [point.elts[side]] if isinstance(point, ast.Tuple) and len(point.elts) == 2 else []
    elif name == "plot" and len([argument for argument in call.args if not isinstance(argument, ast.Constant)]) == 1:
        found = call.args[:1] if letter == "y" else []
    else:
        found = [call.args[place] for place in _ALONG[name][side] if place < len(call.args)]
    return [
        argument
        for argument in found
        if not isinstance(argument, ast.Starred)
        and (not isinstance(argument, ast.Constant) or (name in _MARK_NO_DATA and argument.value in labels))
    ]


def _columns_converted(source: ScriptSource, letter: str, template: str) -> Iterator[list[Edit]]:
    """For `df.plot(x="day")`, `df.plot()` on an index, and `sns.lineplot(data=df, x="day")`."""
    seen = set()
    for call in sorted((node for node in ast.walk(source.tree) if isinstance(node, ast.Call)), key=source.span):
        frame, column = _frame_of(call), keyword(call, letter)
        if frame is None or (column is not None and not isinstance(column, ast.Constant | ast.Name)):
            continue
        values = f"{frame}[{source.code(column)}]" if column else f"{frame}.index" if letter == "x" else None
        if values and values not in seen:
            seen.add(values)
            yield source.insert_before(source.statement_at(call.lineno), [f"{values} = {template.format(values)}"])


def _frame_of(call: ast.Call) -> str | None:
    owner = getattr(call.func, "value", None)
    frame = keyword(call, "data")
    if frame is None and called(call) == "plot" and not call.args:
        frame = owner.value if isinstance(owner, ast.Subscript) else owner
    elif frame is None and isinstance(owner, ast.Attribute) and owner.attr == "plot":
        frame = owner.value
    elif frame is None and (called(call) or "").endswith("plot") and keyword(call, "x"):
        frame = next(iter(call.args), None)
    while isinstance(frame, ast.Call | ast.Attribute | ast.Subscript):  # As in `df.sort_values("day").plot(...)`.
        frame = frame.func if isinstance(frame, ast.Call) else frame.value
    return frame.id if isinstance(frame, ast.Name) else None
