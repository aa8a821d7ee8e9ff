"""Boxes and rules on a page. Units are points, and y grows downwards."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(slots=True, eq=False)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def corners(self) -> tuple[float, float, float, float]:
        return self.left, self.top, self.right, self.bottom

    def contains(self, other: Box, tolerance: float = 0) -> bool:
        return (
            self.left - tolerance <= other.left
            and other.right <= self.right + tolerance
            and self.top - tolerance <= other.top
            and other.bottom <= self.bottom + tolerance
        )

    def contains_centre(self, other: Box) -> bool:
        return (
            self.top <= (other.top + other.bottom) / 2 < self.bottom
            and self.left <= (other.left + other.right) / 2 < self.right
        )

    def overlaps(self, other: Box) -> bool:
        return (
            self.top < other.bottom
            and other.top < self.bottom
            and self.left < other.right
            and other.left < self.right
        )

    def get_intersection(self, other: Box) -> Box:
        """Return the common area. Its width or height is negative if there is none."""
        return Box(
            max(self.left, other.left),
            max(self.top, other.top),
            min(self.right, other.right),
            min(self.bottom, other.bottom),
        )


class Rule(NamedTuple):
    """A horizontal or vertical line. `position` is across it, and `start` and `end` are along it."""

    position: float
    start: float
    end: float


def get_bounds(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*(box.corners for box in boxes), strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def cluster_values[T](items: Iterable[T], key: Callable[[T], float], tolerance: float) -> list[list[T]]:
    """Sort `items` into groups whose `key` is within `tolerance` of the group's first."""
    groups: list[list[T]] = []
    for item in sorted(items, key=key):
        if groups and key(item) - key(groups[-1][0]) <= tolerance:
            groups[-1].append(item)
        else:
            groups.append([item])
    return groups


def merge_rules(rules: Iterable[Rule], tolerance: float) -> list[Rule]:
    """Join `rules` that are collinear and touch, within `tolerance`. The result is sorted."""
    merged: list[Rule] = []
    for group in cluster_values(rules, lambda rule: rule.position, tolerance):
        position, first_index = (group[0].position + group[-1].position) / 2, len(merged)
        for _, start, end in sorted(group, key=lambda rule: rule.start):
            if len(merged) > first_index and start <= merged[-1].end + tolerance:
                merged[-1] = Rule(position, merged[-1].start, max(end, merged[-1].end))
            else:
                merged.append(Rule(position, start, end))
    return merged


def find_components[T](items: list[T], links: Iterable[tuple[int, int]]) -> list[list[T]]:
    """Return the connected components of `items`. Each link is a pair of indexes."""
    parents = list(range(len(items)))

    def find_root(index: int) -> int:
        while parents[index] != index:
            parents[index] = parents[parents[index]]
            index = parents[index]
        return index

    for first, second in links:
        parents[find_root(first)] = find_root(second)
    components: dict[int, list[T]] = {}
    for index, item in enumerate(items):
        components.setdefault(find_root(index), []).append(item)
    return list(components.values())
