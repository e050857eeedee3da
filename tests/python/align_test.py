import re

import awkward as ak
import numpy as np
import pyarrow as pa
import pytest

import weft
from support import assert_same_table, mutated, random_text

SCORES = {"match": 2, "mismatch": 3, "gap_open": 4, "gap_extend": 2}


def best_score(query, target, mode, match, mismatch, gap_open, gap_extend):
    """Gotoh's recurrence, a row for each letter of the query."""
    def edge(length, is_free):
        return 0 if is_free or length == 0 else -gap_open - length * gap_extend

    floor = 0 if mode == "local" else -np.inf
    rows = [[edge(j, mode in ("local", "semi_global")) for j in range(len(target) + 1)]]
    down = [-np.inf] * (len(target) + 1)
    for i, letter in enumerate(query, 1):
        above, row, across = rows[-1], [edge(i, mode == "local")], -np.inf
        for j, other in enumerate(target, 1):
            down[j] = max(down[j], above[j] - gap_open) - gap_extend
            across = max(across, row[-1] - gap_open) - gap_extend
            diagonal = above[j - 1] + (match if letter == other else -mismatch)
            row.append(max(floor, diagonal, down[j], across))
        rows.append(row)
    return {"global": rows[-1][-1], "semi_global": max(rows[-1])}.get(mode, max(map(max, rows)))


def score_of_cigar(query, target, cigar, match, mismatch, gap_open, gap_extend):
    """The CIGAR must use up both sequences."""
    score = 0
    for count, edit in re.findall(r"(\d+)([MID])", cigar):
        count = int(count)
        if edit == "M":
            score += sum(match if query[k] == target[k] else -mismatch for k in range(count))
        else:
            score -= gap_open + count * gap_extend
        query = query if edit == "D" else query[count:]
        target = target if edit == "I" else target[count:]
    assert query == target == ""
    return score


@pytest.mark.parametrize("mode", ["local", "global", "semi_global", "extension"])
def test_alignments_are_the_best_and_their_cigars_add_up(random, mode):
    targets = [random_text(random, length) for length in range(40)]
    queries = [mutated(random, target[random.integers(4):]) for target in targets]
    found = weft.align(queries, targets, mode=mode, output="cigar", **SCORES)
    for i, (query, target) in enumerate(zip(queries, targets)):
        assert found.score[i] == best_score(query, target, mode, **SCORES)
        assert found.score[i] == score_of_cigar(
            query[found.query_start[i]:found.query_end[i]],
            target[found.target_start[i]:found.target_end[i]], found.cigar[i], **SCORES)


def test_a_batch_of_several_slices_keeps_its_order():
    lengths = np.arange(40_000) % 7
    found = weft.align(["A" * length for length in lengths], ["A" * 9] * len(lengths), threads=1)
    assert (found.score == lengths).all()


def test_options_reach_the_kernel():
    def score(query, target, **options):
        return weft.align([query], [target], **options).score[0]

    assert score("WCH", "WCH", matrix="BLOSUM62") == 11 + 9 + 8
    assert score("WWWWW", "WWAWWW", matrix="BLOSUM62") == 5 * 11 - 12
    assert score("XY", "XY", matrix="X Y\nX 5 0\nY 0 7") == 12
    assert score("ACGT", "CCCCCCACGT", band=2) == 1
    assert score("ACGT", "ACGT", end_bonus=3) == 10
    ends = "AC" + "GGG" + "A" * 20, "AC" + "TTT" + "A" * 20
    assert score(*ends, mode="extension") == 10
    assert score(*ends, mode="extension", drop_off=5) == 2


@pytest.mark.parametrize("form", [
    tuple, iter, np.array, pa.array, ak.Array, lambda texts: np.array(texts, "S"),
    lambda texts: np.array(texts, object), lambda texts: pa.chunked_array([texts[:1], texts[1:]]),
    lambda texts: [text.lower().replace("t", "u") for text in texts]])
def test_strings_may_come_in_any_form_and_either_case(form):
    queries, targets = ["ACGT", "", "GGNCC"], ["TACGTT", "A", "GGACC"]
    assert_same_table(weft.align(form(queries), form(targets)), weft.align(queries, targets))


def test_a_table_has_only_the_fields_that_were_computed():
    found = weft.align(["AC", "ACG"], ["AC", "ACG"], output="ends")
    assert list(found.to_dict()) == ["score", "query_end", "target_end"]
    assert found[found.score > 2].query_end.tolist() == [3]
    with pytest.raises(AttributeError, match='give align output="cigar"'):
        found.cigar
    with pytest.raises(TypeError, match="a column is an attribute"):
        found[0]
    with pytest.raises(AttributeError, match='give align output="ends"'):
        weft.align([], []).query_end
    assert weft.align([], [], output="cigar").cigar.shape == (0,)


@pytest.mark.parametrize("queries, error, message", [
    ("AC", TypeError, "put a single one in a list"),
    (b"AC", TypeError, "put a single one in a list"),
    ({"A", "C"}, TypeError, "a sequence of strings, not set"),
    (["A"], ValueError, "1 queries, but 2 targets"),
    (["A", 7], TypeError, r"queries\[1\] must be a str or bytes, not int"),
    (pa.array(["A", None]), TypeError, r"queries\[1\] must be a str or bytes, not NoneType"),
    (["A", "Å"], ValueError, r"queries\[1\] has a character that is not ASCII"),
    (["A", b"\xc5"], ValueError, r"queries\[1\] has a character that is not ASCII"),
    (["A", "AC\n"], ValueError, r"queries\[1\]: byte 0x0a is not in the alphabet"),
])
def test_wrong_strings_are_refused(queries, error, message):
    with pytest.raises(error, match=message):
        weft.align(queries, ["A", "C"])


@pytest.mark.parametrize("options, message", [
    ({"mode": "glocal"}, "mode must be one of"),
    ({"mismatch": -4}, "mismatch must be at least 0"),
    ({"match": 2**40}, "match must be at most"),
    ({"match": 200}, "the score 200"),
    ({"matrix": "BLOSUM61"}, "no matrix 'BLOSUM61'"),
    ({"matrix": "BLOSUM62", "match": 2}, "but not both"),
    ({"mode": "global", "band": 4}, "only local alignment and extension"),
])
def test_wrong_options_are_refused_even_for_no_pairs(options, message):
    with pytest.raises(ValueError, match=message):
        weft.align([], [], **options)
