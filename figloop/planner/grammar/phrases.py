"""Fixed phrases: kinds of chart, axes, directions, statistics and units of time."""

from dataclasses import replace

from figloop.errors import InputError
from figloop.planner.clauses import GroupBy, Hint, Kind, Setting, Undo, Window
from figloop.planner.patterns import Match, Rules, Tagged
from figloop.planner.vocabulary import COLORS

rules = Rules(
    {
        "CHART": "chart | graph | plot | diagram",
        "MOST": "high | highest | large | largest | big | biggest | most | greatest | top | oldest | best | longest",
        "LEAST": "low | lowest | small | smallest | least | fewest | bottom | youngest | shortest",
        "PERIOD": "~hour | ~day | ~week | ~month | ~quarter | ~year",
        "HUE": " | ".join(COLORS.split()),
    }
)


@rules.on("(donut | doughnut) CHART?")
def _donut(match: Match) -> Kind:
    match.context.notes.append("Without a model, a donut is drawn as a pie.")
    return Kind("pie")


for _kind, _pattern in {
    "bar": "(~bar | ~column) CHART | barchart | barplot | bargraph",
    "line": "~line CHART | linechart | lineplot | linegraph | ~time series CHART? | timeseries | timeline",
    "area": "~area CHART | as area | stackplot",
    "pie": "pie CHART? | piechart",
    "scatter": (
        "(scatter | bubble | dot) CHART | scatter | scatterplot | scattergram | scatterchart | point cloud | cluster"
    ),
    "histogram": "(histogram | hist) CHART?",
    "box": "box (and? whisker)? CHART? | boxplot",
    "violin": "violin CHART? | violinplot",
    "heatmap": "heatmap | heat map | correlation (matrix | heatmap)",
    "ecdf": "(ecdf | cdf | empirical? cumulative distribution function?) CHART?",
    "density": "kernel? density (CHART | curve | estimate) | kde CHART?",
    "paired": "(paired | slope | spaghetti) (CHART | line) | slopegraph",
}.items():
    rules.add(_pattern, Kind(_kind))
rules.add("first:(~unit | ~quantity | ~qty | ~ticket | ~item) sold", lambda match: match.terms[0])
rules.add("lead:(above | below | over | under | than) zero", lambda match: [match.terms[0], Tagged("NUM", 0.0)])
rules.add("stacked area", Kind("area"))
rules.add(
    "(that | this | these | those) (?= down | up | out | by | into)", lambda match: replace(match.terms[0], stem="it")
)


@rules.on(
    "map | choropleth | radar | treemap | sankey | contour | candlestick | waterfall | gantt | funnel | "
    "word cloud | 3 d"
)
def _other_kind(match: Match) -> None:
    if match.context.lexicon.words:
        raise InputError(f"Without a model, figloop draws no {match.words}.")


rules.add(
    "(second | secondary | right hand? | separate | another | twin | dual) ~y? (axis | axe)", Tagged("AXIS", "right")
)
rules.add("(~x | horizontal) axis | xaxis | abscissa | x", Tagged("AXIS", "x"))
rules.add("(~y | vertical) axis | yaxis | ordinate | y", Tagged("AXIS", "y"))

rules.add(
    "(reverse | reversed | descending) (alphabetical | alphabetically) order? | ~z to ~a?",
    Tagged("DIR", ("label", True)),
)
rules.add("ascending? (alphabetical | alphabetically | alphabetic) order? | to ~z", Tagged("DIR", ("label", False)))
rules.add("(chronological | calendar | date | time) order | chronologically", Tagged("DIR", ("label", False)))
rules.add("MOST (first | (at | on) top)", Tagged("DIR", ("value", True)))
rules.add("LEAST (first | (at | on) top)", Tagged("DIR", ("value", False)))
rules.add("(from? MOST WORD? to LEAST | descending | desc | decreasing) order?", Tagged("DIR", (None, True)))
rules.add("(from? LEAST WORD? to MOST | ascending | asc | increasing) order?", Tagged("DIR", (None, False)))

rules.add("(95 % ?)? (confidence (interval | band) | ci) (error bar)?", Setting("error", "ci"))
rules.add("(standard deviation | sd | std dev? | stdev) (error bar)?", Setting("error", "sd"))
rules.add("(standard error (of mean)? | sem) (error bar)?", Setting("error", "sem"))


@rules.on("error bar")
def _error_bars(match: Match) -> object:
    is_named = any(term.tag == "SETTING" and term.value.name == "error" for term in match.around)
    return [] if is_named else Setting("error", "sem")


rules.add("~day of? ~week | weekday (?= interval) | dow", Tagged("UNIT", "weekday"))
rules.add("~month of ~year | calendar ~month", Tagged("UNIT", "month_of_year"))
rules.add("~quarter of ~year", Tagged("UNIT", "quarter_of_year"))
rules.add("~hour of ~day | time of ~day", Tagged("UNIT", "hour_of_day"))


@rules.on(
    "unit:PERIOD (over | on | to) PERIOD",
    "unit:(mom | qoq | yoy | wow)",
    "(on | from | vs | versus | over) (previous | prior | preceding) unit:PERIOD",
)
def _on_the_period_before(match: Match) -> Tagged:
    word = match.groups["unit"][0].stem
    return Tagged("BEFORE", {"mom": "month", "qoq": "quarter", "yoy": "year", "wow": "week"}.get(word, word))


rules.add("(over | through | across | with) time | over year", [GroupBy(None), Hint("trend")])


@rules.on(
    "(rolling | moving | trailing) size:NUM unit:(PERIOD | point | period) (rolling | moving)? (average | mean | avg)",
    "size:NUM unit:(PERIOD | point | period) (rolling | moving | trailing | running) (average | mean | avg)",
    "(rolling | moving) (average | mean | avg) (over | of | COMMA) size:NUM unit:(PERIOD | point | period) window?",
)
def _rolling(match: Match) -> Window | None:
    unit, size = match.groups["unit"][0].stem, match["size"]
    is_added = match.follows("add", "with", "plus", "and", "overlay", "its")
    window = Window("rolling", int(size), None if unit in ("point", "period") else unit, overlay=is_added)
    return window if 1 <= size < 1e6 and size % 1 == 0 else None


rules.add(
    "overlay? WINDOW line? (on top | overlaid | over it) | overlay WINDOW",
    lambda match: replace(match.first("WINDOW"), overlay=True),
)


rules.add(
    "running (~total | sum) | (cumulative | cumulatively | accumulated) (total | sum)? | cumsum", Window("cumulative")
)


@rules.on("(total | overall)? (~number | ~count | no | # | frequency | tally) of | how many")
def _count(match: Match) -> Tagged | None:
    has_such_a_column = any("number" in words for words in match.context.lexicon.words.values())
    return None if has_such_a_column and match.words.lower().startswith("numbers") else Tagged("COUNT")


rules.add(
    "(total | overall) (number | count) | count | counted | counting | rowcount | headcount | frequency | "
    "how often | tally",
    Tagged("COUNT"),
)
for _statistic, _pattern in {
    "mean": "average | avg | mean | averaged | typical | ~average (?= COL) | ~mean (?= COL)",
    "sum": "sum total (?! COL) | sum | total | summed | summing | totalled | (add | added) up | ~total (?= COL)",
    "median": "median",
    "max": "max | maximum | maximal",
    "min": "min | minimum | minimal",
}.items():
    rules.add(_pattern, Tagged("STAT", _statistic))


@rules.on(
    "tone:(dark | light)? hue:HUE",
    "hue:(darkred | darkblue | darkgreen | lightblue | lightgreen | skyblue | steelblue)",
)
def _color(match: Match) -> Tagged:
    from matplotlib.colors import is_color_like

    name = f"{match['tone'] or ''}{match['hue']}"
    return Tagged("COLOR", name if is_color_like(name) else f"xkcd:{match['tone']} {match['hue']}")


rules.add(
    "(no COMMA?)? (undo | revert) (that | it | this)? (last (change | step | edit)?)? | never mind | scratch that",
    Undo(),
)
rules.add("go back (one? step)? (?= STOP | $)", Undo())
