// An E-value is the number of hits that chance gives, so these tests count chance hits.
#include <ranges>

#include "align/cli/database_search.hpp"

namespace gpualign::testing {
namespace {

class ExpectedHits : public DatabaseSearch {
 protected:
  /// Of many lengths, from `shortest` to eight times that.
  std::vector<std::string> unrelated(std::size_t count, int shortest, std::string_view letters) {
    std::vector<std::string> sequences(count);
    for (std::string& sequence : sequences)
      sequence = random.text(random.between(shortest, shortest << random.between(0, 3)), letters);
    return sequences;
  }

  /// Puts an imperfect repeat of one of the units into each sequence.
  void add_repeats(std::vector<std::string>& sequences, const std::vector<std::string>& units,
                   std::string_view letters) {
    for (std::string& sequence : sequences) {
      const std::string unit = random.pick(units);
      std::string repeat;
      while (repeat.size() < 45) repeat += unit;
      sequence.insert(sequence.size() / 2, random.mutate(repeat, 0.05, 0, letters));
    }
  }
};

TEST_F(ExpectedHits, AreAboutAsManyAsChanceGivesUnderAnyScoring) {
  const auto expect_one_for_each_query = [&](const std::string& scoring) {
    const std::ptrdiff_t hits = count_hits("--evalue 1 " + scoring);
    EXPECT_GT(hits, 100 / 5) << scoring;
    EXPECT_LT(hits, 100 * 3 / 2) << scoring;
  };
  write(unrelated(100, 40, kResidues), unrelated(100, 30, kResidues));
  for (const std::string scoring : {"", "--matrix PAM30", "--matrix BLOSUM50 -O 10 -E 2", "-O 30"})
    expect_one_for_each_query("--protein " + scoring);
  write(unrelated(2, 3000, "ACGT"), unrelated(100, 30, "ACGT"));
  for (const std::string scoring : {"", "-A 5 -B 4 -O 12 -E 4", "-A 3 -B 6 -O 6 -E 3"})
    expect_one_for_each_query(scoring);
}

TEST_F(ExpectedHits, AreNoMoreAmongBiasedOrRepetitiveSequences) {
  struct Kind {
    std::string flags;
    std::string letters;
    std::vector<std::string> units;
  };
  for (const auto& [flags, letters, units] :
       {Kind{"--protein", std::string(kResidues) + std::string(20, 'K') + std::string(20, 'E'), {}},
        Kind{"--protein", std::string(kResidues), {"Q", "GPP", "RS", "YSPTSPS"}},
        Kind{"", "AAAATTTTCG", {}}, Kind{"", "ACGT", {"A", "AC", "AAT", "TTAGGG"}}}) {
    std::vector<std::string> targets = unrelated(60, 60, letters);
    std::vector<std::string> queries = unrelated(30, 60, letters);
    if (!units.empty()) {
      add_repeats(targets, units, letters);
      add_repeats(queries, units, letters);
    }
    const std::string related = random.mutate(targets[7], 0.1, 0, letters);
    write(targets, queries);
    EXPECT_EQ(search(flags + " --evalue 1e-4"), "") << letters;
    EXPECT_LE(count_hits(flags + " --evalue 0.1"), 8) << letters;
    write(targets, {related});
    EXPECT_EQ(search(flags + " --evalue 1e-4 --columns sseqid"), "7\n") << letters;
  }
}

TEST_F(ExpectedHits, ExactPeptidesOfTwentyResiduesAreFarBeyondChance) {
  const std::vector<std::string> targets = unrelated(200, 60, kResidues);
  std::vector<std::string> peptides;
  for (const std::string& target : targets | std::views::take(30))
    peptides.push_back(target.substr(10, 20));
  write(targets, peptides);
  EXPECT_EQ(count_hits("--protein --evalue 1e-7"), 30);
}

TEST_F(ExpectedHits, ACopyOfTheWholeQueryIsSignificantHoweverRepetitiveItIs) {
  std::vector<std::string> proteins{"MPRRRRSSSRPVRRRRRPRVSRRRRRRGGRRRR", "GPMGPSGPRGLPGPPGAPGP",
                                    repeated("YSPTSPS", 12), repeated("GPP", 30),
                                    repeated("Q", 60)};
  std::vector<std::string> targets;
  targets.reserve(proteins.size());
  for (const std::string& each : proteins) targets.push_back(protein(200) + each + protein(200));
  write(targets, proteins);
  const std::string flags = "--protein --evalue 1e-8 --max-hsps 1 --columns qseqid,sseqid,qcovhsp";
  const std::string own_targets = "0\t0\t100\n1\t1\t100\n2\t2\t100\n3\t3\t100\n4\t4\t100\n";
  EXPECT_EQ(search(flags + " --top 1"), own_targets);
  for (std::string& each : proteins) each[10] = 'A';
  write(targets, proteins);
  EXPECT_EQ(search(flags + " --top 1"), own_targets);
}

TEST_F(ExpectedHits, ALongTandemRepeatOfDnaIsSignificant) {
  const std::string flank(2000, 'N');
  const auto telomere = [](int copies) { return repeated("TTAGGG", copies); };
  write({flank + telomere(400) + flank},
        {telomere(200), telomere(75) + "TTCGGG" + telomere(74),
         telomere(5) + "TTCGGG" + telomere(5), flank + telomere(60),
         flank.substr(0, 9) + telomere(60) + flank.substr(0, 9) + random.text(600)});
  EXPECT_EQ(search("--evalue 1e-10 --max-hsps 1 --columns qseqid,score"),
            "0\t2400\n1\t1795\n2\t127\n3\t720\n4\t720\n");
}

TEST_F(ExpectedHits, NoGreatestEvalueGivesATargetMoreThanAboutAThousand) {
  write({random.text(18'000)}, {random.text(20)});
  const std::ptrdiff_t hits = count_hits("--evalue 1e300");
  EXPECT_GT(hits, 100);
  EXPECT_LT(hits, 1500);
}

TEST_F(ExpectedHits, DoNotExistIfUnrelatedSequencesAlignFromEndToEnd) {
  write({"ACGTTGCATG"}, {"ACGTTGCATG"});
  for (const std::string scoring : {"-A 4 -B 1", "-A 1 -B 1 -O 0 -E 1"}) {
    const std::string command = "gpualign -q --db t.fa q.fa --columns evalue,length " + scoring;
    expect_refusal(command + " --evalue 10", "these scores have no E-values");
    expect_refusal(command + " --evalue nan", "--evalue must be above 0");
    for (const std::string top : {"", " --top 1"}) {
      const Finished finished = run(command + top);
      EXPECT_EQ(finished.out, "nan\t10\n");
      EXPECT_THAT(finished.err, HasSubstr("are nan"));
    }
  }
}

}  // namespace
}  // namespace gpualign::testing
