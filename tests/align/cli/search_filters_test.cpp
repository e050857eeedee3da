#include "align/cli/database_search.hpp"
#include "align/sam.hpp"

namespace gpualign::testing {
namespace {

class Sensitivities : public DatabaseSearch {
 protected:
  /// Families of relatives, from near copies to distant ones, among unrelated proteins. The first
  /// member of each family is a query.
  void write_families() {
    std::vector<std::string> targets;
    std::vector<std::string> queries;
    for (const int length : {12, 40, 90, 150, 400}) {
      queries.push_back(protein(length));
      for (int member = 0; member < 12; ++member) {
        targets.push_back(protein(random.between(0, 60)) +
                          random.mutate(queries.back(), 0.06 * member, 0.003 * member, kResidues));
        for (int i = 0; i < 10; ++i) targets.push_back(protein(random.between(1, 300)));
      }
    }
    targets.push_back(queries[3] + protein(9000) + queries[3].substr(20) + "U");
    write(targets, queries);
  }
};

TEST_F(Sensitivities, TheScanOfAnExactSearchLosesNoHit) {
  write_families();
  for (const std::string flags :
       {"", "--evalue 1e-6", "--evalue 1e4", "--top 1", "--top 7", "--top 20 -T 45", "--top 900",
        "--matrix PAM30 --top 20", "-O 5 -E 1 --top 3"}) {
    const std::string command = "--protein --columns 'std score' " + flags;
    const std::string expected = search(command + " --design built-in:top_hits.design");
    EXPECT_THAT(expected, HasSubstr("100.000")) << flags;
    EXPECT_EQ(search(command), expected) << flags;
  }
}

TEST_F(Sensitivities, TheBestTargetsAreFoundWhenAllScoreLessThanChanceWould) {
  std::vector<std::string> targets(400);
  for (std::string& target : targets) target = random.text(100, "DEGKP");
  targets[300] += "W";
  write(targets, {repeated("WCF", 40)});
  EXPECT_EQ(search("--protein --top 1 --columns 'sseqid score'"), "300\t11\n");
}

TEST_F(Sensitivities, AFilterKeepsTheClearHitsWithTheirExactAlignments) {
  write_families();
  search("--protein --columns 'std qseq sseq' | sort >exact");
  search("--protein --columns 'std qseq sseq' --evalue 1e-20 | sort >clear");
  for (const std::string sensitivity : {"high", "fast"}) {
    search("--protein --columns 'std qseq sseq' --sensitivity " + sensitivity + " | sort >found");
    EXPECT_EQ(out("comm -13 exact found"), "") << sensitivity;
    EXPECT_EQ(out("comm -23 clear found"), "") << sensitivity;
    EXPECT_THAT(folder.read("found"), HasSubstr("0\t0\t100.000\t12\t")) << sensitivity;
  }
  EXPECT_GT(std::stoi(out("wc -l <clear")), 25);
}

TEST_F(Sensitivities, AQuerysHitsDependOnNoOtherQueryThreadOrShard) {
  write_families();
  for (const std::string sensitivity : {"exact", "high", "fast"}) {
    const std::string flags = "--protein --sensitivity " + sensitivity;
    const std::string expected = search(flags + " -t 1");
    EXPECT_EQ(search(flags + " -t 3 --batch-size 1"), expected) << sensitivity;
    EXPECT_EQ(search(flags + " --set probe.link.capacity=2 --set trace.variant=per_vector"),
              expected);
    EXPECT_EQ(out(fmt::format("for i in 1 2 3; do map --db t.fa q.fa {} --shard $i/3; done | "
                              "sort -s -n -k1,1",
                              flags)),
              expected);
  }
}

TEST_F(Sensitivities, AFastSearchFindsAShortTargetInALongQueryAndARepetitiveQueryItself) {
  const std::string query = protein(100) + "CWHMFYPGWCHR" + protein(100);
  write({"CWHMFYPGWCHR", repeated("GPP", 300)}, {query, repeated("GPP", 300)});
  EXPECT_EQ(search("--protein --sensitivity fast --max-hsps 1 --evalue 1e-4 --columns "
                   "'qseqid sseqid length'"),
            "0\t0\t12\n1\t1\t900\n");
}

TEST_F(Sensitivities, AFastSearchOfDnaGivesExactHitsFromFastaAndFromAnIndex) {
  const std::string gene = random.text(200);
  const std::string locus = random.text(6000);
  std::string chromosome;
  for (int copy = 0; copy < 12; ++copy) {
    const std::string changed = random.mutate(gene, 0.005 * copy, 0.005);
    chromosome +=
        random.text(random.between(100, 5000)) + (copy % 2 ? other_strand(changed) : changed);
  }
  write({random.text(300), chromosome + random.mutate(locus, 0.05, 0.01), gene + "NNRY"},
        {gene, other_strand(locus), random.text(100)});
  const std::string expected = search("--evalue 1e-9");
  EXPECT_EQ(std::ranges::count(expected, '\n'), 14);
  EXPECT_EQ(search("--evalue 1e-9 --sensitivity fast"), expected);
  EXPECT_EQ(
      out("gpualign index t.fa -o t.gix; map --db t.gix q.fa --evalue 1e-9 --sensitivity fast"),
      expected);
  EXPECT_EQ(search("--top 1 --evalue 1e-9 --format sam --sensitivity fast"),
            search("--top 1 --evalue 1e-9 --format sam"));
}

TEST_F(Sensitivities, AHitWithNoSeedIsNeverCutShortAtTheEdgeOfAWindow) {
  const std::string gene = random.text(300);
  std::string seedless = gene;
  for (std::size_t i = 0; i < gene.size(); i += 9) seedless[i] = other_strand(gene.substr(i, 1))[0];
  write({gene + repeated(seedless + random.text(23), 60)}, {gene});
  const std::string hits = search("--evalue 1e-9 --sensitivity fast");
  search("--evalue 1e-9 | sort >exact");
  folder.write("found", hits);
  EXPECT_GT(std::ranges::count(hits, '\n'), 10);
  EXPECT_EQ(out("sort found | comm -13 exact -"), "");
}

TEST_F(Sensitivities, ADesignCannotChangeThem) {
  write({protein(50)}, {protein(50)});
  const std::string command = "gpualign --db t.fa q.fa -o out.sam --format blast6 ";
  expect_refusal(command + "--protein --design built-in:protein_fast.design",
                 "uses seed_join, which is the filter of --sensitivity fast for protein");
  expect_refusal(command + "--protein --sensitivity high --design built-in:top_hits.design",
                 "lacks gapless_scan");
  expect_refusal(command + "--protein --sensitivity best", "exact, high or fast, and not 'best'");
  expect_refusal(command + "--sensitivity high", "only for protein");
  expect_refusal(command + "--protein --sensitivity fast -O 5 -E 1", "leave out --sensitivity");
}

}  // namespace
}  // namespace gpualign::testing
