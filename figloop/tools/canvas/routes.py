"""The way of an arrow from one shape to another: straight if nothing is in between, else at right angles."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, product

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

Point = tuple[float, float]
_GAP, _CLEARANCE, _APART = 2.0, 14.0, 14.0
_BEND, _SHARED, _CROSSING = 30.0, 4.0, 25.0
"""What each costs, in pixels of length; running along another arrow multiplies."""
_MOST_LANES = 90
_LOOP = ((-9, 0), (-9, 20), (9, 20), (9, 0))
_PORTS = sorted(product(range(-3, 4), repeat=2), key=lambda each: (each[0] != each[1], abs(each[0]) + abs(each[1])))
"""Steps aside at each end, those that keep the arrow's direction first."""


@dataclass
class Router:
    unit: float
    frame: BaseGeometry
    is_downward: bool = True
    drawn: list[shapely.LineString] = field(default_factory=list)

    def way(
        self,
        start: BaseGeometry,
        end: BaseGeometry,
        via: Sequence[Sequence[float]],
        obstacles: Sequence[BaseGeometry],
        *,
        by_sides: bool,
    ) -> list[Point] | None:
        """With `by_sides` it joins the sides that face each other. None if there is no room between them."""
        blocked = shapely.union_all([each.buffer(4 * self.unit, join_style="mitre") for each in obstacles])
        plain = self._trimmed([_centre(start), *((x, y) for x, y in via), _centre(end)], start, end)
        if by_sides and not via:
            free = [
                each for each in self._between_sides(start, end) if not blocked.intersects(shapely.LineString(each))
            ]
            found = min(filter(self._is_free, free), key=self._crossings, default=None)
        else:
            found = plain if plain and (via or not blocked.intersects(shapely.LineString(plain))) else None
        found = found or (plain and (self._around(start, end, obstacles) or plain))
        self.drawn += [shapely.LineString(found)] if found else []
        return found

    def loop(self, shape: BaseGeometry, obstacles: Sequence[BaseGeometry]) -> list[Point]:
        """From a shape back to itself, on the side that has most room."""
        bounds, ways = shape.bounds, []
        for along, sign in ((0, 1), (0, -1), (1, -1), (1, 1))[:: 1 if self.is_downward else -1]:
            middle, level = _centre(shape)[1 - along], bounds[along + 1 + sign] + sign * _GAP * self.unit
            corners = [(middle + a * self.unit, level + sign * b * self.unit) for a, b in _LOOP]
            ways.append([(at, out) if along else (out, at) for at, out in corners])

        def cost(way: list[Point]) -> tuple[int, int]:
            line, near = shapely.LineString(way), [*obstacles, *self.drawn]
            return self._crossings(way), sum(line.distance(each) < 30 * self.unit for each in near)

        self.drawn.append(shapely.LineString(found := min(ways, key=cost)))
        return found

    def _crossings(self, points: Sequence[Point]) -> int:
        return sum(shapely.LineString(points).distance(each) < 5 * self.unit for each in self.drawn)

    def _is_free(self, points: Sequence[Point]) -> bool:
        """It neither runs along another arrow, nor ends where one does."""
        line, near = shapely.LineString(points), 4 * self.unit
        shared = (line.intersection(each.buffer(near)).length for each in self.drawn if line.distance(each) < near)
        return all(each < min(0.6 * line.length, 12 * near) for each in shared)

    def _between_sides(self, start: BaseGeometry, end: BaseGeometry) -> Iterator[list[Point]]:
        one, other, gap = start.bounds, end.bounds, _GAP * self.unit
        ends = shapely.MultiPoint([each.coords[at] for each in self.drawn for at in (0, -1)])
        for along in (1, 0) if self.is_downward else (0, 1):
            across, sign = 1 - along, 1 if other[along] > one[along] else -1
            levels = one[along + 1 + sign] + sign * gap, other[along + 1 - sign] - sign * gap
            if sign * (levels[1] - levels[0]) < 14 * self.unit:
                continue
            ranges = [(each[across] + 12 * self.unit, each[across + 2] - 12 * self.unit) for each in (one, other)]
            low, high = max(each[0] for each in ranges), min(each[1] for each in ranges)
            middles = [sum(each) / 2 for each in ranges]
            wanted = [(low + high) / 2] * 2 if low <= high else [a + (b - a) * 0.2 for a, b in (middles, middles[::-1])]
            for steps in _PORTS:
                places = [
                    min(max(at + step * _APART * self.unit, a), b)
                    for at, step, (a, b) in zip(wanted, steps, ranges, strict=True)
                ]
                points = [(at, level) if along else (level, at) for at, level in zip(places, levels, strict=True)]
                is_steep = abs(places[1] - places[0]) < 2.4 * abs(levels[1] - levels[0])
                if is_steep and (ends.is_empty or ends.distance(shapely.MultiPoint(points)) > 0.8 * _APART * self.unit):
                    yield points

    def _trimmed(self, points: list[Point], start: BaseGeometry, end: BaseGeometry) -> list[Point] | None:
        for tip, beside, shape in ((0, 1, start), (-1, -2, end)):
            grown = shape.buffer(_GAP * self.unit)
            outside = shapely.LineString([points[beside], points[tip]]).difference(grown)
            if outside.is_empty or grown.contains(shapely.Point(points[beside])):
                return None
            x, y = max(
                shapely.get_coordinates(outside).tolist(), key=lambda each: np.hypot(*np.subtract(points[beside], each))
            )
            points[tip] = x, y
        return points

    def _around(self, start: BaseGeometry, end: BaseGeometry, obstacles: Sequence[BaseGeometry]) -> list[Point] | None:
        """The cheapest path over a grid of lanes that run beside the shapes and through the two ends."""
        xs, ys = (self._lanes(side, start, end, obstacles) for side in (0, 1))
        if max(len(xs), len(ys)) > _MOST_LANES:
            return None
        nodes = np.stack(np.meshgrid(xs, ys, indexing="ij"), axis=-1)
        ends = shapely.union_all([start.envelope, end.envelope])
        costs = [
            self._costs(np.stack(each, axis=2), obstacles, ends)
            for each in ((nodes[:-1], nodes[1:]), (nodes[:, :-1], nodes[:, 1:]))
        ]
        first, last, near = (
            shapely.intersects_xy(each, nodes[..., 0], nodes[..., 1])
            for each in (
                start.buffer(-8 * self.unit),
                end.buffer(-8 * self.unit),
                ends.buffer(0.9 * _CLEARANCE * self.unit, join_style="mitre"),
            )
        )
        offsets = [0.1 * np.abs(nodes - _centre(each)).sum(axis=2) for each in (start, end)]
        queue = [(offsets[0][i, j], i, j, axis, [(i, j)]) for i, j in np.argwhere(first).tolist() for axis in (0, 1)]
        heapq.heapify(queue)
        seen = set()
        while queue:
            cost, i, j, axis, path = heapq.heappop(queue)
            if last[i, j]:
                line = shapely.LineString([nodes[each] for each in path]).simplify(1e-6)
                return self._trimmed([(x, y) for x, y in line.coords], start, end)
            if (i, j, axis) in seen:
                continue
            seen.add((i, j, axis))
            for way, a, b in ((0, i - 1, j), (0, i + 1, j), (1, i, j - 1), (1, i, j + 1)):
                if 0 <= a < len(xs) and 0 <= b < len(ys) and (way == axis or not near[i, j]):
                    more = (
                        costs[way][min(a, i), min(b, j)]
                        + (way != axis) * _BEND * self.unit
                        + last[a, b] * offsets[1][a, b]
                    )
                    if np.isfinite(more):
                        heapq.heappush(queue, (cost + more, a, b, way, [*path, (a, b)]))
        return None

    def _lanes(
        self, side: int, start: BaseGeometry, end: BaseGeometry, obstacles: Sequence[BaseGeometry]
    ) -> list[float]:
        own = [_centre(each)[side] + step * _APART * self.unit for each in (start, end) for step in (0, -1, 1)]
        gaps = [each * self.unit for each in (1.6 * _CLEARANCE, 2.6 * _CLEARANCE)]
        beside = [
            each.bounds[side + 1 + sign] + sign * gap
            for gap in gaps
            for each in (start, end, *obstacles)
            for sign in (-1, 1)
        ]
        low, high = self.frame.bounds[side] + 4 * self.unit, self.frame.bounds[side + 2] - 4 * self.unit
        lanes = [*dict.fromkeys(round(each, 3) for each in own)]
        for lane in (each for each in beside if low < each < high):
            lanes += [lane] if min(abs(lane - each) for each in lanes) > 8 * self.unit else []
        return sorted(lanes)

    def _costs(self, stretches: np.ndarray, obstacles: Sequence[BaseGeometry], ends: BaseGeometry) -> np.ndarray:
        lines = shapely.linestrings(stretches)
        lengths, drawn = shapely.length(lines), shapely.union_all(self.drawn)
        blocked = shapely.union_all([each.buffer(7 * self.unit, join_style="mitre") for each in obstacles])
        costs = np.where(shapely.intersects(lines, blocked), np.inf, lengths)
        # Along the outside of its own shapes it would graze them.
        rim = ends.buffer(7 * self.unit, join_style="mitre").difference(ends)
        costs += 20 * np.maximum(0, shapely.length(shapely.intersection(lines, rim)) - 15 * self.unit)
        if self.drawn:
            shared = shapely.length(shapely.intersection(lines, drawn.buffer(5 * self.unit)))
            costs += _SHARED * shared + _CROSSING * self.unit * shapely.intersects(lines, drawn)
        return np.asarray(costs)


def _centre(shape: BaseGeometry) -> Point:
    return shape.centroid.x, shape.centroid.y


def stretches_of(points: Sequence[Point]) -> list[tuple[Point, Point]]:
    """The longest first."""
    return sorted(pairwise(points), key=lambda each: -np.hypot(*np.subtract(*each)))
