"""The faults that a panel of critics sees, as one ranked list."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from figloop.records import Review
from figloop.text import listing

_BULLET = re.compile(r"(?:[-*•]|\d+[.)])\s+")
_SMALL = "a an the is are be to of and or it its in on for with so that this too should make them they has have"
_OPPOSED = re.compile(r"[xy]|\d+|left|right|top|bottom|larger|smaller|add|remove")


@dataclass
class _Point:
    text: str
    rank: int
    """Its best place in a critic's own list, which has the worst fault first."""
    concerns: list[str] = field(default_factory=list)


def merged_critique(reviews: Sequence[Review]) -> str:
    """What several critics raise comes first."""
    faulting = [review for review in reviews if review.verdict == "revise" and review.critique]
    if len(faulting) == 1 and not faulting[0].concern:
        return faulting[0].critique
    points: list[_Point] = []
    for review in faulting:
        own: list[_Point] = []  # One critic's two points are two faults, however alike they sound.
        for rank, text in enumerate(_points_in(review.critique)):
            same = next((each for each in points if each not in own and _say_the_same(each.text, text)), None)
            own.append(point := same or _Point(text, rank))
            point.text, point.rank = max(point.text, text, key=len), min(point.rank, rank)
            point.concerns.append(review.concern or review.critic)
            points += [] if same else [point]
    ranked = sorted(points, key=lambda each: (-len(each.concerns), each.rank))
    return "\n".join(
        f"{place}. {e.text} ({listing(dict.fromkeys(e.concerns), 8)})" for place, e in enumerate(ranked, 1)
    )


def _points_in(critique: str) -> list[str]:
    lines = [each for each in critique.splitlines() if each.strip()]
    if not any(map(_BULLET.match, lines)):
        return [each.strip() for each in lines]
    points: list[str] = []
    for line in lines:
        if bullet := _BULLET.match(line):
            points.append(line[bullet.end() :].strip())
        elif points:
            points[-1] += f" {line.strip()}"
        elif not line.rstrip("* ").endswith(":"):
            points.append(line.strip())
    return points


def _say_the_same(one: str, other: str) -> bool:
    first, second = (
        {word for word in re.findall(r"\w+", each.lower()) if word not in _SMALL.split()} for each in (one, other)
    )
    if all(any(map(_OPPOSED.fullmatch, own - theirs)) for own, theirs in ((first, second), (second, first))):
        return False
    first, second = ({word.removesuffix("s")[:6] for word in each} for each in (first, second))
    shared = len(first & second)
    return first == second or (
        shared >= 3 and shared >= 0.6 * min(len(first), len(second)) and shared >= 0.35 * len(first | second)
    )
