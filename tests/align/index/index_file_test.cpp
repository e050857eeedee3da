#include "align/index/index_file.hpp"

#include <random>

#include "align/cli/program.hpp"
#include "support/refuses.hpp"

namespace gpualign::testing {
namespace {

using SavedIndex = Program;

TEST_F(SavedIndex, GivesTheRecordsOfItsFasta) {
  out(R"(sed -i '9s/A/N/g; 40s/C/Y/; 300s/^/>b|c;d\n/' ref.fa; mkdir shut; gpualign index ref.fa -o shut/x; chmod a-w shut shut/x
      map --db ref.fa 1.fq 2.fq >plain; map --db shut/x 1.fq 2.fq | cmp - plain
      head -n 8 1.fq >few.fq; map --db ref.fa --exhaustive few.fq >plain; map --db shut/x --exhaustive few.fq | cmp - plain
      gpualign index -t 1 <(gzip <ref.fa) -o again; cmp again shut/x; chmod u+w shut)");
}

// The file was made from the first 20 lines of the sample's reference. Never make it again.
TEST_F(SavedIndex, OfVersion1StillOpens) {
  out(R"(head -n 20 ref.fa >start.fa; map --db start.fa 1.fq >plain; cut -f 3 plain | grep -c NC_
      map --db "$SOURCE/tests/align/index/version_1.gix" 1.fq | cmp - plain)");
}

TEST_F(SavedIndex, OfVersion1IsSavedAnewAsItsWarningSays) {
  EXPECT_THAT(
      out(R"(cp "$SOURCE/tests/align/index/version_1.gix" old.gix; gpualign -q --db old.gix 1.fq 2>&1 >/dev/null)"),
      HasSubstr("'gpualign index old.gix -o NEW.gix'"));
  EXPECT_EQ(
      out(R"(gpualign index -v 1 old.gix -o new.gix; head -n 20 ref.fa | cut -d ' ' -f 1 | gpualign index - -o fresh.gix
                   cmp new.gix fresh.gix; gpualign -q --db new.gix 1.fq 2>&1 >/dev/null)"),
      "");
  std::string bytes = folder.read("old.gix");
  bytes[8] = 2;
  folder.write("relabelled", bytes);
  expect_refusal("gpualign --db relabelled 1.fq -o out.sam", "it is damaged");
}

TEST_F(SavedIndex, IsNeverUsedInPlaceOfAFasta) {
  EXPECT_EQ(out("sed 's/^>.*/>other/' ref.fa >old.fa; for name in ref.gix ref.fa.gix; do gpualign "
                "index old.fa -o $name; done;"
                "map --db ref.fa 1.fq | grep -c other || true"),
            "0\n");
}

TEST_F(SavedIndex, IsRefusedWithItsCause) {
  out("gpualign index ref.fa -o x; head -c 9999 x >short; gzip -k x");
  std::string bytes = folder.read("x");
  bytes[8] = 3;
  folder.write("later", bytes);
  expect_refusal("gpualign --db short 1.fq -o out.sam",
                 "short: this index cannot be used: it is cut short");
  expect_refusal("gpualign --db later 1.fq -o out.sam", "version 3");
  expect_refusal("gpualign --db x.gz 1.fq -o out.sam", "only as a plain file");
  expect_refusal("gpualign --db ref.fa x -o out.sam", "looks like an index");
  expect_refusal("gpualign index ref.fa -o ref.fa", "would overwrite");
  expect_refusal("ulimit -f 8; gpualign index ref.fa -o out.sam", "cannot write");
}

TEST_F(SavedIndex, NoChangeToItsBytesGoesUnnoticed) {
  out("head -n 9 ref.fa | sed 3s/A/N/ >r.fa; gpualign index r.fa -o x");
  const std::string sound = folder.read("x");
  ASSERT_EQ(load_index(folder.path("x")).reference.contigs().size(), 1);
  std::mt19937_64 random(1);
  for (std::size_t at = kIndexSignature.size(); at < sound.size();
       at += at < 128 ? 1 : 1 + random() % 16) {
    std::string flipped = sound;
    flipped[at] = static_cast<char>(flipped[at] ^ (1 + random() % 255));
    for (const std::string& bytes : {flipped, sound.substr(0, at), sound + flipped[at]})
      ASSERT_TRUE(
          weft::testing::refuses([&] { load_index(folder.write("bad", bytes)); }, "cannot be used"))
          << at;
  }
}

}  // namespace
}  // namespace gpualign::testing
