"""The commands `gpualign` and `tuner`, which start the programs that the wheel holds.

They are apart from the package `weft`, so that starting one does not import NumPy.
"""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn


def gpualign() -> NoReturn:
    _start("gpualign")


def tuner() -> NoReturn:
    _start("tuner")


def _start(name: str) -> NoReturn:
    folder = Path(__file__).parent / "bin"
    # Python ignores these signals, and a program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    # The wheel's libraries are found from the program's folder, which the loader reads from /proc.
    if not os.path.exists("/proc/self/exe"):
        os.environ["LD_ORIGIN_PATH"] = str(folder)
    os.execv(folder / name, [name, *sys.argv[1:]])
