"""Keeps files that are slow to make, and the same every time, from one run to the next."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path


def cached(path: Path, write: Callable[[Path], object]) -> Path:
    """Returns `path`, after calling `write` to make the file if it is missing. The file is written
    under a temporary name, so that an interrupted run leaves nothing that looks complete."""
    if not path.exists():
        partial = path.with_name(f"{path.name}.partial")
        write(partial)
        partial.rename(path)
    return path
