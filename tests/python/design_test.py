"""Designs that are shipped, and the plug-ins of the examples."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import weft
from support import BUILD, SOURCE, each, items, mutated, random_batch, random_text


def plug_in(name):
    return BUILD / "examples" / name / f"{name}.so"


def example(name):
    return weft.Design(SOURCE / "examples" / name / f"{name}.design", plug_ins=[plug_in(name)])


def edit_distance(one, other):
    row = list(range(len(other) + 1))
    for i, letter in enumerate(one, 1):
        above, row = row, [i]
        for j, own in enumerate(other):
            row.append(min(above[j] + (letter != own), above[j + 1] + 1, row[j] + 1))
    return row[-1]


def test_a_shipped_design_gives_one_answer_under_each_of_its_settings(random):
    keys, offsets = random_batch(random, "uint32")
    design = weft.Design("sort.design")
    for method in design.parameters["sort.method"]:
        values, edges = design.run((keys, offsets), settings={"sort.method": method})
        assert_array_equal(values, each(np.sort, keys, offsets), strict=True)
        assert_array_equal(edges, offsets, strict=True)
    with pytest.raises(ValueError, match="bogus"):
        design.run((keys, offsets), settings={"sort.method": "bogus"})


def test_a_design_is_chosen_by_name_and_may_run_on_nothing():
    assert weft.Design("reduce.design").run(([1, 2, 3], [0, 2, 3])).tolist() == [3, 3]
    scan = weft.Design("reduce.design", "scan")
    assert scan.run(([1, 2, 3], [0, 2, 3]))[0].tolist() == [1, 3, 3]
    assert [array.tolist() for array in scan.run(([], [0]))] == [[], [0]]


def test_a_design_imports_its_plug_in_and_takes_strings(random, tmp_path):
    (tmp_path / "myers.so").symlink_to(plug_in("edit_distance"))
    (tmp_path / "mine.design").write_text(
        'import "myers.so"\ndesign mine {\n module d = myers\n input -> d -> output\n}\n')
    design = weft.Design(tmp_path / "mine.design")
    patterns = [random_text(random, length) for length in range(1, 50)]
    texts = [mutated(random, pattern, 0.3) for pattern in patterns]
    assert design.run(patterns, texts).tolist() == list(map(edit_distance, patterns, texts))
    with pytest.raises(ValueError, match="more than 64 letters"):
        design.run(["A" * 65], ["A"])


def test_structs_are_flattened_into_their_members():
    """With no damping, the example's oscillator follows a cosine."""
    starts = np.linspace(-1, 1, 50)
    position, speed, steps = example("runge_kutta").run(np.zeros(50), starts, np.zeros(50))
    assert_allclose(position, starts * np.cos(2), atol=1e-2)
    assert_allclose(speed, -starts * np.sin(2), atol=1e-2)
    assert steps.dtype == np.uint32


def test_a_context_may_hold_numbers_and_vectors_of_structs():
    nodes = np.array([(0.5, 1, 1, 0), (0, 0, 0, -7), (0, 0, 0, 9)], "f4,u4,u4,i4")
    samples = np.array([0.9, 0.1, 0.1, 0.9]), [0, 2, 4]
    assert example("forest").run(samples, context=(1, nodes)).tolist() == [-7, 9]
    with pytest.raises(ValueError, match="context must be a forest::Forest"):
        example("forest").run(samples)
    with pytest.raises(TypeError, match=r"a tuple of \(uint32, list of \(float32, uint32"):
        example("forest").run(samples, context=nodes)


def test_a_two_part_kernel_takes_spans_of_structs(random):
    weights, offsets = random_batch(random, "float32")
    entries = np.rec.fromarrays([random.integers(0, 100, len(weights)), weights])
    vector = random.random(100)
    expected = [row.f1 @ vector[row.f0] for row in items(entries, offsets)]
    assert_allclose(example("spmv").run((entries, offsets), context=(vector,)), expected, atol=1e-4)


def test_a_two_part_kernels_struct_is_returned_as_bytes():
    fates = example("cloud").run(np.arange(3000) * 104729).view([("depth", "f4"), ("steps", "u4")])
    assert 0 < len(fates) < 3000
    assert ((fates["depth"] > 100) & (fates["depth"] <= 101) & (fates["steps"] > 100)).all()


def test_kernels_in_a_loop_share_one_context():
    """With no spheres in the scene, each of a pixel's samples sees the sky at once."""
    spheres = np.empty(0, [("centre", "f4", 3), ("radius", "f4"), ("albedo", "f4")])
    pixels, bounces = example("path_tracer").run(np.arange(16), context=(4, 5, spheres))
    assert np.bincount(pixels).tolist() == [5] * 16
    assert not bounces.any()


def test_arguments_that_do_not_fit_the_kernel_are_refused():
    with pytest.raises(TypeError, match="takes 3 arguments, not 1: float64, float64, float64"):
        example("runge_kutta").run([1.0])
    with pytest.raises(ValueError, match="equal numbers of items"):
        example("runge_kutta").run([1.0], [1.0], [1.0, 2.0])
    with pytest.raises(ValueError, match="uint64, which cannot hold -1"):
        example("photons").run([-1])
    with pytest.raises(TypeError, match="must be of uint64, not float64"):
        example("photons").run([1.5])
    with pytest.raises(TypeError, match="takes no context"):
        example("photons").run([1], context=(1,))
    with pytest.raises(ValueError, match="offsets must run from 0 to 1"):
        weft.Design("sort.design").run(([1], [0, 2]))


def test_files_that_cannot_be_run_are_refused(tmp_path):
    (tmp_path / "bad.design").write_text("design bad {\n  module a = srot\n}\n")
    with pytest.raises(ValueError, match="bad.design:2:"):
        weft.Design(tmp_path / "bad.design")
    with pytest.raises(ValueError, match="is not a plug-in"):
        weft.Design("sort.design", plug_ins=[tmp_path / "bad.design"])
    with pytest.raises(ValueError, match="weft::Factors, which cannot be passed as arrays"):
        weft.Design("gemm.design")
