"""Which of the last figure's doubts and unused words the planner's next figure inherits."""

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile

from figloop.charts.chart import Chart
from figloop.creators.protocols import Brief
from figloop.records import Draft
from figloop.text import quoted

_OF_THE_LOOK = ("look", "title", "y_label", "labels", "log", "horizontal", "sort", "sort_by", "top")
_OF_THE_MEASURE = ("table", "measures", "aggregate", "per", "window", "error")
_GROUPING = re.compile(r"(?i)\b(by|per|each|against|vs|versus)( the)? $")
_SPLITTING = re.compile(r"(?i)\b(split|colou?r\w*|stack\w*|panels?|lines?|down)( \w+)? (by|per|each)( the)? $")
_FILTERING = re.compile(
    r"(?i)\d|\b(for|in|at|from|among|during|where|who|that|with|without|only|just|except|not|no|"
    r"exclud\w+|ignor\w+|omit\w*|skip\w*|drop\w*|remov\w+|leave|keep|filter)\b"
)
_CORRECTING = re.compile(r"(?i)\bI meant?\b")


def still_unmet(brief: Brief, draft: Draft) -> Sequence[str]:
    """A doubt about the values outlasts a change of colour: it goes back to the round that gave those values."""

    def values(chart: Mapping[str, object] | None) -> dict[str, object]:
        return {name: each for name, each in (chart or {}).items() if name not in _OF_THE_LOOK}

    drawn = [each.draft for each in brief.history if each.failure is None]
    if not (drawn and drawn[-1].chart):
        return ()
    if draft.chart != drawn[-1].chart and (undone := [each for each in drawn if each.chart == draft.chart]):
        return undone[-1].unmet
    unmet, typed = drawn[-1].unmet, "\n".join(" ".join(each.split()) for each in brief.requests)
    if same := list(takewhile(lambda each: values(each.chart) == values(draft.chart), reversed(drawn))):
        return [each for each in unmet if all(each in e.unmet for e in same) or _part_of(each, typed) == "filter"]
    before, after = Chart.model_validate(drawn[-1].chart), Chart.model_validate(draft.chart)
    is_a_correction = any(map(_CORRECTING.search, brief.open_requests))
    return [
        each
        for each in unmet
        if (
            not is_a_correction and _still_unknown(each, typed, before, after)
            if each in typed
            else _still_doubted(each, before, after)
        )
    ]


def _part_of(words: str, typed: str) -> str | None:
    """What unused words most likely named, by those that lead up to them."""
    if not (found := re.search(rf"([^\n,;]*)(?<!\w){re.escape(words)}(?!\w)", typed)):
        return None
    if _SPLITTING.search(found[1]):
        return "split"
    return "group" if _GROUPING.search(found[1]) else "filter" if _FILTERING.search(found[0]) else "measure"


def _still_unknown(words: str, typed: str, before: Chart, after: Chart) -> bool:
    """Another filter does not stand in for one that was passed over, unless it has the same number."""
    match _part_of(words, typed):
        case "split":
            return (before.color, before.facet) == (after.color, after.facet)
        case "group":
            return before.x == after.x
        case "measure":
            return before.measures == after.measures
    added = " ".join(str(test.values) for test in after.where if test not in before.where)
    return not {*re.findall(r"[1-9]\d*", words)} & {*re.findall(r"[1-9]\d*", added)}


def _still_doubted(doubt: str, before: Chart, after: Chart) -> bool:
    """A split or a filter settles only a doubt that names what it changed, and is not about the measure."""

    def parts(chart: Chart) -> set[tuple[str, object]]:
        places = {(each, getattr(chart, each)) for each in ("kind", "x", "color", "facet", "time_unit")}
        return places | {(repr(test), column) for test in chart.where for column in test.columns}

    def steps(chart: Chart) -> list[object]:
        return [step for step in chart.steps if step.do != "date_part"]

    changed = {str(name) for _, name in parts(before) ^ parts(after) if name}
    is_named = any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", doubt) for name in changed)
    is_named &= not any(quoted(each) in doubt for each in before.measures)
    has_the_same_measure = all(getattr(before, each) == getattr(after, each) for each in _OF_THE_MEASURE)
    return has_the_same_measure and steps(before) == steps(after) and not is_named
