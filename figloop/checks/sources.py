"""The Accounts of a figure, as people and models read them."""

from collections.abc import Sequence

from figloop.checks.evidence import Evidence
from figloop.records import Source
from figloop.text import listing, one_line

MAX_LISTED = 24


def sources_of(evidence: Evidence) -> list[Source]:
    """Past the limit, the last entry stands for all the rest."""
    if (audit := evidence.audit) is None:
        return list(evidence.array_sources)
    several = len({account.drawn.series[0].panel for account in audit.accounts}) > 1
    # The outlines of violins and the like are many series, of which there is nothing to say.
    unnamed = [
        account for account in audit.accounts if account.basis is None and account.drawn.title.startswith("series ")
    ]
    unnamed = [account for account in unnamed if not audit.is_still(account)]
    sources = [
        Source(
            series=one_line((f"{account.drawn.series[0].panel}: " if several else "") + account.drawn.title, 80),
            origin=audit.describe(account),
            verified=audit.is_verified(account),
            basis=account.basis,
            coverage=account.coverage,
        )
        for account in audit.accounts
        if account not in unnamed[1:]
    ]
    if unnamed[1:]:
        place = [account for account in audit.accounts if account not in unnamed[1:]].index(unnamed[0])
        sources[place] = sources[place].model_copy(update={"series": f"{len(unnamed):,} unnamed series"})
    if len(sources) > MAX_LISTED:
        rest = sources[MAX_LISTED - 1 :]
        verified = sum(bool(account.verified) for account in rest)
        origin = f"{verified:,} of them verified"
        sources[MAX_LISTED - 1 :] = [
            Source(series=f"{len(rest):,} more series", origin=origin, verified=verified == len(rest))
        ]
    return [*sources, *evidence.array_sources]


def has_unchecked_arrays(evidence: Evidence) -> bool:
    """All that an array's coverage ever says is what is unchecked."""
    return any(not source.verified or source.coverage for source in evidence.array_sources)


def unchecked_spreads(evidence: Evidence) -> list[str]:
    """A sentence on the verified series whose error bars or bands are not."""
    verified = [account for account in evidence.accounts if account.verified]
    with_ends = [own for own in verified if own.drawn.ends is not None]
    unknown = [own for own in with_ends if not (own.spreads or own.intervals or own.claimed_ends)]
    names = [one_line(own.drawn.title, 80) for own in unknown]
    return [f"Not checked: the error bars or band of {listing(dict.fromkeys(names))}."] if names else []


def as_lines(sources: Sequence[Source]) -> str:
    return "\n".join(f"- {'verified' if source.verified else 'unchecked'}: {source}" for source in sources)
