"""Finds tandem repeats in a sequence, quickly and without finding all of them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

LONGEST_UNIT = 100
FEWEST_COPIES, FEWEST_BASES = 4, 40
PROBE_LENGTH, PROBE_SPACING = 14, 30
MISMATCH_COST, X_DROP = 3, 20
LONGEST_INTERRUPTION = 200


class Stretch(NamedTuple):
    """Copies of a unit that differ only by substitutions."""

    begin: int
    end: int
    unit: int  # its length


class Repeat(NamedTuple):
    """Stretches that lie close together, as those of a repeat with insertions and deletions do."""

    begin: int
    end: int
    longest: Stretch


def periodic_length(bases: str, positions: range, unit: int) -> int:
    """Returns the length of the best-scoring prefix of `positions`, where each base is compared
    with the base one unit later."""
    score = best_score = best_length = 0
    for length, at in enumerate(positions, 1):
        score += 1 if bases[at] == bases[at + unit] != "N" else -MISMATCH_COST
        if score > best_score:
            best_score, best_length = score, length
        elif score < best_score - X_DROP:
            break
    return best_length


def stretches_in(bases: str) -> Iterator[Stretch]:
    """Yields stretches found by probing. The distance from a probe, a short substring, to its next
    occurrence is taken as the length of the unit."""
    end = 0
    for at in range(0, len(bases) - PROBE_LENGTH, PROBE_SPACING):
        if at < end or bases[at] == "N":
            continue
        probe = bases[at:at + PROBE_LENGTH]
        unit = bases.find(probe, at + 1, at + LONGEST_UNIT + PROBE_LENGTH) - at
        if unit < 2:
            continue
        begin = at - periodic_length(bases, range(at - 1, -1, -1), unit)
        end = at + unit + periodic_length(bases, range(at, len(bases) - unit), unit)
        if end - begin >= max(FEWEST_COPIES * unit, FEWEST_BASES):
            yield Stretch(begin, end, unit)


def repeats_in(bases: str) -> list[Repeat]:
    groups: list[list[Stretch]] = []
    for stretch in stretches_in(bases):
        if not groups or stretch.begin > groups[-1][-1].end + LONGEST_INTERRUPTION:
            groups.append([])
        groups[-1].append(stretch)
    return [Repeat(min(each.begin for each in group), max(each.end for each in group),
                   max(group, key=lambda each: each.end - each.begin)) for group in groups]
