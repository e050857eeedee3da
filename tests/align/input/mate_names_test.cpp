#include <fmt/core.h>
#include <gtest/gtest.h>

#include <sstream>

#include "align/input/samples.hpp"
#include "support/scratch.hpp"

namespace gpualign::testing {
namespace {

class MateNames : public ::testing::Test {
 protected:
  std::string in_two_files(const std::string& reads, const std::string& mates) const {
    return fragments_of({fasta("reads", reads), fasta("mates", mates)});
  }
  std::string interleaved(const std::string& names) const {
    return fragments_of({fasta("reads", names), std::nullopt, 8, {.interleaved = true}});
  }

 private:
  std::string fasta(const std::string& file, const std::string& names) const {
    std::string text;
    std::istringstream words(names);
    for (std::string name; words >> name;) text += ">" + name + " length=1\nA\n";
    return scratch_.write(file, text);
  }

  /// A pair is written as NAME+NAME.
  static std::string fragments_of(ReadSource source) {
    const Records reads = read_all(std::move(source), 1);
    std::string text;
    for (std::size_t i = 0; i < reads.size(); i += 2)
      text += (i > 0 ? " " : "") + reads[i].name +
              (reads[i + 1].name.empty() ? "" : "+" + reads[i + 1].name);
    return text;
  }

  weft::testing::Scratch scratch_;
};

TEST_F(MateNames, LoseTheSuffixThatTellsThemApart) {
  for (const auto& [first, second] : {std::pair{"/1", "/2"},
                                      {"/1", "/3"},
                                      {"/2", "/4"},
                                      {".1", ".2"},
                                      {".3", ".4"},
                                      {"_1", "_2"},
                                      {"_R1", "_R2"},
                                      {".f", ".r"},
                                      {"/F", "/R"},
                                      {"", "/2"}}) {
    constexpr std::string_view kPairs = "ERR5.1+ERR5.1 ERR5.2+ERR5.2";
    EXPECT_EQ(in_two_files(fmt::format("ERR5.1{0} ERR5.2{0}", first),
                           fmt::format("ERR5.1{0} ERR5.2{0}", second)),
              kPairs);
    EXPECT_EQ(interleaved(fmt::format("ERR5.1{0} ERR5.1{1} ERR5.2{0} ERR5.2{1}", first, second)),
              kPairs);
  }
}

TEST_F(MateNames, NumberedSingleReadsAreNotPaired) {
  for (const std::string names :
       {"SRR1.1 SRR1.2", "SRR1.1 SRR1.2 SRR1.3 SRR1.4", "SRR1.1 SRR1.2 SRR2.1 SRR2.2",
        "SRR1.1.1 SRR1.2.1", "r_1 r_2 r_3", "r_0 r_1 r_2", "s.7.1 s.7.2 s.7.3", "r_4 r_5", "r1 r2",
        "a.1 a_2"})
    EXPECT_EQ(interleaved(names), names);
}

TEST_F(MateNames, SinglesMayStandAmongPairs) {
  EXPECT_EQ(interleaved("SRR1.1.2 SRR1.2.1 SRR1.2.2 SRR1.3.1"), "SRR1.1.2 SRR1.2+SRR1.2 SRR1.3.1");
  EXPECT_EQ(interleaved("r_1 r_2 r_2 r_3"), "r_1 r_2+r_2 r_3");
  EXPECT_EQ(interleaved("r_1/1 r_2/2 r_3/1 r_3/2"), "r_1 r_2 r_3+r_3");
}

TEST_F(MateNames, FilesThatAreOneReadOutOfStepAreRefused) {
  EXPECT_TRUE(says(refusal([&] { in_two_files("SRR1.1", "SRR1.2"); }), "out of step"));
  EXPECT_TRUE(says(refusal([&] { in_two_files("SRR1.1.1", "SRR1.2.2"); }), "out of step"));
  EXPECT_TRUE(says(refusal([&] { in_two_files("r_1 r_2", "r_2 r_3"); }), "out of step"));
}

}  // namespace
}  // namespace gpualign::testing
