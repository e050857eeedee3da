"""`device="gpu"` beside the CPU. These run in the emulator, and on any real GPU."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_equal

import weft
from support import (LAMBDA, assert_same_table, lambda_reads, mutated, random_batch, random_text,
                     run_python, stable_order, write_fasta)

pytestmark = pytest.mark.usefixtures("gpu")


def test_sorts_and_totals_are_the_cpus(random):
    keys, offsets = random_batch(random, "int32", count=30)
    for routine in (weft.argsort, weft.reduce, weft.scan):
        assert_equal(routine(keys, offsets, device="gpu"), routine(keys, offsets))
    order = stable_order(keys, offsets)
    for values in (None, np.arange(len(keys), dtype=np.int32), np.arange(len(keys))):
        own = keys.copy()
        weft.sort(own, offsets, values, device=f"gpu:{weft.gpu_count() - 1}")
        assert_equal(own, keys[order])
        assert values is None or (values == order).all()


def test_transforms_and_products_are_the_cpus(random):
    signals, offsets = random_batch(random, "float64", count=20, longest=100)
    for routine in (weft.fft, weft.ifft):
        assert_allclose(routine(signals, offsets, device="gpu"), routine(signals, offsets),
                        atol=1e-12)
    spectra = weft.rfft(signals, offsets, device="gpu")
    assert_allclose(weft.irfft(*spectra, lengths=np.diff(offsets), device="gpu")[0], signals,
                    atol=1e-12)
    a, b, c = random.random((3, 4, 5, 5))
    assert_allclose(weft.gemm(a, b, c=c, device="gpu"), a @ b + c)


def test_alignments_are_the_cpus(random):
    targets = [random_text(random, length) for length in range(0, 100, 5)]
    pairs = [mutated(random, target) for target in targets], targets
    assert_same_table(weft.align(*pairs, output="cigar", device="gpu"),
                      weft.align(*pairs, output="cigar"))


def test_mappings_are_the_cpus():
    index = weft.Index(LAMBDA / "ref.fa.gz")
    pairs = lambda_reads(1)[1][:20], lambda_reads(2)[1][:20]
    assert_same_table(weft.Aligner(index, device="gpu").map(*pairs),
                      weft.Aligner(index).map(*pairs))


def test_hits_are_the_cpus(random, tmp_path):
    targets = [random_text(random, 60, "ACDEFGHIKLMNPQRSTVWY") for _ in range(5)]
    database = write_fasta(tmp_path / "db.fa", targets)
    assert_same_table(weft.Searcher(database, device="gpu").search(targets[:2]),
                      weft.Searcher(database).search(targets[:2]))


def test_a_design_gives_the_cpus_answer(random):
    batch = random_batch(random, "uint32", count=30)
    design = weft.Design("sort.design")
    assert_equal(design.run(batch, device="gpu"), design.run(batch))


def test_each_call_reaches_the_gpu_and_reports_its_failure(request):
    if not request.config.getoption("--emulated"):
        pytest.skip("only the emulator's launches can be made to fail")
    run = run_python("""
        import os, numpy as np, weft
        batch, gpu, file = (np.ones(4), [0, 4]), {"device": "gpu"}, os.environ["REFERENCE"]
        for call in [lambda: weft.sort(*batch, **gpu),
                     lambda: weft.argsort([2, 1], [0, 2], **gpu),
                     lambda: weft.reduce(*batch, **gpu),
                     lambda: weft.scan(*batch, **gpu),
                     lambda: weft.fft(*batch, **gpu),
                     lambda: weft.ifft(*batch, **gpu),
                     lambda: weft.gemm([np.eye(2)], [np.eye(2)], **gpu),
                     lambda: weft.align(["AC"], ["AC"], **gpu),
                     lambda: weft.Aligner(file, **gpu).map(["ACGT" * 20]),
                     lambda: weft.Searcher(file, protein=False, **gpu).search(["ACGT" * 20]),
                     lambda: weft.Design("sort.design").run(([2, 1], [0, 2]), **gpu)]:
            try:
                call()
                print("ran")
            except weft.DeviceError:
                print("failed")""", WEFT_EMULATED_LAUNCHES="0", REFERENCE=str(LAMBDA / "ref.fa.gz"))
    assert (run.stdout.split(), run.returncode) == (["failed"] * 11, 0), run.stderr
