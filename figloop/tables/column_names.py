"""What a column's name says about its cells."""

import re
from functools import lru_cache

from figloop.words import split, stem


def _stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


IDENTIFIERS = _stems("id key code uuid no nr number num ref ssn zip postcode fips sku")
ROWS = _stems("row record entry item observation case instance occurrence sample datapoint element")
PEOPLE = _stems(
    "people person individual member employee staff worker respondent participant patient subject student user"
)
NUMBERED = _stems("order customer client ticket invoice receipt transaction visit response animal mouse rat plot trial")
"""Things that a table often numbers under their bare name."""
TIMES = _stems("time date day week month quarter hour period epoch step t timepoint")

TALLIES = _stems("""
quantity qty count units visitor visit order customer passenger defect death case birth download click view impression
ticket vote goal transaction sold signup user session call population enrollment enrolment number num n rider ride trip
admission attendance conversion subscriber member shot win job accident incident injured killed lead booking guest
attendee
""")
AMOUNTS = TALLIES | _stems("""
sales profit revenue turnover gross amount total spend spending expense expenditure cost budget precipitation rain
rainfall snow snowfall waste emission generation production output consumption usage export import donation payment
refund loss earnings capacity kwh mwh gwh tonnes litres betrag montant importe
""")
"""Their rows add up, unless the name also has a word of the next two lists."""
LEVELS = {"%"} | _stems("""
price rate ratio percent pct percentage average avg mean median margin age temperature temp speed velocity pressure
humidity score rating grade index level concentration density mpg acceleration wind signal bmi sbp dbp bp expectancy
altitude elevation lat latitude longitude ph efficiency satisfaction max min per glucose cholesterol mmhg bpm ppm ppb
""")
"""A sum of these means nothing."""
SIZES = _stems("""
height weight mass length width depth horsepower displacement duration time latency wait delay salary wage income size
diameter cylinder mm cm ms change
""")
"""These can be added, and are more often averaged."""
QUANTITIES = AMOUNTS | LEVELS | SIZES
STOCKS = _stems("population capacity subscriber member user enrollment enrolment job")
"""These add up across places, and not across time."""


@lru_cache(maxsize=4096)
def stems_in(name: str) -> tuple[str, ...]:
    """The words in their order, without a unit in brackets."""
    bare = re.sub(r"(?<=\S)[ _]*[(\[][^()\[\]]{1,20}[)\]]$", "", name)
    return tuple(word.stem for word in split(bare))


@lru_cache(maxsize=4096)
def _all_stems(name: str) -> frozenset[str]:
    return frozenset({*(word.stem for word in split(name)), *re.findall("%", name)})


@lru_cache(maxsize=4096)
def words_of(name: str) -> frozenset[str]:
    """In lower case, each also without a plural's s."""
    words = re.findall(r"[^\W\d_]+|%", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    return frozenset({*words, *(word.removesuffix("s") for word in words)})


def _has(name: str, words: str) -> bool:
    return not words_of(name).isdisjoint(words.split())


def is_money(name: str) -> bool:
    return _has(
        name,
        "amount price cost fee balance profit revenue sales payment debit credit salary income spend charge fare "
        "budget usd eur gbp chf betrag saldo preis montant prix importe",
    )


def is_a_price(name: str) -> bool:
    """It may be what each row costs, by a list."""
    return _has(name, "price fee fare cost charge tariff amount paid payment shipping postage freight preis prix")


def is_an_extra(name: str) -> bool:
    """Many rows have none."""
    return _has(name, "discount tip bonus overtime refund rebate surcharge penalty commission debit credit")


def is_an_identifier(name: str) -> bool:
    *owner, last = stems_in(name) or ("",)
    is_a_count = last in ("number", "num") and (not owner or owner[-1] in ("total", "average", "mean"))
    return (last in IDENTIFIERS and not is_a_count) or owner[:1] == ["id"] or bool(re.search("[a-z]I[Dd]$", name))


def holds_labels(name: str) -> bool:
    """Its numbers measure nothing."""
    return is_an_identifier(name) or _has(name, "id code zip index rank coordinate phone")


def may_number_things(name: str, file: str) -> bool:
    """It is a thing in the singular, such as `Respondent`."""
    things = (ROWS | PEOPLE | NUMBERED | _all_stems(file)) - LEVELS - SIZES - TIMES - {"year"}
    return len(stems_in(name)) == 1 and stems_in(name)[0] in things and not name.lower().endswith("s")


def is_a_subject(name: str, file: str = "") -> bool:
    return {*stems_in(name)} - IDENTIFIERS <= PEOPLE | NUMBERED | _all_stems(file)


def is_a_name(name: str) -> bool:
    return not {"name", "lname", "fname"}.isdisjoint(stems_in(name))


def is_a_time_step(name: str) -> bool:
    """Such as `week`, or `time_s` along a recording."""
    words = {*stems_in(name)} - {"of", "in", "the"}
    units = {"s", "h", "ms", "minute"} if "time" in words else set()
    return bool(words) and words - units <= TIMES


def is_a_version(name: str) -> bool:
    """Its 3.10 is not 3.1."""
    return _has(name, "version release chapter icd python")


def is_time(name: str) -> bool:
    words = words_of(name) - {"calendar", "fiscal", "of", "ref"}
    times = {"year", "yr", "yyyy", "month", "mo", "mm", "day", "week", "quarter", "period", "time", "date", "hour"}
    return bool(words) and {word.removesuffix("s") for word in words} <= times | {"jahr", "monat", "année", "año"}


def counts_time(name: str) -> bool:
    """Its 03 is the third, and no code."""
    return _has(name, "month mo mm week day dd hour hh minute") and not holds_labels(name)


def is_a_date(name: str) -> bool:
    return _has(
        name,
        "date datetime timestamp time ts epoch unix created updated modified at day month",
    )


def is_a_duration(name: str) -> bool:
    return _has(
        name,
        "duration elapsed lap pace split finish runtime length wait waiting sleep moving spent session chip gun net "
        "handle talk hold response resolution travel dauer durée",
    )


def is_a_place(name: str) -> bool:
    return _has(
        name,
        "country countries nation region state province territory geo geography area entity city district county "
        "location place land bundesland prefecture municipality economy canton department département",
    )


def is_a_firm(name: str) -> bool:
    return _has(
        name,
        "company companies firm brand supplier vendor operator issuer merchant payee employer producer retailer "
        "customer client station stock maker manufacturer sponsor",
    )


def adds_up(name: str) -> bool | None:
    """None where the name does not tell whether a whole is the sum of its parts."""
    words = _all_stems(name)
    if words & SIZES and stems_in(name)[-1:] == ("min",):  # Minutes.
        return None
    if words & LEVELS:
        return False
    is_a_size = bool(words & (SIZES - {"mm", "cm"}))  # Rain adds up.
    return True if words & AMOUNTS and not is_a_size else None


def is_a_quantity(name: str) -> bool:
    return bool(_all_stems(name) & QUANTITIES)


def is_a_tally(name: str) -> bool:
    """Such as `Visits` or `n_birds`, but not `Order value`."""
    words = stems_in(name) or ("",)
    return words[-1] in TALLIES or words[0] in ("n", "num", "number", "count")


def is_a_stock(name: str) -> bool:
    return bool(_all_stems(name) & STOCKS)


def is_a_summary(name: str) -> bool:
    """Each cell is a mean or a rate of several things."""
    return _has(name, "mean average avg rate pct percent percentage % proportion prevalence per")


def is_a_sample_size(name: str) -> bool:
    words = stems_in(name)
    is_of_people = len(words) == 1 and words[0] in PEOPLE | {"population", "pop", "enrollment", "enrolment", "pupil"}
    return is_of_people or words == ("sample", "size") or not {"n", "num"}.isdisjoint(words[:1]) or words[-1:] == ("n",)


def divisor_in(name: str) -> str | None:
    """The word after "per"."""
    words = stems_in(name)
    divisor = words[words.index("per") + 1] if "per" in words[:-1] else None
    return "population" if divisor in ("capita", "person", "head") or (divisor or "")[:1].isdigit() else divisor
