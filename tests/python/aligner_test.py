"""Aligner and Searcher, beside the command line."""

import re
import subprocess

import pytest

import weft
from support import (BUILD, LAMBDA, assert_same_table, lambda_genome, lambda_reads, mutated,
                     random_text, reverse_complement, write_fasta)

REFERENCE = LAMBDA / "ref.fa.gz"
GENOME = lambda_genome()
RESIDUES = "ACDEFGHIKLMNPQRSTVWY"


@pytest.fixture(scope="module")
def index():
    return weft.Index(REFERENCE)


def records_of(*arguments):
    run = subprocess.run([BUILD / "bin" / "gpualign", "-q", *map(str, arguments)], check=True,
                         capture_output=True, text=True)
    return [line.split("\t") for line in run.stdout.splitlines() if not line.startswith("@")]


@pytest.mark.parametrize("options, flags", [
    ({}, []),
    ({"match": 2, "mismatch": 5, "gap_open": 3, "gap_extend": 2, "clip": 1, "min_score": 190,
      "insert_size": (300, 10)}, "-A 2 -B 5 -O 3 -E 2 -L 1 -T 190 -I 300,10".split())])
def test_pairs_map_as_on_the_command_line(index, options, flags):
    (names, reads, qualities), (_, mates, mate_qualities) = lambda_reads(1), lambda_reads(2)
    rows = weft.Aligner(index, supplementary=True, **options).map(
        reads, mates, names=names, qualities=qualities, mate_qualities=mate_qualities)
    records = records_of("--db", REFERENCE, *flags, *(LAMBDA / f"reads_{m}.fq.gz" for m in (1, 2)))
    assert len(rows) == len(records) and rows.mapped.any()
    for i, (name, flag, contig, position, mapq, cigar, *rest) in enumerate(records):
        bits = [bool(int(flag) & bit) for bit in (0x2, 0x4, 0x80)]
        assert name == names[rows.read[i]]
        assert bits == [rows.proper_pair[i], not rows.mapped[i], rows.is_mate[i]]
        if rows.mapped[i]:
            assert (contig, int(position) - 1, int(mapq), re.sub(r"\d+[SH]", "", cigar)) == (
                rows.contig[i], rows.start[i], rows.mapq[i], rows.cigar[i])
            assert {f"AS:i:{rows.score[i]}", f"NM:i:{rows.edit_distance[i]}"} <= set(rest)


def test_each_read_has_one_row_whether_or_not_it_maps(random, index):
    junk = random_text(random, 100)
    reads = [junk, GENOME[1000:1100].lower(), "", reverse_complement(GENOME[9000:9100]), junk]
    rows = weft.Aligner(index).map(reads)
    assert rows.start.tolist() == [-1, 1000, -1, 9000, -1]
    assert rows.end.tolist() == [-1, 1100, -1, 9100, -1]
    assert rows.cigar.tolist() == ["", "100M", "", "100M", ""]
    assert rows[rows.mapped].reverse.tolist() == [False, True]
    assert len(weft.Aligner(index).map([], [])) == 0


def test_a_split_read_is_marked_and_its_other_parts_can_be_had(index):
    reads = [GENOME[100:200], GENOME[1000:1090] + GENOME[30000:30060]]
    assert weft.Aligner(index).map(reads).split.tolist() == [False, True]
    rows = weft.Aligner(index, supplementary=True).map(reads)
    assert rows.read.tolist() == [0, 1, 1]
    assert rows.supplementary.tolist() == [False, False, True]
    assert rows.end[2] == 30060 and rows.read_end[2] == 150


def test_a_repeat_has_a_secondary_row(tmp_path):
    reference = write_fasta(tmp_path / "twice.fa", [GENOME[:2000], GENOME[500:2500]])
    rows = weft.Aligner(reference, secondary=True).map([GENOME[1000:1100]])
    assert rows.secondary.tolist() == [False, True]
    assert sorted(zip(rows.contig, rows.start)) == [("s0", 1000), ("s1", 500)]


def test_a_long_read_maps(random, index):
    rows = weft.Aligner(index, preset="map-ont").map([mutated(random, GENOME[5000:15000], 0.05)])
    assert abs(rows.start[0] - 5000) < 30 and abs(rows.end[0] - 15000) < 30


def test_a_saved_index_gives_the_same_rows(index, tmp_path):
    index.save(tmp_path / "λ.gix")
    saved = weft.Aligner(str(tmp_path / "λ.gix"))
    assert saved.index.contigs == {"NC_001416.1": len(GENOME)}
    reads = lambda_reads(1)[1]
    assert_same_table(saved.map(reads), weft.Aligner(index).map(reads))


def test_an_odd_reference_gives_a_warning_and_a_faulty_one_an_error(tmp_path):
    with pytest.warns(UserWarning, match="no bases"):
        weft.Index(write_fasta(tmp_path / "odd.fa", ["", GENOME[:500]]))
    (tmp_path / "faulty.fa").write_bytes(b">caf\xe9\nACGT\n")
    with pytest.raises(ValueError, match="SAM cannot hold a name"):
        weft.Index(tmp_path / "faulty.fa")


def test_wrong_input_is_refused_and_the_aligner_still_works(index, tmp_path):
    aligner, read = weft.Aligner(index), GENOME[:100]
    for arguments, options, error, message in [
            ((read,), {}, TypeError, "put a single one in a list"),
            (([read], []), {}, ValueError, "1 reads, but 0 mates"),
            (([read],), {"names": ["a", "b"]}, ValueError, "1 reads, but 2 names"),
            (([read],), {"qualities": ["II"]}, ValueError, "100 letters, but 2 qualities"),
            (([read],), {"mate_qualities": ["II"]}, TypeError, "needs mates"),
            (([read], [None]), {}, TypeError, r"mates\[0\] must be a str"),
            (([read, "AC?T"],), {}, ValueError, "record 2")]:
        with pytest.raises(error, match=message):
            aligner.map(*arguments, **options)
    assert aligner.map([read]).start.tolist() == [0]
    with pytest.raises(FileNotFoundError):
        weft.Aligner(tmp_path / "missing.fa")
    with pytest.raises(ValueError, match="the presets are"):
        weft.Aligner(index, preset="ont")
    with pytest.raises(TypeError, match="a mean and a standard deviation"):
        weft.Aligner(index, insert_size=400)


@pytest.mark.parametrize("options, flags", [
    ({}, []),
    ({"sensitivity": "fast", "matrix": "BLOSUM80", "gap_open": 10, "gap_extend": 1,
      "max_evalue": 1e-3, "max_targets": 1, "max_hsps": 1},
     "--sensitivity fast --matrix BLOSUM80 -O 10 -E 1 --evalue 1e-3 --top 1 --max-hsps 1".split())])
def test_proteins_are_found_as_on_the_command_line(random, tmp_path, options, flags):
    targets = [random_text(random, 200, RESIDUES) for _ in range(30)]
    queries = [mutated(random, target[20:150], 0.2, RESIDUES) for target in targets[:5]]
    database = write_fasta(tmp_path / "db.fa", targets)
    hits = weft.Searcher(database, **options).search(queries)
    records = records_of("--db", database, "--protein", *flags,
                         write_fasta(tmp_path / "queries.fa", queries))
    assert len(hits) == len(records) >= 5
    for i, (query, target, *_, evalue, bits) in enumerate(records):
        assert (query, target) == (f"s{hits.query[i]}", hits.target[i])
        assert list(map(int, records[i][6:10])) == [
            hits.query_start[i] + 1, hits.query_end[i], hits.start[i] + 1, hits.end[i]]
        assert (float(evalue), float(bits)) == pytest.approx(
            (hits.evalue[i], hits.bit_score[i]), rel=0.06, abs=0)


def test_dna_is_searched_directly_or_translated(tmp_path):
    hits = weft.Searcher(REFERENCE, protein=False, max_targets=1, max_hsps=1).search(
        [reverse_complement(GENOME[300:360])])
    assert (hits.start[0], hits.reverse[0], hits.identities[0]) == (300, True, 60)
    database = write_fasta(tmp_path / "db.fa", ["MKWHEYFCDNQ"])
    hits = weft.Searcher(database, translate=True).search(["GATGAAATGGCATGAATATTTTTGTGATAATCAA"])
    assert (hits.frame[0], hits.cigar[0]) == (2, "11M")
