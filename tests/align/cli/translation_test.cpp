#include <fmt/format.h>

#include "align/cli/database_search.hpp"
#include "align/sam.hpp"
#include "align/search/genetic_code.hpp"

namespace gpualign::testing {
namespace {

using search::GeneticCode;

class Translation : public DatabaseSearch {
 protected:
  /// Every codon that is no stop in this code, in a random order.
  std::string gene(const GeneticCode& code = GeneticCode()) {
    std::vector<std::string> codons;
    for (int i = 0; i < 64; ++i) {
      const std::string codon{"ACGT"[i / 16], "ACGT"[i / 4 % 4], "ACGT"[i % 4]};
      if (code.translate(codon, {}) != "*")
        codons.insert(codons.begin() + random.between(0, static_cast<int>(codons.size())), codon);
    }
    return fmt::to_string(fmt::join(codons, ""));
  }

  void expect_blastxs_table(int code, std::ptrdiff_t rows) {
    const std::string columns =
        "qseqid sseqid pident length mismatch gapopen qstart qend sstart send score qframe qlen "
        "slen "
        "qseq sseq";
    const std::string theirs =
        out(fmt::format("blastx -subject t.fa -query q.fa -query_gencode {} -comp_based_stats 0 "
                        "-seg no -evalue 1e-9 "
                        "-outfmt '6 {}' | sort",
                        code, columns));
    EXPECT_EQ(std::ranges::count(theirs, '\n'), rows);
    for (const char* sensitivity : {"exact", "high", "fast"}) {
      EXPECT_EQ(
          search(fmt::format("--protein --translate --genetic-code {} --sensitivity {} --evalue "
                             "1e-9 --columns '{}' | sort",
                             code, sensitivity, columns)),
          theirs)
          << code;
    }
  }
};

TEST_F(Translation, GivesBlastxsRowsInAllSixFrames) {
  const std::string dna = gene();
  const std::string residues = GeneticCode().translate(dna, {});
  std::vector<std::string> queries{"A", "ACG"};
  for (const std::string before : {"", "C", "GT"}) {
    queries.push_back(before + dna + "T");
    queries.push_back(other_strand(before + dna.substr(0, 90) + "TGGCAC" + dna.substr(90)));
  }
  write({protein(200), "MK" + residues + "PP"}, queries);
  expect_blastxs_table(1, 6);
}

TEST_F(Translation, GivesBlastxsRowsUnderEveryGeneticCode) {
  std::string all_codons = gene() + "TAATAGTGA" + gene();
  for (const int code : {2,  3,  4,  5,  6,  9,  10, 11, 12, 13, 14, 15, 16,
                         21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 33}) {
    const std::string residues = GeneticCode(code).translate(all_codons, {});
    write({residues}, {all_codons});
    EXPECT_EQ(out(fmt::format("blastx -subject t.fa -query q.fa -query_gencode {} -seg no "
                              "-comp_based_stats 0 -max_hsps 1 -outfmt '6 qseq'",
                              code)),
              residues + '\n')
        << code;
  }
  all_codons = gene(GeneticCode(2));
  write({GeneticCode(2).translate(all_codons, {})}, {other_strand(all_codons)});
  expect_blastxs_table(2, 1);
}

TEST_F(Translation, AFrameshiftGivesTwoHitsOnOneTargetAndCountsAsOneTarget) {
  const std::string first = gene();
  const std::string second = gene().substr(0, 120);
  write({GeneticCode().translate(second, {}), GeneticCode().translate(first + second, {})},
        {first + "A" + second});
  EXPECT_EQ(search("--translate --top 1 --columns 'sseqid qframe qcovs'"),
            "1\t1\t100\n1\t2\t100\n");
  EXPECT_EQ(search("--translate --top 1 --max-hsps 1 --columns qframe"), "1\n");
}

TEST_F(Translation, PairwiseOutputCountsBases) {
  write({"MWCHFYWKDE"}, {other_strand("GATGTGGTGTCATTTTTATTGGAAAGATGAA")});
  EXPECT_THAT(search("--translate --format pairwise --evalue 1e-3"),
              ::testing::AllOf(HasSubstr("frame -2"), HasSubstr("Query   30 MWCHFYWKDE 1\n")));
}

TEST(GeneticCodes, AnAmbiguousCodonIsXUnlessItsMeaningsAgree) {
  EXPECT_EQ(GeneticCode().translate("GGNTRANNNAAYYTGMGRATHRAT", {}), "G*XNLRIX");
}

TEST_F(Translation, RefusesProteinQueriesAndUnknownCodes) {
  write({protein(50)}, {"MKLVEEPQ"});
  const std::string command = "gpualign --db t.fa q.fa -o out.sam --format blast6 ";
  expect_refusal(command + "--translate", "'L'");
  expect_refusal(command + "--translate --genetic-code 7", "there is no genetic code 7");
  expect_refusal(command + "--protein --genetic-code 2", "requires --translate");
}

}  // namespace
}  // namespace gpualign::testing
