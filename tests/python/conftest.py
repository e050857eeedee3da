import zlib

import numpy as np
import pytest

import weft


def pytest_addoption(parser):
    parser.addoption("--emulated", action="store_true", help="the package is built on the emulator")


@pytest.fixture
def random(request):
    """A generator whose seed is the test's name."""
    return np.random.default_rng(zlib.crc32(request.node.name.encode()))


@pytest.fixture(params=["whole", "in slices"])
def slicing(request, monkeypatch):
    """Runs a test again with its small batch cut up, as a large batch is."""
    if request.param == "in slices":
        monkeypatch.setattr(weft._batch, "_MAX_VALUES_IN_A_SLICE", 200)


@pytest.fixture
def gpu(request):
    if weft.gpu_count() == 0:
        (pytest.fail if request.config.getoption("--emulated") else pytest.skip)("there is no GPU")
