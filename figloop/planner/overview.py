"""What to draw of a table when nothing is asked, or what was asked cannot be drawn."""

from itertools import combinations, product

from figloop.planner.traits import FEW_LEVELS, Traits


def telling_columns(traits: Traits) -> list[str]:
    """The columns of the most telling figure: the clearest course over time, else the widest gap between groups."""
    frame = traits.table.frame[:: max(1, len(traits.table.frame) // 20_000)]
    measures = [name for name in traits.measures[:20] if frame[name].nunique() > 1 and not traits.is_discrete(name)]
    measures = measures or traits.measures[:1]
    if not measures:
        return (traits.categories or list(traits.table.kinds))[:1]
    keys = [
        *traits.times[:1],
        *(name for name in traits.categories[:10] if traits.table.distinct(name) <= 5 * FEW_LEVELS),
    ]

    def explained(key: str, measure: str) -> float:
        """The share of the measure's variance that lies between the groups, or between stretches of time."""
        is_long = traits.is_time(key) and traits.table.distinct(key) > 50
        groups = frame[key].rank(pct=True).mul(30).round() if is_long else frame[key]
        spread = frame[measure].var()
        return float(frame[measure].groupby(groups).transform("mean").var() / spread) if spread else 0.0

    if keys:
        key, measure = max(product(keys, measures), key=lambda pair: explained(*pair) * (1 + traits.is_time(pair[0])))
        return [measure, key]
    correlations = frame[measures].corr().abs()
    return list(max(combinations(measures, 2), key=lambda pair: correlations[pair[0]][pair[1]], default=measures))
