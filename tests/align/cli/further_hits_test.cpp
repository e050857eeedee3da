#include <weft/kernels/smith_waterman/smith_waterman.hpp>

#include "align/cli/database_search.hpp"
#include "align/sam.hpp"

namespace gpualign::testing {
namespace {

using FurtherHits = DatabaseSearch;

TEST_F(FurtherHits, EachCopyOfAGeneOnAChromosomeIsAHitInEveryFormat) {
  const std::string gene = random.text(200);
  write({random.text(1000) + gene + gene + gene.substr(0, 150) + "NNNNNNNNNN" +
         random.text(18'440) + other_strand(gene) + random.text(500)},
        {gene});
  EXPECT_EQ(search("--evalue 1e-5 --columns 'sstart send score qcovs'"),
            "1001\t1200\t400\t100\n1201\t1400\t400\t100\n20200\t20001\t400\t100\n"
            "1401\t1550\t300\t100\n");
  EXPECT_EQ(search("--evalue 1e-5 --max-hsps 2 --columns sstart"), "1001\n1201\n");
  EXPECT_EQ(search("--evalue 1e-5 --format pairwise | grep -c Score"), "4\n");
  EXPECT_EQ(search("--top 1 | cut -f 2,4,6"),
            "0\t1001\t200M\n256\t1201\t200M\n272\t20001\t200M\n256\t1401\t150M50H\n");
  EXPECT_EQ(search("--top 1 --max-hsps 3 --format paf | cut -f 5,8"),
            "+\t1000\n+\t1200\n-\t20000\n");
}

TEST_F(FurtherHits, HitsMayShareLettersOfTheQueryOrOfTheTargetButNotOfBoth) {
  const std::string a = protein(120);
  const std::string b = protein(80);
  const std::string spacer(30, 'X');
  const std::string flags = "--protein --evalue 1e-5 --columns 'qstart sstart length qcovs'";
  write({b + spacer + a}, {a + spacer + b});
  EXPECT_EQ(search(flags), "1\t111\t120\t87\n151\t1\t80\t87\n");
  write({a}, {a + spacer + a});
  EXPECT_EQ(search(flags), "1\t1\t120\t89\n151\t1\t120\t89\n");
  write({a + a}, {a + a});
  EXPECT_EQ(search(flags), "1\t1\t240\t100\n");
}

TEST_F(FurtherHits, ABetterHitOnARepeatHidesNoHomologueAndTakesNoPlaceInTheTop) {
  const std::string domain = protein(50);
  const std::string repeat(70, 'Q');
  write({repeat, domain + repeat, repeat}, {repeat + domain});
  EXPECT_EQ(search("--protein --evalue 1e-8 --top 1 --columns 'sseqid qstart sstart length'"),
            "1\t71\t1\t50\n");
}

/// A query of thousands of bases is cut into tiles, and its hits are grown from their pieces.
class LongDnaQuery : public DatabaseSearch {
 protected:
  /// From the whole matrix.
  static std::string best_hit(const std::string& query, const std::string& target) {
    const auto scoring = weft::sw::Scoring::dna(2, 3, {5, 2});
    const auto rows = scoring.encode(query);
    const auto columns = scoring.encode(target);
    const weft::sw::Alignment best =
        weft::sw::align(std::vector<weft::sw::Pair>{{rows, columns}},
                        {.scoring = scoring, .output = weft::sw::Output::ends},
                        {.variant = "per_vector"})
            .front();
    return fmt::format("{}\t{}\t{}\n", best.score, best.query_end, best.target_end);
  }
};

TEST_F(LongDnaQuery, HasTheBestAlignmentOfTheWholeMatrix) {
  const std::string target = random.text(9000);
  const auto copy = [&](std::size_t begin, std::size_t length, double substitutions) {
    return random.mutate(target.substr(begin, length), substitutions, substitutions / 40);
  };
  std::vector<std::string> queries{
      copy(1000, 5000, 0),
      copy(0, 2500, 0.05) + copy(4000, 2500, 0.05),                     // a long deletion
      copy(500, 1500, 0.1) + random.text(700) + copy(2000, 1500, 0.1),  // a long insertion
      copy(0, 1500, 0) + random.text(2500) + copy(4000, 1500, 0),       // a long replacement
      copy(2000, 2000, 0.02) + copy(3500, 2000, 0.02),                  // a duplication
      random.text(2000) + copy(7000, 40, 0) + random.text(900)};
  for (const double substitutions : {0.3, 0.45, 0.5, 0.52, 0.54})  // down to barely related
    queries.push_back(copy(3000, 3000, substitutions));
  write({target}, queries);
  std::string expected;
  for (const std::string& query : queries) expected += best_hit(query, target);
  EXPECT_EQ(search("--top 1 --max-hsps 1 --columns 'score qend send'"), expected);
}

TEST_F(LongDnaQuery, HasTheBestAlignmentAcrossSeveralIntrons) {
  for (int trial = 0; trial < 12; ++trial) {
    std::string transcript;
    std::string gene = random.text(1500);
    while (transcript.size() < 1400 || gene.size() < 5000) {
      const std::string exon = random.text(random.between(60, 400));
      transcript += random.mutate(exon, 0.03, 0.002);
      gene += exon + random.text(random.between(70, 450));
    }
    if (trial % 2 == 1) std::swap(transcript, gene);
    write({gene}, {transcript});
    EXPECT_EQ(search("--top 1 --max-hsps 1 --columns 'score qend send'"),
              best_hit(transcript, gene));
  }
}

TEST_F(LongDnaQuery, LeavesItsDiagonalForABetterPathAndComesBack) {
  const std::string left = random.text(2000);
  const std::string middle = random.text(1200);
  const std::string right = random.text(2000);
  const std::string query = left + random.text(500) + middle + right;
  const std::string target = left + middle + random.text(500) + right;
  write({target}, {query});
  EXPECT_EQ(search("--top 1 --max-hsps 1 --columns 'score qend send'"), best_hit(query, target));
}

TEST_F(LongDnaQuery, RanksTargetsAndCopiesByTheirWholeScores) {
  const std::string query = random.text(6000);
  std::string diverged = query;
  for (std::size_t i = 5; i < 5995; i += 10) diverged[i] = other_strand(diverged.substr(i, 1))[0];
  const std::string spacer(3000, 'N');
  write({query.substr(0, 3000) + spacer,
         query.substr(1000, 2500) + spacer + other_strand(diverged) + spacer + diverged},
        {query});
  EXPECT_EQ(search("--top 1 --columns 'sseqid score sstart send'"),
            "1\t9005\t14501\t20500\n1\t9005\t11500\t5501\n1\t5000\t1\t2500\n");
}

}  // namespace
}  // namespace gpualign::testing
