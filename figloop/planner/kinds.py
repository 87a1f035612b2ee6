"""Chooses the kind of chart for a first request."""

from figloop.charts.plot import MOST_SERIES
from figloop.planner.clauses import GroupBy, Kind, Layer, Measure, Order, Setting, Top
from figloop.planner.columns import is_a_cycle
from figloop.planner.parser import ParsedRequest
from figloop.planner.roles import Roles
from figloop.tables.profile.roles import FEW_LEVELS

FEW_ROWS = 50
_FEW_HISTOGRAMS = 3


def named_kind(parsed: ParsedRequest) -> str | None:
    """Bars and lines are also what other kinds are made of, so those give way."""
    if any(setting.name in ("bins", "bin_width") for setting in parsed.all(Setting)):
        return "histogram"
    named = [kind for kind in parsed.all(Kind) if not kind.is_passing] or parsed.all(Kind)[:1]
    is_layered = parsed.has(Layer) or any(measure.role == "right" for measure in parsed.all(Measure))
    kinds = [kind for kind in named if kind.name not in ("bar", "line")] or (named[:1] if is_layered else named)
    return parsed.context.one_of(kinds).name if kinds else None


def kind_for(roles: Roles) -> str:
    if _counts_along_a_scale(roles):
        return "histogram"
    return _kind_meant(roles) or _kind_for_time(roles) or _kind_for_columns(roles)


def _scales(roles: Roles) -> list[GroupBy]:
    """The keys that are continuous numbers, and may go on an axis."""
    profile = roles.context.profile
    on_axes = [key for key in roles.keys if key.role not in ("color", "facet", "size")]
    return [key for key in on_axes if key.column in profile.measures and not profile.is_discrete(key.column)]


def _is_keyed_by_row(roles: Roles) -> bool:
    if not roles.keys or roles.keys[0].unit:
        return False
    return roles.context.profile.is_unique(roles.keys[0].column, 1 / 3)


def _counts_along_a_scale(roles: Roles) -> bool:
    profile, keys = roles.context.profile, roles.keys
    if roles.measures[0].how != "count" or len(keys) != 1 or not _scales(roles) or roles.parsed.has(Top, Order):
        return False
    is_wide = profile.distinct(keys[0].column) > FEW_LEVELS and len(profile.table.frame) > FEW_ROWS
    return roles.kind == "histogram" or (is_wide and roles.kind in (None, "bar"))


def _kind_meant(roles: Roles) -> str | None:
    """By the one that the request names."""
    parsed, keys, kind = roles.parsed, roles.keys, roles.kind
    is_keyed_by_row = _is_keyed_by_row(roles)
    if kind == "histogram" and (not roles.is_raw or is_keyed_by_row or (keys and parsed.has(Order))):
        return "bar"  # People say so of any bars.
    is_of_each_row = parsed.hints("rows") or is_keyed_by_row
    if kind == "line" and len(roles.measures) > 1 and is_of_each_row and all(key.role == "color" for key in keys):
        return "paired"
    is_of_one_bare_column = not keys and len(roles.measures) == 1 and roles.is_raw
    return None if kind == "bar" and is_of_one_bare_column else kind


def _kind_for_time(roles: Roles) -> str | None:
    parsed, profile, keys = roles.parsed, roles.context.profile, roles.keys
    times = [key for key in keys if profile.is_time(key.column) or key.column == roles.context.lexicon.axis]
    time = next((key for key in times if key.role not in ("color", "facet")), None)
    if time is None and len(keys) == 1 and profile.is_time(keys[0].column):
        time = keys[0]
    if time is None:
        return None
    is_cyclic = is_a_cycle(time.unit) and len(keys) == 1
    is_ranked = any(top.column in (None, time.column) for top in parsed.all(Top))
    is_ranked |= any(order.by not in (None, "x", "label") for order in parsed.all(Order))
    is_few = time.link == "values" or profile.distinct(time.column) <= 2
    return "bar" if is_cyclic or is_ranked or is_few or Setting("stacked", True) in parsed.clauses else "line"


def _kind_for_columns(roles: Roles) -> str:
    parsed, lexicon, profile = roles.parsed, roles.context.lexicon, roles.context.profile
    keys, measures, scales = roles.keys, roles.measures, _scales(roles)
    first = keys[0].column if keys else None

    has_a_fit = any(layer.fields["add"] == "fit" for layer in parsed.all(Layer))
    is_fitted_to_a_key = has_a_fit and any(profile.is_number(key.column) for key in keys)
    is_related = parsed.hints("relation") or has_a_fit
    is_of_two = len(measures) > 1 and (is_related or all(key.role for key in keys) or measures[0].role)
    is_against = any(key.link == "against" and profile.is_number(key.column) for key in keys)
    is_usually_averaged = lexicon.usual_statistic(measures[0].column) == "mean"
    if roles.is_raw and (scales or is_of_two or is_fitted_to_a_key or (is_against and not is_usually_averaged)):
        return "scatter"
    if is_related and len(keys) == 1 and profile.is_identifier(first) and profile.is_number(first):
        return "scatter"

    if parsed.hints("proportion") and len(keys) == len(measures) == 1 and profile.distinct(first) <= MOST_SERIES:
        return "pie"
    if roles.is_raw and (not keys or (parsed.hints("distribution") and not _is_keyed_by_row(roles))):
        return "box" if profile.distinct(first) > _FEW_HISTOGRAMS else "histogram"

    is_a_response = is_against and len(keys) > 1 and measures[0].how != "count"
    has_a_long_scale = scales and profile.distinct(first) > FEW_ROWS and not parsed.has(Top)
    is_a_curve = is_a_response or has_a_long_scale or parsed.hints("trend")
    return "line" if is_fitted_to_a_key or (profile.is_number(first) and is_a_curve) else "bar"
