"""What a follow-up's filter does to those that the Chart has: it replaces, narrows or widens them."""

from collections.abc import Sequence

from figloop.charts.chart import Chart
from figloop.charts.conditions import Filter
from figloop.planner.clauses import Condition, GroupBy
from figloop.planner.compared import unit_listed_in
from figloop.planner.parser import ParsedRequest
from figloop.planner.row_filters import as_steps, row_filters, steps_on_the_rows

_BOUNDS = {">": "low", ">=": "low", "last": "low", "<": "high", "<=": "high"}


def with_room_for_filters(chart: Chart, parsed: ParsedRequest) -> Chart:
    """Takes the filters that only widen or narrow an old one out of the clauses."""
    is_added = parsed.hints("adding")
    for condition in parsed.all(Condition):
        chart, is_carried_out = _with_room_for(condition, chart, is_added=is_added)
        if is_carried_out:
            parsed.clauses.remove(condition)
            if is_added:
                _set_added_values_apart(condition.filter, chart, parsed)
    return chart


def _with_room_for(condition: Condition, chart: Chart, *, is_added: bool) -> tuple[Chart, bool]:
    """Also says whether that is all that the condition asks."""
    if condition.is_on_totals:
        having, is_carried_out = _room_among(chart.having, condition, is_added=is_added)
        return chart.changed(having=having), is_carried_out
    where, is_carried_out = _room_among(chart.where, condition, is_added=is_added)
    on_the_rows, steps = steps_on_the_rows(chart), list[object]()
    for step in on_the_rows:
        if step.do == "filter":
            tests, is_edited = _room_among(step.where, condition, is_added=is_added)
            steps += as_steps(tests)
            is_carried_out |= is_edited
        else:
            steps.append(step)
    return chart.changed(where=where, steps=(*steps, *chart.steps[len(on_the_rows) :])), is_carried_out


def _room_among(earlier: Sequence[Filter], condition: Condition, *, is_added: bool) -> tuple[list[Filter], bool]:
    """A filter replaces the one that it contradicts, and "add" widens that one, which then carries it out."""
    new, kept = condition.filter, []
    for old in earlier:
        is_of_other_columns = {*old.columns} != {*new.columns} and not condition.is_on_totals
        edits_its_values = _lists_values(old) and _lists_values(new) and (is_added or new.op == "!=")
        if not is_of_other_columns and edits_its_values and not _leaves_out_none_of(new, old):
            values = _values_together(old, new)
            edited = [old.model_copy(update={"value": values})] if values else []
            others = [test for test in earlier if test is not old]
            return [*others, *edited], bool(values) or old.op == "!="
        if is_of_other_columns or _can_stand_beside(new, old):
            kept.append(old)
    return kept, False


def _lists_values(test: Filter) -> bool:
    return bool(test.column) and test.op in ("==", "!=")


def _leaves_out_none_of(new: Filter, old: Filter) -> bool:
    return (old.op, new.op) == ("==", "!=") and not any(value in new.values for value in old.values)


def _values_together(old: Filter, new: Filter) -> tuple[object, ...]:
    if old.op == new.op:
        return tuple(dict.fromkeys([*old.values, *new.values]))
    return tuple(value for value in old.values if value not in new.values)


def _can_stand_beside(new: Filter, old: Filter) -> bool:
    # "From March on" is within the year that was chosen.
    is_within_it = new.op in _BOUNDS and old.op == "==" and str(new.value).startswith(f"{old.value}-")
    leaves_rows_out = new.op == "!=" or new.negation is not None
    is_its_other_end = {_BOUNDS.get(old.op), _BOUNDS.get(new.op)} == {"low", "high"}
    return is_within_it or leaves_rows_out or is_its_other_end


def _set_added_values_apart(added: Filter, chart: Chart, parsed: ParsedRequest) -> None:
    column, context = added.column, parsed.context
    widened = next((test for test in row_filters(chart) if (test.column, test.op) == (column, "==")), None)
    if added.op != "==":
        return
    if widened and context.sets_apart and context.profile.is_date(column):
        parsed.clauses.append(GroupBy(column, unit_listed_in(widened), link="values"))
    elif column in context.lexicon.values and context.sets_apart:
        parsed.clauses.append(GroupBy(column, link="split"))
    elif column in context.lexicon.values and widened and chart.kind == "line":
        parsed.clauses.append(GroupBy(column, link="values"))
