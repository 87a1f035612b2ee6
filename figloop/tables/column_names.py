"""What a column's name says about its cells."""

import re
from functools import lru_cache


@lru_cache(maxsize=4096)
def words_of(name: str) -> frozenset[str]:
    """In lower case, each also without a plural's s."""
    words = re.findall(r"[^\W\d_]+|%", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    return frozenset({*words, *(each.removesuffix("s") for each in words)})


def _has(name: str, words: str) -> bool:
    return not words_of(name).isdisjoint(words.split())


def is_money(name: str) -> bool:
    return _has(
        name,
        "amount price cost fee balance profit revenue sales payment debit credit salary income spend charge fare "
        "budget usd eur gbp chf betrag saldo preis montant prix importe",
    )


def names_things(name: str) -> bool:
    """Its numbers are labels."""
    return _has(name, "id code zip postcode fips sku key index rank coordinate phone")


def is_a_version(name: str) -> bool:
    """Its 3.10 is not 3.1."""
    return _has(name, "version release chapter icd python")


def is_time(name: str) -> bool:
    words = words_of(name) - {"calendar", "fiscal", "of", "ref"}
    times = {"year", "yr", "yyyy", "month", "mo", "mm", "day", "week", "quarter", "period", "time", "date", "hour"}
    return bool(words) and {each.removesuffix("s") for each in words} <= times | {"jahr", "monat", "année", "año"}


def is_a_date(name: str) -> bool:
    return _has(name, "date datetime timestamp time ts epoch unix created updated modified at day month")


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
    levels = "% rate ratio percent pct percentage average avg mean median index per price age expectancy score margin"
    if _has(name, levels):
        return False
    amounts = "count number n total quantity qty unit population emission output employee production"
    return True if is_money(name) or _has(name, amounts) else None
