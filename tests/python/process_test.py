"""Signals, threads and forks."""

import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_equal

import weft
from support import LAMBDA, lambda_reads, random_batch, run_python


def test_ctrl_c_between_slices_leaves_each_value_with_its_key(random, monkeypatch):
    keys, offsets = random_batch(random, "int64")
    values, before = keys.astype(np.complex128), keys.copy()
    sort_pairs = weft._core.sort_pairs
    monkeypatch.setattr(weft._batch, "_MAX_VALUES_IN_A_SLICE", len(keys) // 3)
    monkeypatch.setattr(weft._core, "sort_pairs",
                        lambda *given: (sort_pairs(*given), signal.raise_signal(signal.SIGINT)))
    with pytest.raises(KeyboardInterrupt):
        weft.sort(keys, offsets, values)
    half = len(keys) // 2
    assert (keys[:half] != before[:half]).any() and (keys[half:] == before[half:]).all()
    assert (values == keys).all()


def test_ctrl_c_ends_an_alignment_that_would_take_hours():
    run = run_python("""
        import signal, weft
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        pair = ["ACGT" * 2_500_000], ["AGCT" * 2_500_000]
        signal.setitimer(signal.ITIMER_REAL, 0.2)
        try:
            weft.align(*pair, threads=1)
        finally:
            print(weft.align(["AC"], ["AC"]).score)""")
    assert (run.stdout, run.returncode) == ("[2]\n", -signal.SIGINT), run.stderr


def test_ctrl_c_ends_a_wait_for_a_pipe_and_exit_waits_for_the_call(tmp_path):
    """The writer is a Python thread, so it can run only if the call has released the GIL."""
    os.mkfifo(tmp_path / "pipe")
    run = run_python("""
        import os, signal, threading, weft
        signal.signal(signal.SIGINT, signal.default_int_handler)
        interrupted = threading.Event()
        def write():
            with open(os.environ["PIPE"], "w") as pipe:
                os.kill(os.getpid(), signal.SIGINT)
                interrupted.wait()
                pipe.write(">a\\n" + "ACGGT" * 100_000)
        threading.Thread(target=write).start()
        try:
            weft.Aligner(os.environ["PIPE"])
        except KeyboardInterrupt:
            print("interrupted")
            interrupted.set()""", PIPE=str(tmp_path / "pipe"))
    assert (run.stdout, run.returncode) == ("interrupted\n", 0), run.stderr


def test_a_ragged_routine_releases_the_gil():
    """With so long an interval, the other thread runs only while this one has released the GIL."""
    keys, offsets, ran = np.arange(100_000), np.array([0, 100_000]), []
    gate = threading.Lock()
    gate.acquire()
    other = threading.Thread(target=lambda: ran.append(gate.acquire()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    other.start()
    gate.release()
    for _ in range(20_000):
        weft._core.sort(weft._core.Executor(1, None), keys, offsets)
        if ran:
            break
    ran_meanwhile = bool(ran)
    sys.setswitchinterval(interval)
    other.join()
    assert ran_meanwhile


def test_threads_may_call_at_once(random):
    aligner, design = weft.Aligner(LAMBDA / "ref.fa.gz"), weft.Design("sort.design")
    reads = lambda_reads(1)[1]
    keys, offsets = random_batch(random, "uint32")

    def work(_):
        return (weft.argsort(keys, offsets), weft.fft(keys / 1, offsets),
                weft.align(reads, reads[::-1]).to_dict(), aligner.map(reads).to_dict(),
                design.run((keys, offsets)))

    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(work, range(8)))
    assert_equal(results, [work(None)] * 8)


@pytest.mark.parametrize("call", ["weft.fft(np.ones(1 << 18), np.arange(0, 1 + (1 << 18), 64))",
                                  'weft.align(["ACGT" * 100] * 9000, ["ACGT" * 100] * 9000)'])
def test_the_process_exits_cleanly_while_a_daemon_thread_is_in_a_call(call):
    run = run_python(f"""
        import threading, numpy as np, weft
        started = threading.Event()
        def loop():
            while True:
                {call}
                started.set()
        threading.Thread(target=loop, daemon=True).start()
        started.wait()""")
    assert (run.stderr, run.returncode) == ("", 0)


def test_a_forked_child_uses_what_its_parent_made():
    run = run_python("""
        import multiprocessing, os, numpy as np, weft
        aligner = weft.Aligner(os.environ["REFERENCE"])
        def work(_):
            read = "GCAGCGCAACACCCTTATCTGGTTGCCGACGGATGGTGATGCCGAGAACTTTATGAAAAC"
            sums = weft.reduce(np.ones(1 << 20), np.arange(0, 1 + (1 << 20), 16))
            return set(aligner.map([read] * 5000).start.tolist()), set(sums.tolist())
        print(work(0))
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(*pool.map(work, range(2)), sep="\\n")""", REFERENCE=str(LAMBDA / "ref.fa.gz"))
    assert run.stdout == "({1000}, {16.0})\n" * 3, run.stderr
