"""Cells that name a unit or a currency."""

import re
from collections.abc import Sequence

UNIT = re.compile(
    r"[(\[].*[)\]]|.*[%°µμ²³$€£‰].*|[a-zA-Z]{1,5}\d?(?:[/·*^ -]+[a-zA-Z]{0,3}[-^]?\d?)+|"
    r"[kmcnp]?(?:[gmsLlVAWJNK]|Hz|Pa|Wh)|"
    r"(?i:deg ?[CF]?|days?|hours?|years?|min|h|sec|pp[mb]|usd|eur|gbp|percent|counts?|mol|[mh]?bar|hpa|tonnes?|t|C|F)"
)
_SPELLED_OUT = re.compile(
    r"(?i)(lb|oz|ounce|pound|ft|feet|inch|inche|in|mi|mile|yd|gal|gallon|ton|kilo|gram|kilogram|lit(er|re)|met(er|re)|"
    r"second|minute|ml|kg|[kmg]wh?|[kmgt]b|ha|acre|bu|bushel|bbl|each|ea|pc|piece|box|boxe|case|dozen|celsius|fahrenheit)s?"
)
_CURRENCIES = "$ € £ ¥ ₹ USD EUR GBP JPY CHF CAD AUD NZD CNY HKD SGD INR KRW SEK NOK DKK PLN CZK HUF TRY BRL MXN ZAR"
CURRENCIES = frozenset(_CURRENCIES.split())


def are_units(words: Sequence[str]) -> bool:
    return 2 * sum(bool(UNIT.fullmatch(word)) and len(word) < 16 for word in words) >= max(1, len(words))


def is_surely_a_unit(label: str) -> bool:
    """Under a header, "deg C" may be taken for one. Among labels, "Ward A" and "ICU-2" may not."""
    is_a_name = bool(re.fullmatch(r"[A-Z][A-Za-z]+[ -]\w+|[A-Z]", label))
    return bool(_SPELLED_OUT.fullmatch(label)) or (
        are_units([label]) and (not is_a_name or label in ("C", "F", "K", "L"))
    )
