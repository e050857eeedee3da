"""Compares gpualign's records of long reads with minimap2's: by the structural variants that are
called from simulated reads, and by the bases that are aligned of real ones."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import aligners
import structural_variants
import workloads
from accuracy import aligned_bases_of_all_parts
from errors import Errors, outcome
from report import Row, more_is_better
from structural_calls import CALLERS, Call, calls_from
from structural_variants import HIFI, KINDS, NANOPORE, SMALLEST, Variant
from workloads import Workload

PEER = "minimap2"
SIMULATED = {structural_variants.name_of(each): each for each in (HIFI, NANOPORE)}
REAL = "human_hifi"
ALIGNED_PERCENT = 99


def is_found(variant: Variant, calls: list[Call]) -> bool:
    return any(call.finds(variant) for call in calls)


def false_calls(calls: list[Call], truth: list[Variant]) -> list[Call]:
    """Returns the calls that match no true variant. A call shorter than SMALLEST may match a
    variant, but never counts as false."""
    return [call for call in calls if (call.size >= SMALLEST or call.svtype == "BND")
            and not any(map(call.finds, truth))]


def paired(ours: list[Call], theirs: list[Call]) -> Errors:
    """Counts the two mappers' false calls. Each is paired with at most one of the other mapper's
    that agrees with it, and a pair counts as an error of both."""
    unpaired = list(theirs)
    for call in ours:
        if partner := next(filter(call.agrees_with, unpaired), None):
            unpaired.remove(partner)
    both = len(theirs) - len(unpaired)
    return Errors(len(ours) - both, len(unpaired), both)


def found_rows(case: str, truth: list[Variant], ours: list[Call],
               theirs: list[Call]) -> Iterator[Row]:
    groups = {f"{kind}s": [each for each in truth if each.kind == kind] for kind in KINDS}
    for name, variants in {**groups, "variants": truth}.items():
        own, peers = (sum(is_found(each, calls) for each in variants) for calls in (ours, theirs))
        yield more_is_better(case, PEER, f"{name} found", own, peers, f"of {len(variants)}")


def call_targets(case: str, truth: list[Variant], ours: list[Call],
                 theirs: list[Call]) -> Iterator[Row]:
    missed = Errors()
    for variant in truth:
        missed.count(not is_found(variant, ours), not is_found(variant, theirs))
    false = paired(false_calls(ours, truth), false_calls(theirs, truth))
    yield missed.target(f"target for {case}", "missed variants", PEER)
    yield false.target(f"target for {case}", "false calls", PEER)


def real_read_targets(program: Path, data: Path, cache: Path, folder: Path) -> Iterator[Row]:
    reads = data / REAL / "reads.fq.gz"
    if not reads.exists():
        print(f"bench: skipping {REAL}, which is not in {data}", file=sys.stderr)
        return
    print(f"bench: {REAL}", file=sys.stderr)
    workload = Workload(REAL, workloads.genome_named("chr20", cache), [reads], preset=HIFI.preset)
    ours = aligned_bases_of_all_parts(aligners.records_of_ours(program, workload, folder))
    theirs = aligned_bases_of_all_parts(aligners.records_of_peer(PEER, workload))
    yield more_is_better(f"target for {REAL}", PEER, "bases aligned", ours, theirs,
                         outcome(100 * ours >= ALIGNED_PERCENT * theirs,
                                 f"at least {ALIGNED_PERCENT}% of {PEER}'s"))


def measure(program: Path, data: Path, cache: Path, folder: Path,
            wanted: Callable[[str], object]) -> tuple[list[Row], list[Row]]:
    """Returns the rows of measurements, and the rows that check accuracy targets, for each set of
    reads whose name `wanted` accepts."""
    rows: list[Row] = []
    targets: list[Row] = []
    for name in filter(wanted, SIMULATED):
        print(f"bench: {name}", file=sys.stderr)
        workload, truth = structural_variants.simulate(SIMULATED[name], cache)
        sams = (aligners.records_of_ours(program, workload, folder),
                aligners.records_of_peer(PEER, workload))
        for caller in CALLERS:
            ours, theirs = (calls_from(sam, caller, workload) for sam in sams)
            rows += found_rows(f"{name}, {caller}", truth, ours, theirs)
            targets += call_targets(f"{name}, {caller}", truth, ours, theirs)
    if wanted(REAL):
        targets += real_read_targets(program, data, cache, folder)
    return rows, targets
