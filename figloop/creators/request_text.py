"""What a request says in so many words, where that changes how a run is set up or judged."""

import re
from importlib.util import find_spec

from figloop.configs.constraints import Constraints
from figloop.configs.settings import Settings
from figloop.planner.constraints import constraints_in
from figloop.planner.vocabulary import COLORS
from figloop.text import one_line

_CLAUSES = re.compile(
    r"(?i)[.;!](?:\s+|$)|\n|,?\s+(?:and|but|then)\s+(?=(?:do not|don|[a-z]+ (?:the|it|a|an|all|them))\b)"
    r"|,\s+(?=[a-z]+ (?:the|it|a|an)\b)"
)
_KEEPS = re.compile(
    r"(?i)^(please |but |and |just )*(keep|preserve|retain|leave|do not|don['’]t|never|without|no changes?)\b"
    r"|\b(must|should|has to|have to|needs? to|is to) (stay|remain|not (change|move|be changed))|\bstays?\b"
    r"|\b(is|are) (deliberate|intended|intentional|on purpose|required|fixed)\b"
)
_REPAIRS = re.compile(
    r"(?i)(please |just )*((fix|repair|mend|improve|check|polish|tidy|clean)( (it|this|up|the|any|all|my|and|figure"
    r"|plot|chart|drawing|layout|faults?|problems?|issues?|errors?|overlaps?|overlapping|clipped|clipping|tick"
    r"|labels?|text))*|make (it|this|the (figure|plot|chart)) (look )?(readable|legible|better|clean))( please)?"
)
_CHANGES = re.compile(r"(?i)\b(make|add|change|turn|set|move|remove|swap|replace|colou?r the|highlight|instead|not)\b")
_COLOR_OR_NUMBER = rf"(?i)\b(?:{'|'.join(COLORS.split())})\b|(?<![\w.])\d+(?:\.\d+)?|(?<=x)\d+(?:\.\d+)?"
_COLORS_WITH_A_LETTER = ("blue", "green", "red", "cyan", "magenta", "yellow", "white")
_LENGTH = r"(\d+(?:\.\d+)?)\s*(inches|inch|in|cm|mm|px|pixels)?"
_SIZE = re.compile(rf"(?i)(?<![\w.]){_LENGTH}\s*(?:(?:x|×|by)\s*{_LENGTH}(?!\w)|(wide))")
_MADE_UP = re.compile(
    r"(?i)\b(made-up|make up (some|a|data|values|numbers)|invent|simulate|(?<!the )(?<!this )(?<!our )(?<!my )"
    r"(made up|invented|random|toy|synthetic|simulated|fake|mock|dummy|placeholder|hypothetical|illustrative) "
    r"(?!of |by |from )(\w+ )?(data|values|numbers|walk|series|curves?|targets?|example))\b"
)
_FORBIDS = re.compile(r"(?i)\b(no|not|never|without|don['’]t)\b( \w+){0,2} $")
_OTHER_LIBRARIES = re.compile(
    r"(?i)\b(?:use|using|with|in|as an?) (plotly|altair|bokeh|holoviews|pygal|plotnine|ggplot2)\b"
    r"(?!['’]s|[- ](style|like|look|theme|colo))"
)
_EARLIER = re.compile(
    r"(?i)\b(at first|first (version|one|draft|round)|original(ly)?|earlier|before|back|revert|undo|we had)\b"
)


def changes_asked(request: str, source: str) -> list[str]:
    """Its clauses, but for those that say what to keep, or ask for the repairs that are made anyway."""
    clauses = [clause.strip(" ,") for clause in _CLAUSES.split(request)]
    asked = [clause for clause in clauses if clause and not _KEEPS.search(clause) and not _REPAIRS.fullmatch(clause)]
    return [one_line(clause, 300) for clause in asked if not _holds_already(clause, source)]


def _holds_already(clause: str, source: str) -> bool:
    """Like "both blue" or "y axis from 90 to 95", of a source that has just that."""
    values = re.findall(_COLOR_OR_NUMBER, clause)
    is_a_constraint = constraints_in(clause, Settings()) != Constraints() and not _CHANGES.search(clause)
    return bool(values) and is_a_constraint and all(_is_written_in(source, value) for value in values)


def _is_written_in(source: str, value: str) -> bool:
    spellings = [rf"(?<![\w.]){re.escape(value)}(?![\w.])"]
    if value in _COLORS_WITH_A_LETTER:
        spellings.append(f"[\"']{value[0]}[\"']")
    return any(re.search(spelling, source, re.IGNORECASE) for spelling in spellings)


def asks_for_made_up_data(request: str) -> bool:
    return any(not _FORBIDS.search(request[: match.start()]) for match in _MADE_UP.finditer(request))


def numbers_given(request: str) -> list[float]:
    """Those that may be data: not years, dates, sizes or colours."""
    words = re.sub(r"\d{4}-\d\d(-\d\d)?|\b(19|20)\d\d\b|#\w+|\S*://\S+", "", _SIZE.sub("", request))
    return [float(number.replace(",", "")) for number in re.findall(r"(?<![\w.])\d+(?:,\d{3}\b)*(?:\.\d+)?", words)]


def missing_library(request: str) -> str | None:
    """A plotting library that it names, and that cannot draw here. plotnine can, since it draws with matplotlib."""
    match = _OTHER_LIBRARIES.search(request)
    return match[1] if match and not (match[1].lower() == "plotnine" and find_spec("plotnine")) else None


def refers_back(request: str) -> bool:
    return bool(_EARLIER.search(request))


def is_about_the_source(request: str) -> bool:
    """So it may be carried out without a pixel changing."""
    return bool(re.search(r"(?i)\b(script|code|source|comments?|variables?|claims?|ids?|save|export)\b", request))
