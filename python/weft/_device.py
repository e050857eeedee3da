"""The keywords `threads` and `device`."""

import re

from weft import _checks, _core


def gpu_count() -> int:
    """Returns the number of GPUs. It is 0 if there is no driver, or Weft was built without CUDA."""
    return _core.gpu_count()


def executor_for(threads: int | None, device: str) -> _core.Executor:
    count = 0 if threads is None else _checks.integer("threads", threads, least=1)
    if _checks.text("device", device) == "cpu":
        return _core.Executor(count, None)
    gpu = re.fullmatch(r"gpu(?::([0-9]{1,6}))?", device)
    if gpu is None:
        raise ValueError(f"device must be 'cpu', 'gpu' or 'gpu:N', not {device!r}")
    return _core.Executor(count, int(gpu[1] or 0))
