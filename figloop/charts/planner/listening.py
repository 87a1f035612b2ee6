"""Takes a request apart: its columns, filters and cue words."""

import re
from dataclasses import dataclass, field

from figloop.charts.chart import Aggregate, ErrorBars
from figloop.charts.conditions import Filter
from figloop.charts.planner import cues
from figloop.charts.planner.filters import find_filters
from figloop.charts.planner.mentions import Mention, find_implied, find_named
from figloop.charts.planner.traits import Traits
from figloop.charts.planner.words import FILLER, Word, split
from figloop.charts.steps.derive import TimeUnit
from figloop.errors import InputError
from figloop.text import listing

_TITLE = re.compile(
    r"(?P<lead>\b(?:titled?|called|named|heading)\b(?: it| is)?:?\s*)?"
    r"""(?:["“](?P<a>[^"”]+)["”]|(?<!\w)'(?P<b>[^']+)'(?!\w))""",
    re.IGNORECASE,
)
_TOP = re.compile(
    r"\b(top|bottom|best|worst)[ -](\d+)\b|\b(\d+) (largest|biggest|highest|most|smallest|lowest|least)\b",
    re.IGNORECASE,
)
_ON_AXIS = r"(?:on|in|as|along|for)? ?(?:the )?(x|y|horizontal|vertical)(?: axis|\b)"


@dataclass
class Said:
    """What was understood, before the table's types settle the rest."""

    words: list[Word]
    mentions: list[Mention] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    kind: str | None = None
    hint: str | None = None
    aggregate: Aggregate | None = None
    time_unit: TimeUnit | None = None
    error: ErrorBars | None = None
    layouts: dict[str, int] = field(default_factory=dict)
    where: tuple[Filter, ...] = ()
    failed_filters: list[str] = field(default_factory=list)
    axes: dict[str, str] = field(default_factory=dict)
    title: str | None = None
    top: int | None = None

    def follows(self, column: str, stems: tuple[str, ...], reach: int = 2) -> bool:
        places = [mention.at for mention in self.mentions if mention.column == column]
        return any(word.stem in stems for place in places for word in self.words[max(0, place - reach) : place])

    def nearest(self, columns: list[str], place: int) -> str | None:
        """Of the columns, the one named next after a place, else last before it."""
        near = [each for each in self.mentions if each.column in columns]
        return min(near, key=lambda each: abs(each.at - place) + 3 * (each.at < place)).column if near else None


def listen(request: str, traits: Traits) -> Said:
    table = traits.table
    request, title = _without_title(request, traits)
    words = split(request)
    said = Said(words, title=title)
    if top := _TOP.search(request):
        said.top = max(1, int((top[2] or top[3])[:6]))
        is_bottom = (top[1] or top[4]).lower() in ("bottom", "worst", "smallest", "lowest", "least")
        said.layouts["ascending" if is_bottom else "descending"] = 0
        for word in words:
            word.used |= top.start() <= word.start < top.end()
    mentions = find_named(words, table)
    said.error = next(iter(cues.take(words, cues.ERROR_BARS)), None)
    said.layouts |= cues.take(words, cues.SORTS)
    said.kind = next(iter(cues.take(words, cues.NAMED_KINDS)), None)
    hints = cues.take(words, cues.HINTED_KINDS)
    said.hint = "line" if "line" in hints else "scatter" if "scatter" in hints else next(iter(hints), None)
    if said.kind is None and (other := cues.take(words, cues.OTHER_KINDS)):
        raise InputError(
            f"Without a model, figloop draws {listing(cues.NAMED_KINDS, 10)} charts, and no {next(iter(other))}."
        )
    narrowing = find_filters(request, words, mentions, traits)
    said.mentions = sorted([*mentions, *find_implied(words, table, mentions)], key=lambda each: each.at)
    said.mentions = [each for each in said.mentions if each not in narrowing.spent] or said.mentions
    said.columns = list(dict.fromkeys([*(each.column for each in said.mentions), *narrowing.groups]))
    said.where, said.failed_filters = tuple(narrowing.where), narrowing.failed
    said.aggregate = _aggregate(said, traits)
    if "date" in table.kinds.values():
        units = cues.take(words, cues.TIME_UNITS)
        said.time_unit = next((unit for unit in cues.TIME_UNITS if unit in units), None)  # The finest.
    elif traits.calendar and cues.take(words, {"year": cues.TIME_UNITS["year"]}):
        said.columns = list(dict.fromkeys([*said.columns, traits.calendar]))
    said.layouts |= cues.take(words, cues.LAYOUTS)
    said.axes = _axes(said)
    if said.axes:  # "On the horizontal axis" does not turn the bars.
        said.layouts.pop("horizontal", None)
    return said


def _without_title(request: str, traits: Traits) -> tuple[str, str | None]:
    """Quoted words are a title, unless they are a column's name or follow `is`."""
    for match in _TITLE.finditer(request):
        words = match["a"] or match["b"]
        is_a_name = words.lower() in map(str.lower, traits.table.kinds) or re.search(
            r"(\bis|=|\bfor|\bin)\s*$", request[: match.start()]
        )
        if match["lead"] or not (is_a_name or len(words) > len(request) - 4):
            return request.replace(match[0], " "), words
    return request, None


def _aggregate(said: Said, traits: Traits) -> Aggregate | None:
    found = cues.take(said.words, cues.AGGREGATES)
    if "count" in found:  # What is counted, as in "how many days", is the rows.
        for counted in [word for word in said.words[found["count"] :][:3] if not word.used][:1]:
            counted.used = counted.stem not in FILLER
        if set(found) <= {"count", "sum"} and not any(name in traits.measures for name in said.columns):
            return "count"
    # "The number of cylinders" names a column, so any other aggregate goes first.
    return next((each for each in found if each != "count"), next(iter(found), None))


def _axes(said: Said) -> dict[str, str]:
    """`sales on the x axis`, `x axis: sales` and `x = sales`."""
    axes: dict[str, str] = {}
    for mention in said.mentions:
        end = mention.at + len(mention.words)
        after = re.match(_ON_AXIS, " ".join(word.stem for word in said.words[end : end + 4]))
        before = re.search(
            r"\b(x|y)(?: axis)?(?: =| is)?$",
            " ".join(word.stem for word in said.words[max(0, mention.at - 3) : mention.at]),
        )
        has_a_preposition = after and not after[0].startswith(("x", "y"))
        if placed := after if has_a_preposition else before if before and before[1] not in axes else None:
            axes.setdefault("x" if placed[1] in ("x", "horizontal") else "y", mention.column)
    return axes
