"""Gives each measure and key of a first request its place in the Chart: an axis, a colour, a panel."""

from dataclasses import replace
from typing import Any

from figloop.charts.chart import Chart
from figloop.charts.names import Name
from figloop.charts.plot import MOST_SERIES
from figloop.errors import InputError
from figloop.planner.clauses import GroupBy, Measure, Top, Window
from figloop.planner.columns import OF_ROWS, OF_SAMPLES, labels_of, period_step, second_axis, steps_that_derive
from figloop.planner.roles import Roles
from figloop.tables.profile.roles import FEW_LEVELS
from figloop.text import listing, quoted

Fields = dict[str, Any]


def placed(roles: Roles, kind: str) -> Chart:
    """The Chart before its filters, order, layers and look. Keys and measures leave their lists as they are placed."""
    lexicon, keys = roles.context.lexicon, list(roles.keys)
    on_the_right = [measure for measure in roles.measures if measure.role == "right" and len(roles.measures) > 1]
    measures = [measure for measure in roles.measures if measure not in on_the_right]
    fields: Fields = {
        "kind": kind,
        "table": lexicon.title,
        "steps": [*lexicon.steps, *steps_that_derive(roles.measures)],
        "labels": labels_of(measures),
        "layers": [second_axis(measure, lexicon) for measure in on_the_right],
    }
    if roles.averaged:
        measures = _totalled(roles.averaged, measures, keys, fields)
    _place_keys_with_a_role(keys, measures, fields, roles)
    if kind == "scatter" and len(measures) > 1 and keys and not roles.is_raw:
        return Chart(**fields | _points_of_groups(measures, keys, fields, roles))
    x = _take_x(keys, measures, roles, kind)
    if kind == "paired" and x.column is None:
        is_named = lexicon.profile.is_unique(fields.get("color"))
        fields["pair"] = fields.pop("color") if is_named else lexicon.profile.naming_column
    fields |= _along(x, fields, roles)
    takes_colors = kind not in ("pie", *OF_SAMPLES) and not (x.column and len(measures) > 1)
    for key in keys:
        is_a_panel = roles.parsed.hints("panels") and key is keys[-1] and kind != "heatmap" and "facet" not in fields
        is_a_color = takes_colors and fields.get("color") in (None, x.column) and not is_a_panel
        _give_a_part(key, "color" if is_a_color else "facet", fields, roles)
    return Chart(**fields | _values(measures, fields, roles))


def _place_keys_with_a_role(keys: list[GroupBy], measures: list[Measure], fields: Fields, roles: Roles) -> None:
    """The last key is kept for the x axis, if the chart needs one there."""
    has_a_measure_on_x = fields["kind"] in (*OF_ROWS, "scatter", "paired")
    for key in list(keys):
        if key.role not in ("size", "facet", "color"):
            continue
        if len(keys) > 1 or key.role == "size" or has_a_measure_on_x:
            keys.remove(key)
            _give_a_part(key, key.role, fields, roles)
        elif key.role == "color" and len(measures) <= 1:
            fields["color"] = key.column


def _take_x(keys: list[GroupBy], measures: list[Measure], roles: Roles, kind: str) -> GroupBy:
    has_a_scale = any(roles.context.profile.is_number(key.column) or key.role == "x" for key in keys)
    has_several_measures = len(measures) > 1
    if kind in OF_ROWS and measures[0].how == "count" and keys:
        measures.clear()  # Such a chart counts its rows anyway.
        return keys.pop(0)
    if kind in OF_ROWS or (kind == "scatter" and has_several_measures and not has_a_scale):
        across = max(measures[:2], key=lambda measure: (measure.role == "x", measure.role != "y"))
        measures[:] = [measure for measure in measures if measure is not across]
        return GroupBy(across.column)
    if keys and not (kind == "paired" and has_several_measures):
        x = min(keys, key=lambda key: _rank_for_x(key, roles, kind))
        keys.remove(x)
        return x
    if kind in OF_SAMPLES or (kind in ("heatmap", "paired") and has_several_measures):
        return GroupBy(None)
    raise InputError("It does not say what to draw that by.")


def _give_a_part(key: GroupBy, part: str, fields: Fields, roles: Roles) -> None:
    profile, name = roles.context.profile, key.column
    if fields.get(part) not in (None, fields.get("x")):
        names = listing(quoted(key.column or "") for key in roles.keys)
        raise InputError(f"It groups by more than this chart can show ({names}).")
    is_a_scale = name in profile.measures and profile.distinct(name) > 2 * FEW_LEVELS
    if is_a_scale and (part == "facet" or fields["kind"] not in ("scatter", "heatmap")):
        raise InputError(f"{quoted(name or '')} has too many different numbers to split a chart by.")
    if key.unit:
        step = period_step(key.column, key.unit)
        fields["steps"] += [step]
        name = step["name"]
    fields[part] = name


def _totalled(inner: GroupBy, measures: list[Measure], keys: list[GroupBy], fields: Fields) -> list[Measure]:
    """Adds the steps that give a total for each period or thing, and returns the means of those."""
    if any(measure.how == "distinct" for measure in measures):
        raise InputError("A number of different values cannot be averaged.")
    totals = [
        {"how": "sum" if measure.column else "count", "column": measure.column, "name": measure.column or "count"}
        for measure in measures
    ]
    if inner.unit:
        fields["steps"] += [{"do": "date_part", "column": inner.column, "part": inner.unit}]
    fields["steps"] += [{"do": "aggregate", "by": [inner.column, *(key.column for key in keys)], "measures": totals}]
    names = [Name.of(str(total["name"])) for total in totals]
    per = inner.unit or Name.of(inner.column or "").lower
    fields["labels"] = {
        total["name"]: str(name.worded(f"{name.words} per {per}")) for total, name in zip(totals, names, strict=True)
    }
    return [Measure(total["name"], "mean") for total in totals]


def _rank_for_x(key: GroupBy, roles: Roles, kind: str) -> tuple[bool, ...]:
    """The lowest goes on the x axis."""
    parsed, profile, column = roles.parsed, roles.context.profile, key.column
    is_a_scale = profile.is_number(column) and (kind in ("line", "area", "scatter") or key.link == "against")
    has_shares = parsed.hints("proportion") or Window("share") in parsed.clauses
    is_a_whole = has_shares and key.link == "each"  # "The share of each priority for each team" adds up for a team.
    is_a_whole |= kind == "bar" and any(top.column == column for top in parsed.all(Top))
    is_a_time = profile.is_time(column) and key.link != "values"
    is_a_series = key.link in ("split", "values")
    is_few = profile.distinct(column) <= MOST_SERIES
    return key.role != "x", not is_a_time, not is_a_whole, not is_a_scale, is_a_series, is_few, not key.link


def _along(x: GroupBy, fields: Fields, roles: Roles) -> Fields:
    if x.is_by_year and (fields["kind"] != "heatmap" or x.unit != "month"):
        _give_a_part(replace(x, unit="year"), "color", fields, roles)
        return {"x": x.column, "time_unit": f"{x.unit}_of_year"}
    needs_a_unit = roles.context.profile.is_date(x.column) and fields["kind"] in (*OF_SAMPLES, "heatmap")
    return {"x": x.column, "time_unit": x.unit or ("year" if needs_a_unit else None)}


def _values(measures: list[Measure], fields: Fields, roles: Roles) -> Fields:
    hows, columns = {measure.how for measure in measures if measure.how}, [measure.column for measure in measures]
    if len({measure.per for measure in measures}) > 1:
        raise InputError("A ratio needs a chart of its own.")
    if hows and fields["kind"] in (*OF_ROWS, *OF_SAMPLES):
        raise InputError(f"A {fields['kind']} chart shows rows, and not their {hows.pop()}. Ask for bars.")
    is_one_statistic = (
        len(hows) < 2 and len({*columns}) == len(columns) and not (hows == {"count"} and len(columns) > 1)
    )
    if is_one_statistic:
        per = next((measure.per for measure in measures), None)
        return {"y": tuple(filter(None, columns)), "aggregate": next(iter(hows), None), "per": per}
    keys = list(dict.fromkeys(filter(None, map(fields.get, ("x", "color", "facet")))))
    if not keys or measures[0].per:
        raise InputError("Those statistics cannot share one chart.")
    periods = [{"do": "date_part", "column": fields["x"], "part": fields["time_unit"]}] if fields["time_unit"] else []
    step = _aggregation(measures, keys, roles)
    names = [measure["name"] for measure in step["measures"]]
    return {"steps": [*fields["steps"], *periods, step], "y": names, "time_unit": None}


def _points_of_groups(measures: list[Measure], keys: list[GroupBy], fields: Fields, roles: Roles) -> Fields:
    if len(measures) > 2 or len(keys) > 1 or keys[0].unit:
        raise InputError("A scatter of statistics needs two of them, and one column to group by.")
    step = _aggregation(measures, [keys[0].column], roles)
    names = [measure["name"] for measure in step["measures"]]
    x, y = names[::-1] if measures[1].role == "x" or measures[0].role == "y" else names
    return {"steps": [*fields["steps"], step], "x": x, "y": y}


def _aggregation(measures: list[Measure], keys: list[Any], roles: Roles) -> Fields:
    listed = []
    for measure in measures:
        how = measure.how or roles.context.lexicon.usual_statistic(measure.column) or "mean"
        name = f"{'total' if how == 'sum' else how} {measure.column}" if measure.column else "count"
        listed.append({"how": how, "column": measure.column, "name": name})
    return {"do": "aggregate", "by": keys, "measures": listed}
