"""Times gpualign as a whole process, alternating with its peers: the other aligners on the PATH."""

from __future__ import annotations

import re
import resource
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import astuple, dataclass
from functools import cache
from pathlib import Path

import accuracy
import variants
import workloads
from cache import cached
from report import Row, less_is_better, more_is_better
from workloads import Workload

OURS = "gpualign"

# For each peer: the arguments that save an index, which is not timed, and those that map on two
# threads.
PEERS = {
    "bwa": ("index {reference}", "mem -t 2 {reference} {reads}"),
    "minimap2": ("-x {preset} -d {index} {reference}", "-t 2 -ax {preset} {index} {reads}"),
    "minibwa": ("index {reference}", "map -t 2 {reference} {reads}"),
    "strobealign": ("--create-index {reference} {reads}", "-t 2 --use-index {reference} {reads}"),
}


@dataclass
class Usage:
    cpu: float  # seconds
    wall: float
    megabytes: float  # the peak resident memory


def command(program: str | Path, template: str, workload: Workload) -> list[str]:
    fills = {"{reference}": [str(workload.reference)], "{reads}": list(map(str, workload.reads)),
             "{preset}": [workload.preset],
             "{index}": [f"{workload.reference}.{Path(program).name}.{workload.preset}"]}
    return [str(program), *(word for part in template.split() for word in fills.get(part, [part]))]


def run(arguments: list[str], output: Path) -> Usage:
    """GNU time measures the memory, because Linux counts this script's own in the peak of a
    process that the script starts directly."""
    with output.open("wb") as file:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        start = time.perf_counter()
        done = subprocess.run(["time", "-f", "\n%M", *arguments], stdout=file,
                              stderr=subprocess.PIPE, text=True)
        wall = time.perf_counter() - start
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    log, _, kibibytes = done.stderr.rstrip().rpartition("\n")
    if done.returncode != 0:
        raise SystemExit(f"bench: {' '.join(arguments)} failed: {log[-500:]}")
    return Usage(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, wall,
                 int(kibibytes) * 1024 / 1e6)


def race(commands: dict[str, list[str]], folder: Path, repeats: int) -> dict[str, Usage]:
    """Runs the commands in turn, `repeats` times, and returns each one's median usage. Each
    command's last output is left in the folder, under the command's name."""
    rounds = [{name: astuple(run(arguments, folder / name)) for name, arguments in commands.items()}
              for _ in range(repeats)]
    return {name: Usage(*map(statistics.median, zip(*(usages[name] for usages in rounds))))
            for name in commands}


@cache
def save_our_index(arguments: tuple[str, ...]) -> None:
    """Builds the index once in each benchmark run, since gpualign may have changed between runs."""
    run(list(arguments), Path("/dev/null"))


def our_command(ours: Path, workload: Workload, threads: int = 2) -> list[str]:
    """Saves the index, and returns the command that maps with it."""
    save_our_index(tuple(command(ours, "index {reference} -o {index}", workload)))
    # gpualign detects the kind of reads, so only an assembly is given a preset.
    preset = "-x {preset}" if workload.preset.startswith("asm") else ""
    return command(ours, f"-t {threads} {preset} --db {{index}} {{reads}}", workload)


def peer_command(peer: str, workload: Workload) -> list[str]:
    """Saves a peer's index if necessary, and returns the command that maps with it. A log beside
    the reference, named after the indexing command, shows that the index already exists."""
    to_index, to_map = (command(peer, template, workload) for template in PEERS[peer])
    stem = workloads.file_stem(" ".join(Path(word).name for word in to_index))
    cached(workload.reference.with_name(f"{stem}.log"), lambda log: run(to_index, log))
    return to_map


def records_of_peer(peer: str, workload: Workload) -> Path:
    return cached(workload.reference.with_name(f"{workloads.file_stem(workload.name)}.{peer}.sam"),
                  lambda sam: run(peer_command(peer, workload), sam))


def records_of_ours(ours: Path, workload: Workload, folder: Path) -> Path:
    sam = folder / f"{workloads.file_stem(workload.name)}.{OURS}.sam"
    run(our_command(ours, workload), sam)
    return sam


def mapping(ours: Path, peers: list[str], workload: Workload, folder: Path,
            repeats: int) -> Iterator[Row]:
    print(f"bench: {workload.name}", file=sys.stderr)
    commands = {OURS: our_command(ours, workload)}
    long = workload.preset != "sr"
    for peer in peers:
        if peer == "minimap2" or not long:
            commands[peer] = peer_command(peer, workload)
    times = race(commands, folder, repeats)
    accuracy.expect_valid(folder / OURS, workload.reference)
    scores = {name: accuracy.score(folder / name, workload.simulated, long) for name in commands}
    own = scores.pop(OURS)
    for peer in scores:
        yield less_is_better(workload.name, peer, "CPU seconds", times[OURS].cpu, times[peer].cpu)
    if workload.name == "human_illumina" and "bwa" in scores:
        yield variants.concordance(folder / OURS, folder / "bwa", workload)
    for peer, theirs in scores.items():
        if long or not workload.simulated:
            yield more_is_better(workload.name, peer, "bases aligned", own.aligned_bases,
                                 theirs.aligned_bases)
        if not workload.simulated:
            continue
        yield more_is_better(workload.name, peer, "placed right", own.right, theirs.right)
        yield more_is_better(workload.name, peer, "MAPQ >= 30", own.confident, theirs.confident,
                             f"wrong: {own.confidently_wrong} against {theirs.confidently_wrong}")


def search_on_two_threads(ours: Path, workload: Workload, folder: Path, repeats: int) -> Row:
    template = "--exhaustive -o /dev/null --db {reference} {reads}"
    times = race({threads: command(ours, f"-t {threads} {template}", workload) for threads in "12"},
                 folder, repeats)
    return less_is_better(f"two threads/{workload.name}", "one thread", "wall seconds",
                          times["2"].wall, times["1"].wall)


def search(ours: Path, workload: Workload, folder: Path, repeats: int) -> Row:
    """Times exhaustive search against ssearch36 at its fastest: with no statistics or
    alignments."""
    peer = "ssearch36"
    times = race({OURS: command(ours, "-t 1 --exhaustive --db {reference} {reads}", workload),
                  peer: command(peer, "-q -n -T 1 -r +1/-4 -f -6 -g -1 -z -1 -b 1 -d 0 "
                                "{reads} {reference}", workload)}, folder, repeats)
    return less_is_better(workload.name, peer, "CPU seconds", times[OURS].cpu, times[peer].cpu)


def protein_search(ours: Path, workload: Workload, folder: Path, repeats: int) -> Iterator[Row]:
    """Times protein search, and exits unless the top scores equal those of ssearch36. Formatting
    SWIPE's database is not timed."""
    commands = {
        OURS: command(ours, "-t 1 --protein --top 5 --max-hsps 1 --columns score "
                      "--db {reference} {reads}", workload),
        "ssearch36": command("ssearch36", "-q -p -T 1 -s BP62 -f -11 -g -1 -z -1 -b 5 -d 0 "
                             "{reads} {reference}", workload)}
    if shutil.which("swipe") and shutil.which("makeblastdb"):
        run(command("makeblastdb", "-dbtype prot -blastdb_version 4 -in {reference}", workload),
            folder / "swipe")
        commands["swipe"] = command("swipe", "-a 1 -v 5 -b 5 -m 8 -d {reference} -i {reads}",
                                    workload)
    times = race(commands, folder, repeats)
    scores = re.findall(r"\(\s*\d+\)\s+(\d+)$", (folder / "ssearch36").read_text(), re.MULTILINE)
    if (folder / OURS).read_text().split() != scores:
        raise SystemExit("bench: the top protein scores are not ssearch36's")
    for peer in list(commands)[1:]:
        yield less_is_better(workload.name, peer, "CPU seconds", times[OURS].cpu, times[peer].cpu)


def small_genomes(ours: Path, peers: list[str], data: Path, folder: Path, pairs: int,
                  repeats: int) -> Iterator[Row]:
    for workload in workloads.for_mapping(data, folder, pairs):
        yield from mapping(ours, peers, workload, folder, repeats)


def searches(ours: Path, folder: Path, repeats: int) -> Iterator[Row]:
    yield from protein_search(ours, workloads.for_proteins(folder), folder, repeats)
    workload = workloads.for_search(folder)
    yield search(ours, workload, folder, repeats)
    yield search_on_two_threads(ours, workload, folder, repeats)
