"""Checks the code that nvcc makes, since no GPU runs it in CI. docs/gpu.md says what is counted."""

from __future__ import annotations

import argparse
import collections
import json
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

HOT_KERNELS = re.compile(r"score_packed|align_wide|run_shares")
HOT_SOURCES = re.compile(r"/(packed|wide)\.cu$|/cuda_kernel/")


def output_of(*command: str | Path) -> str:
    run = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if run.returncode != 0:
        raise SystemExit(f"{command[0]} failed:\n{run.stdout}")
    return run.stdout


def device_sources(build: Path) -> Iterator[tuple[str, list[str]]]:
    """Each source that nvcc builds, and its command without an output or an architecture."""
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        if Path(words[0]).name != "nvcc":
            continue
        command = [words[0]]
        for word in words[1:words.index("-c")]:
            if word.endswith(".rsp"):
                word = str(Path(entry["directory"], word))
            if not word.startswith("--generate-code"):
                command.append(word)
        yield entry["file"], [*command, entry["file"]]


def name_of(symbol: str) -> str:
    name = output_of("c++filt", "--no-params", symbol).strip()
    return re.sub(r"(\w+|\(anonymous namespace\))::", "", name)


def spills(command: list[str], architecture: int, scratch: Path) -> Iterator[str]:
    """A stack frame counts too: it holds what could not be given registers at all."""
    log = output_of(*command, f"-arch=sm_{architecture}", "-cubin", "-Xptxas=-v", "-o", scratch)
    kernels = [(symbol, usage) for symbol, usage in re.findall(r"properties for (\S+)\n *(.*)", log)
               if HOT_KERNELS.search(symbol)]
    if not kernels:
        yield f"{command[-1]} has no hot kernel"
    for symbol, usage in kernels:
        if re.search(r"\b[1-9]\d* bytes", usage):
            yield f"{name_of(symbol)} on sm_{architecture}: {usage}"


def host_calls(command: list[str], scratch: Path) -> Iterator[str]:
    """nvcc makes such a call one through a null pointer, and its optimiser then drops the path."""
    output_of(*command, "-ptx", "-Xcicc=-O0", "-o", scratch)
    for function in re.split(r"^(?=[.\w ]*\.(?:func|entry)\b)", scratch.read_text(), flags=re.M):
        if ".callprototype" in function and (symbol := re.search(r"_Z\w+", function)):
            yield f"{name_of(symbol[0])} calls a host function from device code"


def joined(commands: list[list[str]], source: Path) -> list[str]:
    """One command for several sources. Most of nvcc's time goes to the headers that they share."""
    source.write_text("".join(f'#include "{command[-1]}"\n' for command in commands))
    flags = [word for command in commands for word in command if word.startswith(("-I", "-D"))]
    return [*commands[0][:-1], *dict.fromkeys(flags), str(source)]


def inner_loop(listing: str) -> list[str]:
    """The operations of the loop with the most packed maxima, among those that hold no other."""
    code = [(int(address, 16), text) for address, text
            in re.findall(r"/\*([0-9a-f]{4,})\*/\s+(?:@!?U?P\d )?(.*?) ;", listing)]
    loops = [(int(target[1], 16), address) for address, text in code
             if (target := re.fullmatch(r"BRA(?:\.U)? (?:!?U?P\d, )?0x(\w+)", text))
             and int(target[1], 16) < address]
    bodies = [[text.split()[0] for address, text in code if first <= address <= last]
              for first, last in loops
              if not any(first < inner and end < last for inner, end in loops)]
    return max((body for body in bodies if any(name.startswith("SHFL.UP") for name in body)),
               key=lambda body: (sum(name.startswith("LDS") for name in body), -len(body)))


def print_counts(command: list[str], architecture: int, scratch: Path) -> None:
    output_of(*command, f"-arch=sm_{architecture}", "-cubin", "-o", scratch)
    for listing in output_of("cuobjdump", "-sass", scratch).split("Function : ")[1:]:
        name = name_of(listing.split()[0])
        body = inner_loop(listing)
        shuffles = sum(operation.startswith("SHFL.UP") for operation in body)
        packed = re.match(r"score_packed<(\d+)", name)
        cells = int(packed[1]) * shuffles if packed else 8 * shuffles // 2
        commonest = collections.Counter(operation.split(".")[0] for operation in body)
        print(f"sm_{architecture}  {name:30} {len(body) / cells:5.2f} a cell:",
              f"{len(body)} for {cells}, with",
              ", ".join(f"{count} {operation}" for operation, count in commonest.most_common(5)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=["spills", "host-calls", "counts"])
    parser.add_argument("build", type=Path)
    parser.add_argument("architectures", type=int, nargs="*", default=[90])
    args = parser.parse_args()

    faults: list[str] = []
    sources = dict(device_sources(args.build))
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder, "out")
        if args.check == "host-calls":
            # A generated source reads its kernel's file in a special way, and CUB is not ours.
            alone = [command for name, command in sources.items() if "/cuda_kernel/" in name]
            others = [command for name, command in sources.items()
                      if command not in alone and not name.endswith("/primitives.cu")]
            for command in [*alone, joined(others, Path(folder, "all.cu"))] if others else alone:
                faults += host_calls(command, scratch)
        for source, command in sources.items():
            for architecture in args.architectures if HOT_SOURCES.search(source) else []:
                if args.check == "spills":
                    faults += spills(command, architecture, scratch)
                elif args.check == "counts" and "/smith_waterman/" in source:
                    print_counts(command, architecture, scratch)
    sys.exit("\n".join(faults) or (None if sources else "nvcc builds nothing there"))


if __name__ == "__main__":
    main()
