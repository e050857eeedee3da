// The program itself, on the sample in data/.
#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "align/cli/program.hpp"
#include "align/sam.hpp"

namespace gpualign::testing {
namespace {

TEST_F(Program, PlacesTheSampleWhereItsNamesSay) {
  const Finished finished = run("cd $SOURCE/data/lambda; gpualign --db ref.fa.gz reads_[12].fq.gz");
  EXPECT_THAT(finished.err, HasSubstr("2000 reads, 100.00% mapped, 100.00% in proper pairs"));
  EXPECT_THAT(finished.out,
              ::testing::StartsWith("@HD\tVN:1.6\tSO:unsorted\tGO:query\n"
                                    "@SQ\tSN:NC_001416.1\tLN:48502\n@PG\tID:gpualign"));
  const auto records = parse_sam(finished.out);
  ASSERT_EQ(records.size(), 2000);
  for (const SamRecord& record : records) {
    const int leftmost = std::stoi(record.name.substr(record.contig.size() + 1));
    EXPECT_NEAR(std::min(record.position, record.mate_position), leftmost, 10);
  }
}

TEST_F(Program, WritesWhatSamtoolsSortsAndLeavesUnchanged) {
  const Finished finished = run(R"(set -e
    sed -i '2~9s/^\(.\{30\}\).../\1NRY/' ref.fa
    gpualign -q --db ref.fa -R '@RG\tID:x\tSM:y' -o out.sam 1.fq 2.fq
    samtools sort out.sam | samtools calmd - ref.fa >/dev/null
    diff <(samtools view out.sam | cut -f 1-11) <(samtools fixmate -O sam out.sam - | samtools view | cut -f 1-11))");
  EXPECT_EQ(finished.status, 0);
  EXPECT_EQ(finished.err + finished.out, "");
}

TEST_F(Program, ReadsPipesAndFasta) {
  const std::string expected = run("gpualign --db ref.fa 1.fq | grep -v ^@ | cut -f 1-10").out;
  EXPECT_EQ(run("gzip <1.fq | gpualign --db <(cat ref.fa) - | grep -v ^@ | cut -f 1-10").out,
            expected);
  run("sed -n '1~4s/^@/>/p; 2~4p' 1.fq >1.fa; gpualign --db ref.fa 1.fa -o out.sam");
  EXPECT_EQ(run("grep -v ^@ out.sam | cut -f 1-10").out, expected);
  EXPECT_EQ(run("grep -v ^@ out.sam | cut -f 11 | uniq").out, "*\n");
}

TEST_F(Program, TakesAReadGroupWithEitherKindOfTab) {
  for (const std::string quote : {"", "$"}) {
    const std::string sam =
        run("gpualign --db ref.fa 1.fq -R " + quote + R"('@RG\tID:x 1\tSM:y')").out;
    EXPECT_THAT(sam, HasSubstr("\n@RG\tID:x 1\tSM:y\n"));
    EXPECT_THAT(sam, HasSubstr(R"(-R @RG\tID:x 1\tSM:y)"
                               "\n"));
    EXPECT_THAT(sam, ::testing::EndsWith("\tRG:Z:x 1\n"));
  }
}

TEST_F(Program, ReportsEachModuleAndTheSettingsThatRan) {
  ASSERT_EQ(run("gpualign --db ref.fa --set extend.binning=geometric --set check.link=fused "
                "--stats stats.json 1.fq 2.fq")
                .status,
            0);
  const auto stats = nlohmann::json::parse(folder.read("stats.json"));
  std::map<std::string, nlohmann::json> modules;
  for (const auto& module : stats.at("modules")) modules[module.at("name")] = module;
  EXPECT_EQ(stats.at("reads"), 2000);
  EXPECT_EQ(modules.at("sample").at("items"), 2000);
  EXPECT_EQ(modules.at("extend").at("settings").at("binning"), "geometric");
  EXPECT_EQ(modules.at("check").at("settings").at("link"), "fused");
  EXPECT_GT(modules.at("seed").at("occupancy"), modules.at("check").at("occupancy"));
}

TEST_F(Program, RunsTheGraphOfADesignFile) {
  const std::string records = " --db ref.fa --stats stats.json 1.fq 2.fq | grep -v ^@";
  const std::string expected = run("gpualign" + records).out;
  run("sed 's/\\bextend\\b/gaps/; s/binning *= sorted | /binning = /' "
      "$SOURCE/designs/map_reads.design >my.design");
  EXPECT_TRUE(run("gpualign --design my.design" + records).out == expected);
  EXPECT_THAT(folder.read("stats.json"),
              ::testing::ContainsRegex(R"("gaps",[^}]*"binning": "none")"));

  folder.write("short.design", R"(
    import "seed_filter.design"
    design one_round {
      module seeds = dense_seeds  module filter = seed_filter  module sort = triage
      module gaps = banded_alignment { variant = per_lane | per_vector }
      module choose = choose_placement
      input -> seeds -> filter -> sort.gapped -> gaps -> choose -> output
      sort.settled -> choose
      prefer gaps.variant == per_vector if input.length_mean > 149
    })");
  EXPECT_THAT(run("gpualign --design short.design" + records).err, HasSubstr("100.00% mapped"));
  const std::string stats = folder.read("stats.json");
  EXPECT_THAT(stats, ::testing::AllOf(HasSubstr("filter.glance"), HasSubstr("per_vector"),
                                      Not(HasSubstr("rescue"))));
}

TEST_F(Program, RefusesADesignForAnotherJob) {
  const std::string command = "gpualign --db ref.fa -o out.sam 1.fq --design ";
  expect_refusal(command + "search.design", "only with --exhaustive");
  expect_refusal(command + "map_reads.design --exhaustive", "only without --exhaustive");
  expect_refusal(command + "seed_filter.design", "does not lead from reads to alignment records");
  expect_refusal(command + "absent.design", "absent.design");
  folder.write("scores.design",
               "design d { module a = tile_reference module b = score_window "
               "module c = rate_best input -> a -> b -> c -> output }");
  expect_refusal(command + "scores.design --exhaustive", "must align");
  EXPECT_THAT(run("echo design { >bad.design;" + command + "bad.design").err,
              ::testing::StartsWith("bad.design:1:8: "));
}

TEST_F(Program, AnswersHelpAndVersion) {
  EXPECT_THAT(run("gpualign --help").out, HasSubstr("Examples:"));
  EXPECT_EQ(run("gpualign --version").out, "gpualign " WEFT_VERSION "\n");
}

TEST_F(Program, ShowsProgressOnlyOnATerminal) {
  const std::string command = "gpualign --db ref.fa -o out.sam 1.fq";
  EXPECT_THAT(run("script -qc '" + command + "' /dev/null").out, HasSubstr("####"));
  EXPECT_THAT(run(command).err, Not(HasSubstr("\r")));
}

TEST_F(Program, WarnsOfNoReadsAndOfAnEmptyContig) {
  const Finished finished =
      run(": >none.fq; echo '>hollow' >>ref.fa; gpualign --db ref.fa none.fq none.fq");
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.out, HasSubstr("@SQ"));
  EXPECT_THAT(finished.err, HasSubstr("hollow"));
  EXPECT_THAT(finished.err, HasSubstr("no reads"));
}

TEST_F(Program, RefusesBadFlags) {
  const std::string command = "gpualign --db ref.fa -o out.sam 1.fq ";
  expect_refusal("gpualign 1.fq", "--db is required");
  expect_refusal(command + "-t 0", "from 1 to 1024");
  expect_refusal(command + "-E 0", "-E");
  expect_refusal(command + "-A 1.5", "whole number");
  expect_refusal(command + R"(-R '@RG\tSM:y')", "no ID");
  expect_refusal(command + R"(-R 'ID:x')", "@RG");
  expect_refusal(command + R"(-R $'@RG\tID:x\n@CO\tSM:y')", "TAG:value");
  expect_refusal(command + "--set extend.binning=random", "random");
  expect_refusal(command + "--set extnd.binning=none", "extnd");
  expect_refusal(command + "--stats ./out.sam", "same place");
  expect_refusal("gpualign --db - -", "both");
}

TEST_F(Program, RefusesDamagedInputAndLeavesNoOutput) {
  const std::string command = "gpualign --db ref.fa -o out.sam --batch-size 50 ";
  expect_refusal(command + "absent.fq", "absent.fq");
  expect_refusal("head -n 3999 1.fq >cut.fq;" + command + "cut.fq", "cut.fq: record 1000");
  expect_refusal("gzip <1.fq | head -c -100 >cut.gz;" + command + "cut.gz", "cut short");
  expect_refusal("head -n 400 2.fq >short.fq;" + command + "1.fq short.fq", "short.fq: record 101");
  expect_refusal("cat ref.fa ref.fa >twice.fa; gpualign --db twice.fa -o out.sam 1.fq",
                 "NC_001416.1");
}

TEST_F(Program, RefusesAFailedWriteAndAnOutputThatIsAnInput) {
  expect_refusal("gpualign --db ref.fa 1.fq >/dev/full", "No space left");
  expect_refusal("ulimit -f 100; gpualign --db ref.fa -o out.sam 1.fq", "out.sam");
  const std::string reads = folder.read("1.fq");
  expect_refusal("gpualign --db ref.fa -o 1.fq 1.fq", "1.fq");
  expect_refusal("gpualign --db ref.fa --stats 1.fq 1.fq", "1.fq");
  EXPECT_EQ(folder.read("1.fq"), reads);
}

}  // namespace
}  // namespace gpualign::testing
