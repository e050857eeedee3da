"""Checks the code that nvcc makes, since no GPU runs it in CI. docs/gpu.md says what is counted."""

from __future__ import annotations

import argparse
import collections
import functools
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

HOT_SOURCES = re.compile(r"/(packed|scan_pass|gpu_dp_forms)\.cu$|/cuda_kernel/")
FOLDER = Path(__file__).resolve().parent

# A pattern in a kernel's name, the name of its row below, and the cells in one step of a lane.
DP_KERNELS = [
    (r"score_packed<40, true>", "score_packed, passes", 40),
    (r"score_packed<40, false>", "score_packed, 40 rows", 40),
    (r"score_packed<32, false>", "score_packed, 32 rows", 32),
    (r"score_packed<24, false>", "score_packed, 24 rows", 24),
    *((rf"scan_panels<\(ScanKind\)1, {rows}>", f"gapped scan, {rows} rows", 2 * rows)
      for rows in [8, 12, 16, 20, 24]),
    *((rf"scan_panels<\(ScanKind\)0, {rows}>", f"gapless scan, {rows} rows", 2 * rows)
      for rows in [8, 12, 16, 20, 24, 28, 32, 40, 52]),
    (r"\(DnaTask\)0", "local", 20),
    (r"\(DnaTask\)1", "banded", 22),
    (r"\(DnaTask\)2|ExtendEnds", "extension", 22),
    (r"\(DnaTask\)3|FillGaps", "two_piece", 16),
]

# The maximum instructions for each cell, on each generation from the one named until the next.
GENERATIONS = [75, 80, 90, 100, 110, 120]
MAX_INSTRUCTIONS = {
    "score_packed, passes": [10.0, 7.1, 5.3, 5.1, 6.8, 6.8],
    "score_packed, 40 rows": [9.5, 6.7, 4.7, 4.7, 6.4, 6.5],
    "score_packed, 32 rows": [9.6, 6.8, 4.9, 4.8, 6.5, 6.6],
    "score_packed, 24 rows": [9.8, 6.9, 5.1, 5.0, 6.7, 6.9],
    "gapped scan, 24 rows": [7.2, 5.0, 4.3, 4.2, 5.0, 5.5],
    "gapped scan, 20 rows": [7.5, 5.2, 4.5, 4.4, 5.2, 5.7],
    "gapped scan, 16 rows": [7.5, 5.3, 4.6, 4.6, 5.4, 5.9],
    "gapped scan, 12 rows": [7.9, 5.6, 4.9, 4.7, 5.5, 6.1],
    "gapped scan, 8 rows": [8.6, 6.2, 5.4, 5.3, 6.1, 6.6],
    "gapless scan, 52 rows": [2.0, 1.5, 1.3, 1.2, 1.5, 1.5],
    "gapless scan, 40 rows": [2.1, 1.6, 1.3, 1.3, 1.6, 1.6],
    "gapless scan, 32 rows": [2.2, 1.6, 1.4, 1.4, 1.6, 1.6],
    "gapless scan, 28 rows": [2.2, 1.6, 1.4, 1.3, 1.6, 1.6],
    "gapless scan, 24 rows": [2.3, 1.7, 1.5, 1.4, 1.7, 1.7],
    "gapless scan, 20 rows": [2.4, 1.8, 1.6, 1.5, 1.8, 1.7],
    "gapless scan, 16 rows": [2.6, 1.9, 1.7, 1.6, 1.9, 1.9],
    "gapless scan, 12 rows": [2.8, 2.2, 2.0, 1.8, 2.0, 2.1],
    "gapless scan, 8 rows": [3.3, 2.7, 2.5, 2.3, 2.6, 2.5],
    "local": [17.0, 14.0, 12.0, 12.0, 13.5, 13.5],
    "banded": [17.0, 14.0, 12.0, 12.0, 13.5, 13.5],
    "extension": [18.0, 14.5, 12.0, 12.5, 14.5, 14.5],
    "two_piece": [26.0, 21.5, 18.5, 18.5, 21.0, 21.0],
}

# The maximum registers for each thread. 64 leave room for 32 warps on a multiprocessor, 128 for 16,
# and 168 for 12.
MAX_REGISTERS = {"score_packed, passes": 168, "BucketSearch": 64, "RayExtension": 64}
USUAL_MAX_REGISTERS = 128


@dataclass
class Source:
    path: str
    command: list[str]  # with no output and no architecture
    built: Path  # its object file
    architectures: list[int]  # those that the object file has


@dataclass
class Kernel:
    cubin: Path
    symbol: str
    registers: int
    stack_bytes: int  # spills, and what could not be given registers at all


def output_of(*command: str | Path, folder: Path | None = None) -> str:
    run = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                         text=True)
    if run.returncode != 0:
        raise SystemExit(f"{command[0]} failed:\n{run.stdout}")
    return run.stdout


def device_sources(build: Path) -> Iterator[Source]:
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        # The build itself checks the calls of lane kernels.
        if Path(words[0]).name != "nvcc" or "/lane_kernels/" in entry["file"]:
            continue
        command = [words[0]]
        for word in words[1:words.index("-c")]:
            if word.endswith(".rsp"):
                word = str(Path(entry["directory"], word))
            if not word.startswith("--generate-code"):
                command.append(word)
        yield Source(entry["file"], command, Path(entry["directory"], words[words.index("-o") + 1]),
                     [int(number) for number in re.findall(r"\bsm_(\d+)", entry["command"])])


def command_for_all(sources: list[Source]) -> list[str]:
    flags = [word for source in sources for word in source.command if word.startswith(("-I", "-D"))]
    return [*sources[0].command, *dict.fromkeys(flags)]


def name_of(symbol: str) -> str:
    name = output_of("c++filt", "--no-params", symbol).strip()
    return re.sub(r"(\w+|\(anonymous namespace\))::", "", name)


def joinable_groups(sources: list[Source]) -> list[list[Source]]:
    """A generated source reads its kernel's file in a special way, which works once in a group."""
    groups = collections.defaultdict(list)
    readers: collections.Counter[str] = collections.Counter()
    for source in sources:
        if "/cuda_kernel/" in source.path:
            kernel_file = re.findall(r'#include "(.*)"', Path(source.path).read_text())[0]
            readers[kernel_file] += 1
            groups[readers[kernel_file]].append(source)
        elif not source.path.endswith("/primitives.cu"):  # CUB is not ours
            groups[0].append(source)
    return list(groups.values())


def host_calls(sources: list[Source], scratch: Path) -> Iterator[str]:
    """nvcc makes such a call one through a null pointer, and its optimiser then drops the path.

    The sources are compiled as one, since most of nvcc's time goes to the headers that they share.
    """
    joined, ptx = scratch / "all.cu", scratch / "all.ptx"
    joined.write_text("".join(f'#include "{source.path}"\n' for source in sources))
    output_of(*command_for_all(sources), joined, "-ptx", "-Xcicc=-O0", "-o", ptx)
    for function in re.split(r"^(?=[.\w ]*\.(?:func|entry)\b)", ptx.read_text(), flags=re.M):
        if ".callprototype" in function and (symbol := re.search(r"_Z\w+", function)):
            yield f"{name_of(symbol[0])} calls a host function from device code"


def hot_cubins(sources: list[Source], architecture: int, full: bool, scratch: Path) -> list[Path]:
    """Takes the code from the build if it has this architecture, and otherwise compiles it."""
    hot = [source for source in sources if HOT_SOURCES.search(source.path)]
    target = [f"-arch=sm_{architecture}", "-cubin", "-o"]
    probe = "lane_kernels.cu"
    if architecture in hot[0].architectures:
        for source in hot:
            output_of("cuobjdump", "-xelf", f"sm_{architecture}.", source.built, folder=scratch)
    elif full:
        for number, source in enumerate(hot):
            output_of(*source.command, source.path, *target, scratch / f"{number}.cubin")
    else:
        probe = "hot_kernels.cu"
    output_of(*command_for_all(sources), FOLDER / probe, *target, scratch / "probe.cubin")
    return sorted(scratch.glob("*.cubin"))


def kernels_in(cubin: Path) -> Iterator[Kernel]:
    usage = output_of("cuobjdump", "-res-usage", cubin)
    for symbol, registers, stack in re.findall(r"Function (\S+):\s+REG:(\d+) STACK:(\d+)", usage):
        yield Kernel(cubin, symbol, int(registers), int(stack))


def warps_that_fit(registers: int) -> int:
    """Each quarter of a multiprocessor has 512 registers a lane, and gives out 8 at a time."""
    return 4 * (512 // (-(-registers // 8) * 8))


@functools.cache
def listings_of(cubin: Path) -> dict[str, str]:
    functions = output_of("cuobjdump", "-sass", cubin).split("Function : ")[1:]
    return {listing.split(maxsplit=1)[0]: listing for listing in functions}


def innermost_loops(kernel: Kernel) -> list[list[str]]:
    """The operations of each loop that holds no other."""
    listing = listings_of(kernel.cubin)[kernel.symbol]
    code = [(int(address, 16), text) for address, text
            in re.findall(r"/\*([0-9a-f]{4,})\*/\s+(?:@!?U?P\d )?(.*?) ;", listing)]
    loops = [(int(target[1], 16), address) for address, text in code
             if (target := re.fullmatch(r"BRA(?:\.U)? (?:!?U?P\d, )?0x(\w+)", text))
             and int(target[1], 16) < address]
    return [[text.split()[0] for address, text in code if first <= address <= last]
            for first, last in loops
            if not any(first < inner and end < last for inner, end in loops)]


def instructions_in_a_step(kernel: Kernel) -> float:
    """Finds the 16-bit sweep, which permutes bytes more than any other loop that shuffles."""
    def count(body: list[str], prefix: str) -> int:
        return sum(operation.startswith(prefix) for operation in body)

    # nvcc puts slow paths for divergent warps after the code, and their jumps back look like loops.
    body = max((body for body in innermost_loops(kernel)
                if count(body, "SHFL.UP") > 0 and count(body, "EXIT") == 0),
               key=lambda body: (count(body, "PRMT"), -len(body)))
    # Only these are unrolled, and they have one shuffle for each column.
    unrolled = re.search("score_packed|scan_panels", kernel.symbol)
    return len(body) / (count(body, "SHFL.UP") if unrolled else 1)


def faults_of_hot_kernels(cubins: list[Path], architecture: int) -> Iterator[str]:
    """Also prints each kernel's figures."""
    generation = max(i for i, first in enumerate(GENERATIONS) if first <= architecture)
    unseen = set(MAX_INSTRUCTIONS)
    for kernel in (kernel for cubin in cubins for kernel in kernels_in(cubin)):
        name = name_of(kernel.symbol)
        row, cells = next(((row, cells) for pattern, row, cells in DP_KERNELS
                           if re.search(pattern, name)), ("", 0))
        if lanes := re.match(r"run_shares<(?:WorkProgram<)?(\w+)", name):
            row = lanes[1]
        if not row:
            continue
        figures = (f"sm_{architecture} {row if cells else name}: {kernel.registers} registers, "
                   f"room for {warps_that_fit(kernel.registers)} warps")
        if kernel.registers > MAX_REGISTERS.get(row, USUAL_MAX_REGISTERS):
            yield f"{name} has {kernel.registers} registers"
        if kernel.stack_bytes > 0:
            yield f"{name} has a stack frame of {kernel.stack_bytes} bytes"
        if cells:
            unseen.discard(row)
            each = instructions_in_a_step(kernel) / cells
            figures += f", {each:.2f} instructions a cell"
            if each > (limit := MAX_INSTRUCTIONS[row][generation]):
                yield f"{name} has {each:.2f} instructions a cell, and may have {limit}"
        print(figures)
    yield from (f"there is no kernel for '{row}'" for row in sorted(unseen))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=["hot-kernels", "host-calls"])
    parser.add_argument("build", type=Path)
    parser.add_argument("architecture", type=int, nargs="?", default=90)
    parser.add_argument("--full", action="store_true",
                        help="compile the shipped sources, and not hot_kernels.cu")
    args = parser.parse_args()

    sources = list({source.path: source for source in device_sources(args.build)}.values())
    if not sources:
        sys.exit("nvcc builds nothing there")
    faults: list[str] = []
    with tempfile.TemporaryDirectory() as folder:
        if args.check == "host-calls":
            for group in joinable_groups(sources):
                faults += host_calls(group, Path(folder))
        else:
            for tools in [Path(sources[0].command[0]).parent, args.build / "cuda-tools/bin"]:
                os.environ["PATH"] += f"{os.pathsep}{tools.resolve()}"
            if not (shutil.which("cuobjdump") and shutil.which("nvdisasm")):
                sys.exit("this needs cuobjdump and nvdisasm, which ./dev test installs")
            cubins = hot_cubins(sources, args.architecture, args.full, Path(folder))
            faults += faults_of_hot_kernels(cubins, args.architecture)
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
