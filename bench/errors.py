"""Compares the errors that gpualign and a peer make on the same input."""

from __future__ import annotations

import math
from dataclasses import dataclass

from report import Row


@dataclass
class Errors:
    """Counts of reads or variants, by which of the two mappers got them wrong."""

    only_ours: int = 0
    only_theirs: int = 0
    both: int = 0

    def count(self, ours: bool, theirs: bool) -> None:
        self.only_ours += ours and not theirs
        self.only_theirs += theirs and not ours
        self.both += ours and theirs

    def __add__(self, other: Errors) -> Errors:
        return Errors(self.only_ours + other.only_ours, self.only_theirs + other.only_theirs,
                      self.both + other.both)

    @property
    def ours(self) -> int:
        return self.only_ours + self.both

    @property
    def theirs(self) -> int:
        return self.only_theirs + self.both

    def row(self, case: str, unit: str, note: str = "", peer: str = "bwa") -> Row:
        """Returns the counts as a row. Its ratio adds one to each count, since either may be
        zero."""
        return Row(case, peer, unit, self.ours, self.theirs, (self.theirs + 1) / (self.ours + 1),
                   note)

    def target(self, case: str, unit: str, peer: str = "bwa") -> Row:
        """Returns a row that says whether we make no more errors than the peer, within two standard
        deviations. As in McNemar's test, errors that both make add nothing to the variance of the
        difference."""
        allowance = math.isqrt(4 * (self.only_ours + self.only_theirs))
        note = outcome(self.ours <= self.theirs + allowance,
                       f"at most {peer}'s + {allowance} for sampling error")
        return self.row(case, unit, note, peer)


def outcome(met: bool, target: str) -> str:
    return f"{'met' if met else 'NOT MET'}: {target}"
