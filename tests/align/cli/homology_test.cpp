#include <fmt/core.h>

#include <weft/kernels/smith_waterman/reference.hpp>

#include "align/cli/program.hpp"
#include "align/homology/significance.hpp"
#include "align/sam.hpp"
#include "support/random.hpp"

namespace gpualign::testing {
namespace {

using weft::sw::Scoring;
using Homology = Program;

std::string fasta_of(const std::vector<std::string>& sequences) {
  std::string text;
  for (std::size_t i = 0; i < sequences.size(); ++i)
    text += fmt::format(">{} and more\n{}\n", i, sequences[i]);
  return text;
}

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

TEST_F(Homology, TheTopIsTrueAndTiesGoByDatabaseOrder) {
  std::mt19937 random(1);
  for (const bool protein : {true, false}) {
    const std::string_view letters = protein ? "ARNDCQEGHILKMFPSTWYVBZXU*" : "ACGTACGTACGTACGTN";
    const auto draw = [&](std::size_t length) {
      std::string text(length, ' ');
      for (char& letter : text) letter = letters[random() % letters.size()];
      return text;
    };
    std::vector<std::string> targets{draw(9000)};
    while (targets.size() < 300)
      targets.push_back(targets.size() % 9 == 0 ? targets.back() : draw(1 + random() % 90));
    const std::vector<std::string> queries{targets[0].substr(4080, 30), draw(25), "",
                                           targets[8] + draw(9), draw(1)};
    folder.write("t.fa", fasta_of(targets));
    folder.write("q.fa", fasta_of(queries));
    const std::string expected =
        true_top(queries, targets,
                 protein ? Scoring::protein("PAM70", {3, 2}) : Scoring::dna(1, 4, {3, 2}), 7);
    for (const char* design : {"-t 1",
                               "--batch-size 2 --set 'score.variant=per_vector "
                               "score.link.capacity=70 trace.variant=per_lane'"}) {
      EXPECT_EQ(out(fmt::format(
                    "map --db t.fa q.fa -O 3 -E 2 --top 7 --columns qseqid,sseqid,score {} {}",
                    protein ? "--protein --matrix pam70" : "", design)),
                expected);
    }
  }
}

TEST_F(Homology, TheMinusStrandIsGivenAsBlastGivesIt) {
  const std::string target = weft::testing::Random(1).text(200);
  const std::string piece = target.substr(50, 40) + "TTT" + target.substr(90, 40);
  folder.write("t.fa", ">t the\ttitle\n" + target);
  folder.write("q.fa", ">q\nNNNNN" + other_strand(piece));
  EXPECT_EQ(out("map --db t.fa q.fa --evalue 1e-5 --columns '6 std score qlen slen qcovhsp stitle' "
                "| cut -f 1-10,13-"),
            "q\tt\t96.386\t83\t0\t1\t6\t88\t130\t51\t71\t88\t200\t94\tt the title\n");
  const std::string view =
      out("gpualign index t.fa -o t.gix; map --db t.gix q.fa --format pairwise --top 1");
  EXPECT_THAT(view, HasSubstr("Query     6 " + other_strand(piece).substr(0, 60) +
                              " 65\n            ||||"));
  EXPECT_THAT(view, HasSubstr("Target   73 " + other_strand(target.substr(50, 23)) + " 51\n"));
  expect_refusal("gpualign --protein --db t.gix q.fa", "an index is of DNA");
}

TEST_F(Homology, TheTopOfDnaIsAlsoGivenAsRecords) {
  EXPECT_EQ(
      out(R"(bases=$(sed 1d ref.fa | tr -d '\n' | cut -c 1-200); other=$(tr ACGT TGCA <<<${bases:0:120} | rev)
                printf '>a\n%s\n>b|1;x=y,z:2\n%s\n>c\n%s\n' ${bases:0:90} $other $bases >t.fa
                printf '>q\n%s\n>none\nACGT\n' ${bases:50:100} >q.fa
                gpualign -q --db t.fa q.fa --exhaustive --top 2 -o x.bam; samtools view x.bam | cut -f 1-6)"),
      "q\t0\tc\t51\t60\t100M\nq\t272\tb|1;x=y,z:2\t1\t0\t30H70M\nnone\t4\t*\t0\t0\t*\n");
}

TEST_F(Homology, AHugeScoreHasBlastsBits) {
  folder.write("w.fa", ">w\n" + std::string(3100, 'w'));
  EXPECT_EQ(
      out("map --protein --exhaustive --db w.fa w.fa --columns 'score length evalue bitscore'"),
      "34100\t3100\t0.0\t13139\n");
  EXPECT_EQ(out("map --protein --db w.fa w.fa --matrix $SOURCE/data/matrices/BLOSUM62 --columns "
                "bitscore"),
            "13139\n");
}

TEST(Significance, TheSimulationComesNearThePublishedValues) {
  const auto simulated = homology::Significance::simulate(Scoring::protein());
  const auto published = homology::Significance::of(Scoring::protein());
  EXPECT_NEAR(simulated.bits(60), published.bits(60), 1.5);
  EXPECT_NEAR(homology::Significance::of(Scoring::dna(1, 3, {5, 2})).lambda, 1.37, 0.1);
  const int least = published.least_score(1e-3, 1e9);
  EXPECT_LE(published.expected(least, 1e9), 1e-3);
  EXPECT_GT(published.expected(least - 1, 1e9), 1e-3);
}

TEST_F(Homology, RefusesBadRequests) {
  folder.write("p.fa", ">p\nMKVLEEFQPL\n");
  expect_refusal("gpualign --db p.fa p.fa --format blast6", "needs --protein");
  expect_refusal("sed s/V/-/ p.fa | gpualign --protein --db p.fa -",
                 "'-' at position 3 is not a residue");
  expect_refusal("gpualign --protein --db p.fa p.fa -o out.sam", "need --format blast6");
  expect_refusal("gpualign --protein --db p.fa p.fa --matrix BLOSUM63", "built in: BLOSUM45");
  expect_refusal("gpualign --protein --db p.fa p.fa --columns qsid", "there is no 'qsid'");
  expect_refusal("gpualign --protein --db p.fa p.fa --top 0", "--top");
  expect_refusal("gpualign --protein --db p.fa p.fa p.fa", "one file of queries");
}

}  // namespace
}  // namespace gpualign::testing
