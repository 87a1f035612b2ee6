"""Puts the words that name one column together: "customer's region", "origin city", "country of origin"."""

from dataclasses import replace

from figloop.charts.names import Name
from figloop.planner.clauses import Hint
from figloop.planner.patterns import Match, Rules, Tagged, joined
from figloop.planner.terms import Term
from figloop.planner.vocabulary import HEADS
from figloop.tables.column_names import is_a_name
from figloop.words import synonyms

rules = Rules({"NAME": "COL | PART", "HEAD": " | ".join(sorted(HEADS))})
_BEFORE_PERIODS = ("by", "per", "over", "across", "all", "both", "into", "different")


@rules.on("FAMILY")
def _family(match: Match) -> object:
    """ "Temperature" is both temp_max and temp_min, unless one of them is named too."""
    columns = match.first("FAMILY")
    if any(term.tag in ("COL", "PART") and term.value in columns for term in match.around):
        return []
    return joined([Tagged("COL", column) for column in columns], Term("and", match.terms[0].start, match.terms[0].end))


@rules.on("first:NAME of? second:NAME")
def _one_name(match: Match) -> object:
    """ "Country of origin" and "date of the order" are the first. "Customer region" and "body mass" are the second."""
    lexicon, profile, first, second = match.context.lexicon, match.context.profile, match["first"], match["second"]
    if first == second:
        return Tagged("COL", first)
    if match.has("of"):
        is_an_owner = match.terms[-1].tag == "PART" and profile.is_text(second) and profile.is_unique(second, 0.2)
        return Tagged("COL", first) if is_an_owner and not profile.is_number(first) else None
    is_a_shared_word = {first, second} <= {*lexicon.quantities} and len(lexicon.words[first]) > 1
    is_an_owner = profile.is_identifier(first) or is_a_name(first) or is_a_shared_word
    return match.terms[-1] if match.terms[0].tag == "PART" and is_an_owner else None


@rules.on("ROW+ name:NAME")
def _of_the_rows(match: Match) -> Term | None:
    """ "Ticket cost" is the cost, but "tickets escalated" are tickets."""
    is_a_clause = match.context.is_plural(match.terms[-2]) or match.context.profile.yes_in(match["name"])
    return None if is_a_clause else match.terms[-1]


@rules.on("unit:WORD name:NAME")
def _after_its_unit(match: Match) -> Term | None:
    """ "USD price" is the price."""
    is_its_unit = match["unit"] == Name.of(match["name"]).unit.lower()
    is_of_a_number = match.term_before.tag == "NUM" or match.follows("per")
    return match.groups["name"][0] if is_its_unit and not is_of_a_number else None


@rules.on("name:NAME head:HEAD")
def _with_its_head(match: Match) -> object:
    """ "Soil type" is not soil_ph, and "branch name" is not branch_id."""
    profile, column, (term,) = match.context.profile, match["name"], match.groups["name"]
    if match.words.lower().endswith("times") and match.term_after.tag in ("COL", "PART", "NUM"):
        return None  # "Price times quantity".
    is_of_a_number = match["head"] in ("score", "level", "value", "amount", "time", "number", "id")
    fits = is_of_a_number or not (profile.is_number(column) or profile.is_identifier(column))
    return term if term.tag == "COL" or fits else Tagged("UNKNOWN")


rules.add("PART", lambda match: replace(match.terms[0], tag="COL"))
rules.add("name of column:COL", lambda match: match.groups["column"][0])
rules.add("first:ROW ROW+", lambda match: match.terms[-1])
rules.add(
    "(all | both) (COL | ROW | year | month) (combined | together | pooled) | all ROW (?= STOP | $)", Hint("whole")
)


@rules.on("unit:(hour | day | week | month | quarter | year)")
def _periods_as_things(match: Match) -> object:
    """In the plural they are a column's unit, as in "delivery days", or rows, as in "rainy days"."""
    context, unit, before = match.context, match["unit"], match.term_before
    follows_a_period = any(term.tag == "UNIT" for term in match.before[-2:])
    is_counted_off = before.tag == "NUM" or before.stem in _BEFORE_PERIODS or follows_a_period
    if not context.is_plural(match.terms[0]) or is_counted_off:
        return None
    named = [term.value for term in match.before[-2:] if term.tag == "COL" and term.value in context.profile.measures]
    if any({*synonyms(unit)} & {*context.lexicon.words[column], *context.lexicon.units(column)} for column in named):
        return []
    if unit == "day" and context.profile.dates(context.calendar or "").step == "day" and not named:
        return Tagged("ROW", "day")
    return Tagged("UNKNOWN") if named or before.tag in ("COUNT", "COL", "VAL") else None
