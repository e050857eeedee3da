#include <fmt/core.h>

#include <weft/kernels/smith_waterman/reference.hpp>

#include "align/cli/database_search.hpp"
#include "align/sam.hpp"

namespace gpualign::testing {
namespace {

using weft::sw::Scoring;
using SearchHits = DatabaseSearch;

/// By the scalar reference, on whole targets.
std::string true_top(const std::vector<std::string>& queries,
                     const std::vector<std::string>& targets, const Scoring& scoring,
                     std::size_t top) {
  const auto score = [&](const std::string& query, const std::string& target) {
    return weft::sw::align_reference({scoring.encode(query), scoring.encode(target)},
                                     {.scoring = scoring})
        .score;
  };
  std::string text;
  for (std::size_t query = 0; query < queries.size(); ++query) {
    std::vector<std::pair<int, std::size_t>> ranks;
    for (const std::string& target : targets) {
      const int reverse = scoring.is_dna() ? score(other_strand(queries[query]), target) : 0;
      ranks.emplace_back(-std::max(score(queries[query], target), reverse), ranks.size());
    }
    std::ranges::sort(ranks);
    for (const auto& [loss, target] : std::span(ranks).first(top)) {
      if (loss < 0) text += fmt::format("{}\t{}\t{}\n", query, target, -loss);
    }
  }
  return text;
}

TEST_F(SearchHits, TheTopIsTrueAndTiesGoByDatabaseOrder) {
  for (const bool protein : {true, false}) {
    const std::string_view letters = protein ? "ARNDCQEGHILKMFPSTWYVBZXU*" : "ACGTACGTACGTACGTN";
    const auto draw = [&](std::size_t length) { return random.text(length, letters); };
    std::vector<std::string> targets{draw(9000)};
    while (targets.size() < 300)
      targets.push_back(targets.size() % 9 == 0 ? targets.back() : draw(random.between(1, 90)));
    const std::vector<std::string> queries{targets[0].substr(4080, 30), draw(25), "",
                                           targets[8] + draw(9), draw(1)};
    folder.write("t.fa", numbered_fasta(targets));
    folder.write("q.fa", numbered_fasta(queries));
    const std::string expected =
        true_top(queries, targets,
                 protein ? Scoring::protein("PAM70", {3, 2}) : Scoring::dna(2, 3, {3, 2}), 7);
    for (const char* design : {"-t 1",
                               "--batch-size 2 --set 'score.variant=per_vector "
                               "score.link.capacity=70 trace.variant=per_lane'"}) {
      EXPECT_EQ(out(fmt::format("map --db t.fa q.fa -O 3 -E 2 --top 7 --max-hsps 1 "
                                "--columns qseqid,sseqid,score {} {}",
                                protein ? "--protein --matrix pam70" : "", design)),
                expected);
    }
  }
}

TEST_F(SearchHits, TheMinusStrandIsGivenAsBlastGivesIt) {
  const std::string target = random.text(200);
  const std::string piece = target.substr(50, 40) + "TTT" + target.substr(90, 40);
  folder.write("t.fa", ">t the\ttitle\n" + target);
  folder.write("q.fa", ">q\nNNNNN" + other_strand(piece));
  EXPECT_EQ(out("map --db t.fa q.fa --evalue 1e-5 --columns '6 std score qlen slen qcovhsp stitle' "
                "| cut -f 1-10,13-"),
            "q\tt\t96.386\t83\t0\t1\t6\t88\t130\t51\t149\t88\t200\t94\tt the title\n");
  const std::string view =
      out("gpualign index t.fa -o t.gix; map --db t.gix q.fa --format pairwise --top 1");
  EXPECT_THAT(view, HasSubstr("Query     6 " + other_strand(piece).substr(0, 60) +
                              " 65\n            ||||"));
  EXPECT_THAT(view, HasSubstr("Target   73 " + other_strand(target.substr(50, 23)) + " 51\n"));
  expect_refusal("gpualign --protein --db t.gix q.fa", "an index is of DNA");
}

TEST_F(SearchHits, TheTopOfDnaIsAlsoGivenAsRecords) {
  EXPECT_EQ(
      out(R"(bases=$(sed 1d ref.fa | tr -d '\n' | cut -c 1-200); other=$(tr ACGT TGCA <<<${bases:0:120} | rev)
                printf '>a\n%s\n>b|1;x=y,z:2\n%s\n>c\n%s\n' ${bases:0:90} $other $bases >t.fa
                printf '>q\n%s\n>none\nNNNN\n' ${bases:50:100} >q.fa
                gpualign -q --db t.fa q.fa --top 2 --max-hsps 1 -o x.bam; samtools view x.bam | cut -f 1-6)"),
      "q\t0\tc\t51\t60\t100M\nq\t272\tb|1;x=y,z:2\t1\t0\t30H70M\nnone\t4\t*\t0\t0\t*\n");
}

TEST_F(SearchHits, AHugeScoreHasBlastsBits) {
  folder.write("w.fa", ">w\n" + std::string(3100, 'w'));
  EXPECT_EQ(
      out("map --protein --exhaustive --db w.fa w.fa --columns 'score length evalue bitscore'"),
      "34100\t3100\t0.0\t13139\n");
  EXPECT_EQ(out("map --protein --db w.fa w.fa --matrix $SOURCE/data/matrices/BLOSUM62 --columns "
                "bitscore"),
            "13139\n");
}

TEST_F(SearchHits, DnaHasBlastnsScoresUnlessOthersAreGiven) {
  const std::string genome = random.text(20'000);
  std::string homologue = genome.substr(5000, 600);
  for (std::size_t i = 6; i < 596; i += 4) homologue[i] = other_strand(homologue.substr(i, 1))[0];
  write({genome}, {homologue});
  EXPECT_EQ(search("--evalue 1e-5 --columns 'length mismatch score'"), "600\t148\t460\n");
  EXPECT_EQ(search("--evalue 1e-5 --columns score -A 3 -O 20"), "912\n");
  EXPECT_EQ(search("--top 1 | grep -o 'AS:i:[0-9]*'"), "AS:i:460\n");
}

TEST_F(SearchHits, TheTopHasEveryExactMatchOfAShortQuery) {
  const std::string primer = random.text(11);
  write({random.text(7000) + primer + random.text(9000) + other_strand(primer)}, {primer});
  for (const std::string top : {"--top 1", "--top 5"})
    EXPECT_EQ(search(top + " | cut -f 2,4-6"), "0\t7001\t0\t11M\n272\t16012\t0\t11M\n");
  const std::string site = random.text(12);
  write({site + random.text(9000) + other_strand(site) + random.text(9000) + site},
        {site.substr(0, 5) + "N" + site.substr(6)});
  EXPECT_EQ(search("--top 1 --columns sstart,score"), "1\t21\n18025\t21\n9024\t21\n");
  write({random.text(50'000)}, {"AC"});
  EXPECT_EQ(search("--top 5 | cut -f 6"), "2M\n");
}

TEST_F(SearchHits, ARivalLowersTheMappingQualityEvenIfItIsNotReported) {
  const std::string gene = random.text(100);
  const std::string single = random.text(100);
  write({gene + single, random.text(50) + gene}, {gene, single});
  EXPECT_EQ(search("--top 1 --max-hsps 1 | cut -f 1,3,5"), "0\t0\t0\n1\t0\t60\n");
}

TEST_F(SearchHits, WarnsIfEvenAnExactMatchCouldNotPass) {
  const std::string target = protein(3000);
  write({target}, {target.substr(0, 40), target.substr(50, 5), target.substr(70, 4)});
  const std::string command = "gpualign -q --protein --db t.fa q.fa --batch-size 1 ";
  EXPECT_THAT(run(command + "--evalue 1e-5").err,
              ::testing::ContainsRegex("even an exact match .* 2, such as '1'"));
  EXPECT_EQ(run(command + "--evalue 1000").err, "");
  EXPECT_EQ(run(command + "--top 1").err, "");
}

TEST_F(SearchHits, AHitOnAShortTargetDoesNotSilenceThatWarning) {
  // The shorter a target is, the less room it has for a chance hit, and the lower its E-values are.
  const std::string peptide = "MKWLEHGFYCDNPQRSTVIG";
  write({protein(3000) + peptide, peptide.substr(0, 19)}, {peptide});
  const Finished finished =
      run("gpualign -q --protein --db t.fa q.fa --columns sseqid,length --evalue 7e-14");
  EXPECT_EQ(finished.out, "1\t19\n");
  EXPECT_THAT(finished.err, HasSubstr("even an exact match"));
}

TEST_F(SearchHits, RefusesDnaAsProteinButNotPeptidesOfTheSameLetters) {
  write({protein(300)},
        {"GATTACA", "CAT", protein(50), "GAGAGAGAGAAAAAAAAGGAGTGGAGNNNNN", "CTGGADCTSCTGACTGCGNC",
         "GCKGAHGGTGTGGAGGAGAG", repeated("GA", 40), repeated("GAGAGS", 20)});
  EXPECT_EQ(search("--protein --top 1 --columns qseqid"), "0\n1\n2\n3\n4\n5\n6\n7\n");
  for (const std::string& dna : {random.text(20), random.text(900, "acgu"),
                                 random.text(300) + "NNNNRY", repeated("TTAGGG", 20)}) {
    write({protein(300)}, {protein(50), dna});
    expect_refusal("gpualign --protein --db t.fa q.fa", "'1': it looks like DNA");
    expect_refusal("tail -n 2 q.fa >d.fa; gpualign --protein --db d.fa t.fa",
                   "d.fa: it looks like DNA");
  }
}

TEST_F(SearchHits, QueriesKeepTheirNames) {
  const std::string gene = random.text(60);
  folder.write("t.fa", ">t\n" + gene);
  folder.write("q.fa", fmt::format(">x/1 first\n{0}\n>x/2\n{0}\n", gene));
  for (const std::string format : {"blast6", "sam", "paf"})
    EXPECT_EQ(search("--top 2 --format " + format + " | cut -f 1"), "x/1\nx/2\n");
  const std::string name = "α" + std::string(300, 'n');
  folder.write("q.fa", fmt::format(">{}\n{}\n", name, gene));
  EXPECT_EQ(search("--top 1 --columns qseqid"), name + "\n");
}

TEST_F(SearchHits, RefusesBadRequests) {
  folder.write("p.fa", ">p\nMKVLEEFQPL\n");
  expect_refusal("gpualign --db p.fa p.fa --format blast6", "needs --protein");
  expect_refusal("sed s/V/-/ p.fa | gpualign --protein --db p.fa -",
                 "'-' at position 3 is not a residue");
  expect_refusal("gpualign --protein --db p.fa p.fa -o out.sam", "need --format blast6");
  expect_refusal("gpualign --protein --db p.fa p.fa --matrix BLOSUM63", "built in: BLOSUM45");
  expect_refusal("gpualign --protein --db p.fa p.fa --columns qsid", "there is no 'qsid'");
  expect_refusal("gpualign --protein --db p.fa p.fa --top 0", "--top");
  expect_refusal("gpualign --protein --db p.fa p.fa --max-hsps 0", "--max-hsps");
  expect_refusal("gpualign --protein --db p.fa p.fa p.fa", "one file of queries");
}

}  // namespace
}  // namespace gpualign::testing
