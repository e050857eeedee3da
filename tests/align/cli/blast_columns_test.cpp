// Runs blastp and blastn, on hits that have only one best alignment.
#include <cmath>
#include <sstream>

#include "align/cli/database_search.hpp"
#include "align/sam.hpp"

namespace gpualign::testing {
namespace {

class BlastColumns : public DatabaseSearch {
 protected:
  /// Two flanks match exactly. Between them every fifth letter is drawn again.
  std::string diverged(std::string sequence, std::string_view letters) {
    for (std::size_t i = 12; i + 12 < sequence.size(); i += 5) sequence[i] = random.pick(letters);
    return sequence;
  }

  /// The targets and queries have been written. Rows are compared in any order.
  void expect_blasts_table(const std::string& blast, const std::string& flags, std::size_t rows) {
    const std::string columns =
        "qseqid qacc qaccver sseqid sacc saccver stitle pident length mismatch gapopen qstart qend "
        "sstart send bitscore score qlen slen qcovhsp qcovs sstrand nident positive ppos gaps qseq "
        "sseq evalue";
    std::istringstream theirs(
        out(fmt::format("makeblastdb -in t.fa -dbtype {} >/dev/null\n"
                        "{} -db t.fa -query q.fa -evalue 1e-9 -outfmt '6 {}' | sort",
                        blast.starts_with("blastp") ? "prot" : "nucl", blast, columns)));
    std::istringstream ours(
        search(fmt::format("{} --evalue 1e-9 --columns '{}' | sort", flags, columns)));
    std::size_t count = 0;
    for (std::string our, their; std::getline(theirs, their); ++count) {
      ASSERT_TRUE(std::getline(ours, our)) << their;
      const std::size_t last = their.rfind('\t');
      ASSERT_EQ(our.substr(0, our.rfind('\t')), their.substr(0, last)) << flags;
      // The adjustment for composition takes a few percent from the score.
      const auto exponent_in = [&](const std::string& row) {
        return std::log10(std::max(std::stod(row.substr(last)), 1e-180));
      };
      EXPECT_NEAR(exponent_in(our) / exponent_in(their), 1, 0.15) << our << '\n' << their;
    }
    EXPECT_EQ(count, rows);
    EXPECT_EQ(ours.peek(), EOF);
  }
};

TEST_F(BlastColumns, AreBlastpsUnderEveryMatrixWithItsUsualGapCosts) {
  const std::string a = protein(70) + "CWC" + protein(70);
  const std::string b = protein(199);
  const std::string gapped = diverged(a.substr(0, 71), kResidues) + "GGG" + a.substr(71);
  const std::string stops(60, '*');
  write({a, b, protein(300), b.substr(0, 90) + stops + diverged(b.substr(0, 60), kResidues)},
        {gapped, diverged(b, kResidues) + "*"});
  out("sed -i 's/^>0/>sp|P12345.2|NAME_HUMAN/; s/^>1/>x\\/1/' t.fa q.fa");
  for (const std::string matrix :
       {"BLOSUM62", "BLOSUM45", "BLOSUM50", "BLOSUM80", "BLOSUM90", "PAM30", "PAM70", "PAM250"})
    expect_blasts_table("blastp -comp_based_stats 0 -matrix " + matrix,
                        "--protein --matrix " + matrix, 4);
  expect_blasts_table("blastp -comp_based_stats 0 -gapopen 9 -gapextend 2", "--protein -O 9 -E 2",
                      4);
}

TEST_F(BlastColumns, AreBlastnsOnBothStrands) {
  const std::string a = random.text(99) + "ACAC" + random.text(96);
  const std::string b = random.text(150);
  const std::string gapped = a.substr(0, 101) + "TTT" + a.substr(101);
  const std::string spacer(100, 'N');
  write({a + spacer + other_strand(diverged(b, "ACGT")) + spacer + b.substr(50), other_strand(a)},
        {gapped + "N", b, other_strand(b) + spacer + a});
  expect_blasts_table("blastn -task blastn -dust no", "", 8);
  expect_blasts_table("blastn -task blastn -dust no -reward 1 -penalty -2 -gapopen 1 -gapextend 2",
                      "-A 1 -B 2 -O 1 -E 2", 8);
}

}  // namespace
}  // namespace gpualign::testing
