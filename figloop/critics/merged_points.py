"""The faults that a panel of critics sees, as one ranked list."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from figloop.records import Review
from figloop.text import listing

_BULLET = re.compile(r"(?:[-*•]|\d+[.)])\s+")
_FEWEST_SHARED_WORDS, _SHARE_OF_THE_SHORTER, _SHARE_OF_BOTH = 3, 0.6, 0.35
_STEM_LETTERS = 6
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
        _add_points_of(review, points)
    points.sort(key=lambda point: (-len(point.concerns), point.rank))
    lines = [f"{point.text} ({listing(dict.fromkeys(point.concerns), 8)})" for point in points]
    return "\n".join(f"{place}. {line}" for place, line in enumerate(lines, 1))


def _add_points_of(review: Review, points: list[_Point]) -> None:
    of_others = list(points)  # One critic's two points are two faults, however alike they sound.
    for rank, text in enumerate(_points_in(review.critique)):
        point = next((other for other in of_others if _say_the_same(other.text, text)), None)
        if point is None:
            points.append(point := _Point(text, rank))
        else:
            of_others.remove(point)
            point.text, point.rank = max(point.text, text, key=len), min(point.rank, rank)
        point.concerns.append(review.concern or review.critic)


def _points_in(critique: str) -> list[str]:
    lines = [line for line in critique.splitlines() if line.strip()]
    if not any(map(_BULLET.match, lines)):
        return [line.strip() for line in lines]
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
    first, second = _words_in(one), _words_in(other)
    if any(map(_OPPOSED.fullmatch, first - second)) and any(map(_OPPOSED.fullmatch, second - first)):
        return False
    first, second = _stems_of(first), _stems_of(second)
    shorter, both = min(len(first), len(second)), len(first | second)
    enough = max(_FEWEST_SHARED_WORDS, _SHARE_OF_THE_SHORTER * shorter, _SHARE_OF_BOTH * both)
    return first == second or len(first & second) >= enough


def _words_in(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower())) - set(_SMALL.split())


def _stems_of(words: set[str]) -> set[str]:
    return {word.removesuffix("s")[:_STEM_LETTERS] for word in words}
