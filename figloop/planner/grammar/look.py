"""How it looks: colours, legend, scales, sizes, and what must stay as it is."""

from figloop.planner.clauses import Aspect, Hint, Kind, Layer, Removal, Setting, Size, Wish
from figloop.planner.grammar.shorthands import SHORTHANDS
from figloop.planner.patterns import Match, Rules
from figloop.planner.terms import could_be_a_year

early, rules = Rules(SHORTHANDS), Rules(SHORTHANDS | {"AXES": "both? axe | both axis | AXIS and AXIS"})
"""The early rules take their numbers before any comparison can."""

_ASPECTS: dict[Aspect, str] = {
    "font_size": "font",
    "size": "size dimension width height",
    "colors": "color colour palette",
    "axis_range": "range limit axis axe zoom",
    "legend_place": "legend",
}
_LEVELS = {"upper": ("top", "upper", "above"), "lower": ("bottom", "lower", "below", "under", "underneath", "beneath")}
_LENGTH = "(inch | inche | in | cm | mm | px | pixel)"


@early.on(
    "keep:(keep | preserve | retain | leave | not (change | touch | alter | move | resize) | (never | without) "
    "(changing | touching | altering | moving | resizing | change)) SAME_SENTENCE{1,10}",
    "keep:same ANY",
)
def _keep(match: Match) -> list[object] | None:
    """The rest of the sentence is still read."""
    said = {"axis" if term.tag == "AXIS" else term.stem: term for term in match.terms}
    aspects = {aspect: [said[word] for word in words.split() if word in said] for aspect, words in _ASPECTS.items()}
    spent = [term for terms in aspects.values() for term in terms if not (term.tag == "AXIS" and match.all("NUM"))]
    if not any(aspects.values()) or match.has("out", "off"):
        return None
    rest = [term for term in match.terms[len(match.groups["keep"]) :] if term not in spent or term.tag == "COL"]
    return [*(Wish(aspect, is_to_keep=True) for aspect, terms in aspects.items() if terms), *rest]


@early.on(
    f"width:NUM first:{_LENGTH}? (AXIS | × | by) height:NUM second:{_LENGTH}",
    f"width:NUM first:{_LENGTH} (AXIS | × | by) height:NUM",
    f"width:NUM first:{_LENGTH} wide",
)
def _size(match: Match) -> Size | Wish:
    if match.follows("bar", "line", "marker", "margin", "legend", "panel", within=3):
        return Wish("size")
    word = match["second"] or match["first"]
    unit = {"inch": "in", "inche": "in", "pixel": "px"}.get(word, word)
    return Size(f"{match['width']:g}x{match['height']:g}{unit}" if match["height"] else f"{match['width']:g}{unit}")


early.add(
    "(it | figure | plot | chart) WORD{0,2} (wider | narrower | taller | shorter | bigger | larger | smaller | "
    "square) (?! than)",
    [Size(""), Wish("size")],
)
early.add(
    "NUM (AXIS | × | by) NUM | NUM (inch | inche | in | px | pixel) (high | tall) | figsize | (single | one | "
    "double | two) column (wide | width | figure)",
    Wish("size"),
)
early.add(
    "(font size? | fontsize | text size) (to | of | at)? size:NUM (pt | point)?",
    lambda match: Setting("font_size", match["size"]),
)
early.add(
    "size:NUM (pt | point (?= font | text | type)) (font | text | type)?",
    lambda match: Setting("font_size", match["size"]),
)


@early.on(
    "axis:AXIS? (range | limit)? (should? (go | run | range))? (from | between | of | to)? low:NUM % ? (to | and | "
    "dash) high:NUM % ? (on second:AXIS)?",
    "(start | begin) axis:AXIS? (at | from) low:NUM",
    "axis:AXIS (should | must | to)? (start | starting | begin)? (at | from) low:NUM",
    "(cap | end | stop | limit) axis:AXIS (at | to) high:NUM",
)
def _range(match: Match) -> Setting | None:
    axis = match["axis"] or match["second"]
    is_zoomed = match.follows("zoom", "zoomed", "scale", "axis", "axe", "ylim", "xlim", within=4)
    names_a_range = match.has("range", "limit", "start", "begin") and not could_be_a_year(match["low"] or 0)
    if not (axis or is_zoomed or names_a_range):
        return None
    return Setting("range", (match["low"], match["high"]), axis or "y")


early.add(
    "((start | begin) AXIS? | AXIS (should | must)? (start | starting)?) (at | from) zero",
    lambda match: Setting("range", (0, None), match.first("AXIS")),
)
early.add("xlim | ylim | (zoom | zoomed) in", Wish("axis_range"))
early.add(
    "(horizontal | upright | unrotated) WORD? label | label WORD? horizontal | not rotate | "
    "rotate WORD{0,3} NUM degree?",
    Wish("label_angle"),
)
early.add(
    "(with | to | use | show)? count:NUM decimal (place | point)?",
    lambda match: Setting("decimals", int(min(99, match["count"]))),
)
early.add(
    "(bigger | larger | increase) (font | text) size? | (font | text) (bigger | larger)", Setting("font_scale", 1.25)
)
early.add("(smaller | decrease | reduce) (font | text) size? | (font | text) smaller", Setting("font_scale", 0.85))
early.add("no decimal", Setting("decimals", 0))


@early.on(
    "(with | into | in | using)? count:NUM (bin | bucket)", "(COUNT (bin | bucket) | bin =) (is | = | of)? count:NUM"
)
def _bins(match: Match) -> list[object] | None:
    if match.term_after.stem in ("size", "width"):
        return None
    return [Setting("bins", match["count"]), Hint("distribution")]


@early.on(
    "bin (width | size) (of | = | is)? width:NUM",
    "width:NUM (ROW | COL)? bin (width | size)",
    "(bin | interval | bucket) of width:NUM",
    "by width:NUM interval",
)
def _bin_width(match: Match) -> list[object]:
    return [Setting("bin_width", match["width"]), Hint("distribution")]


rules.add("REMOVE legend | legend off", Setting("legend", "none"))
rules.add("REMOVE (title | heading) | untitled", Setting("title", ""))
rules.add("REMOVE axis:AXIS (label | title)", lambda match: Setting("label", "", match["axis"]))


@rules.on(
    "legend (WORD | COMMA){0,4} PLACE ((PLACE | of | on | to | hand | side | corner | plot | chart | figure)* "
    "PLACE)? (side | corner)?"
)
def _legend(match: Match) -> Setting | Wish:
    side = next((word for word in ("left", "right") if match.has(word)), None)
    level = next((name for name, words in _LEVELS.items() if match.has(*words)), None)
    if match.has("not", "center", "centre", "middle") or (match.has("inside") and not (side and level)):
        return Wish("legend_place")
    if side and level and not match.has("outside"):
        return Setting("legend", f"{level} {side}")
    if side == "left":  # Outside the axes, a Chart has no such place.
        return Wish("legend_place")
    if level and not side:
        return Setting("legend", "top" if level == "upper" else "bottom")
    return Setting("legend", "right")


rules.add("(label | name) line directly | direct label", Setting("legend", "ends"))
rules.add(
    "(add | show | with | include) legend", lambda match: Setting("legend", "top") if match.context.previous else []
)

rules.add(
    "(REMOVE | turn off) LOG scale? | turn LOG scale? off | LOG scale? off | linear (scale | AXIS | axis)? "
    "(?! fit | regression | trend | model)",
    Removal("field", "log"),
)
rules.add(
    "log log scale? | LOG scale? (on | for)? AXES | AXES (on | in | to | as | should be)? LOG scale?",
    Setting("log", True, "both"),
)


@rules.on("LOG (scale (on | for))? of? column:COL", "column:COL (on | in | to | as | should be) LOG scale?")
def _log_of_a_column(match: Match) -> list[object] | None:
    """In a first request, "A against B on a log scale" is about the values."""
    context, is_last = match.context, match.terms[0].tag == "COL"
    is_named_alone = context.previous is not None and match["column"] in context.previous.columns
    is_named_alone |= match.follows("with", "put")
    if not context.profile.is_number(match["column"]) or (is_last and not is_named_alone):
        return None
    return [*([] if is_named_alone else match.groups["column"]), Setting("log", match["column"])]


@rules.on(
    "LOG scale? (on | for)? axis:AXIS scale?", "axis:AXIS (on | in | to | as | should be)? LOG scale?", "LOG scale?"
)
def _log(match: Match) -> Setting:
    return Setting("log", True, match["axis"])


@rules.on(
    "(highlight | highlighting | emphasise | emphasize) MARK? (for | of)? CONDITION GROUPBY? MARK? (in? COLOR)? "
    "(COMMA? (and | with)? (COLOR out? (all? (other | rest) | everything else) | (make | keep)? (other | rest | "
    "everything else) in? COLOR))?",
    "CONDITION GROUPBY? highlighted (in COLOR)?",
)
def _highlight(match: Match) -> Layer | None:
    test, colors = match.first("CONDITION").filter, match.all("COLOR")
    if match.has("other", "rest", "else") and colors.pop() not in ("grey", "gray", "lightgrey", "lightgray"):
        return None
    fields = {"add": "highlight", "names": test.values, "color": next(iter(colors), None), "column": test.column}
    return Layer(fields) if test.op == "==" and test.column else None


@rules.on("(make | color | colour | paint)? named:(CONDITION | COL) MARK? (in | should be | is)? color:COLOR")
def _color_of_one(match: Match) -> object:
    named, previous = match["named"], match.context.previous
    if isinstance(named, str):
        is_one_of_several = previous is not None and named in previous.measures and len(previous.measures) > 1
        return Setting("colors", {named: match["color"]}) if is_one_of_several else None
    is_meant = previous is not None or match.has("make", "color", "colour", "paint")
    if not is_meant or named.filter.op != "==" or not named.filter.column:
        return None
    return Setting("colors", dict.fromkeys(map(str, named.filter.values), match["color"]))


@rules.on(
    "((color | colour | paint | colored | coloured) (it | them | to)?)? MARK? (should be | in | to)? "
    "COLOR ((COMMA | and)+ COLOR)* (MARK | color | colour)?"
)
def _colors(match: Match) -> list[object]:
    colors = match.all("COLOR")
    kinds = [Kind(name, is_passing=True) for name in ("bar", "line") if match.has(name)]
    return [Setting("colors", tuple(colors) if len(colors) > 1 else colors[0]), *kinds]


rules.add("pastel | monochrome | grayscale | greyscale | palette | cream", Wish("colors"))
rules.add("(swap | flip | switch | transpose) (axe | axis | AXIS and AXIS)", Setting("swapped", True))
rules.add("flip? (it | them)? to? (horizontal | horizontally | sideway)", Setting("horizontal", True))
rules.add("vertical | vertically | upright", Setting("horizontal", False))
rules.add(
    "(not | no) (stacked | stacking) | unstack | unstacked | side by side | clustered | grouped (?= KIND | bar)",
    Setting("stacked", False),
)
rules.add("REMOVE SETTING", lambda match: Removal("field", "error") if match.first("SETTING").name == "error" else None)
