// PAF against minimap2's, on reads that have only one best alignment.
#include <fmt/core.h>

#include "align/cli/program.hpp"
#include "align/sam.hpp"
#include "support/random.hpp"

namespace gpualign::testing {
namespace {

class PafColumns : public Program {
 protected:
  weft::testing::Random random{3};
  std::string a = random.text(20'000);
  std::string b = random.text(9000);
  std::string reads;

  static std::string substituted(std::string bases, std::initializer_list<std::size_t> offsets) {
    for (const std::size_t offset : offsets) bases[offset] = bases[offset] == 'A' ? 'C' : 'A';
    return bases;
  }

  void add_both_strands(const std::string& name, const std::string& bases) {
    reads += fmt::format(">{0}+\n{1}\n>{0}-\n{2}\n", name, bases, other_strand(bases));
  }

  /// A program's sorted lines, with the tags that both programs write in one order. MAPQ is each
  /// program's own estimate, so only whether it is 0 is kept.
  std::string columns_of(const std::string& command) const {
    return out(command + R"( | awk '{
        for (i = 13; i <= NF; ++i) tag[substr($i, 1, 2)] = $i
        NF = 12; $12 = $12 > 0; print $0, tag["tp"], tag["NM"], tag["nn"], tag["AS"], tag["de"], tag["cg"]
        delete tag }' | sort)");
  }

  void expect_same_lines(const std::string& ours, const std::string& theirs, int lines) {
    folder.write("ab.fa", ">a\n" + a + "\n>b\n" + b + "\n");
    folder.write("r.fa", reads);
    const std::string expected = columns_of("minimap2 -c -t 1 ab.fa " + theirs + " 2>/dev/null");
    EXPECT_EQ(std::ranges::count(expected, '\n'), lines);
    EXPECT_EQ(columns_of("map --format paf --db ab.fa " + ours), expected);
  }
};

TEST_F(PafColumns, AreMinimap2sForLongReads) {
  add_both_strands("exact", a.substr(100, 1000));
  add_both_strands("ends_of_contig", b);
  add_both_strands("substitutions", substituted(a.substr(2000, 1200), {100, 500, 501, 900}));
  add_both_strands("gaps", a.substr(4000, 400) + a.substr(4403, 400) + "GATTACA" +
                               a.substr(4803, 500) + a.substr(5363, 700));
  // Runs of different letters keep an alignment from going on by chance.
  for (const std::size_t at : {6980, 8000, 8980, 10'500}) a.replace(at, 20, 20, 'A');
  for (const std::size_t at : {11'980, 12'900}) a.replace(at, 20, 20, 'C');
  add_both_strands("clipped", std::string(30, 'G') + a.substr(7000, 1000) + std::string(70, 'G'));
  add_both_strands("split", a.substr(12'000, 900) + std::string(40, 'G') + a.substr(9000, 1500));
  for (const std::string flags : {"-x map-ont r.fa", "-x map-hifi r.fa", "-x map-ont --eqx r.fa"})
    expect_same_lines(flags, flags, 14);
}

TEST_F(PafColumns, AreMinimap2sWithAmbiguousBases) {
  add_both_strands("in_read", a.substr(100, 1000).replace(300, 3, "NNN").replace(700, 1, "R"));
  add_both_strands("inserted", a.substr(2000, 1000).insert(500, "NNNN"));
  add_both_strands("in_contig", a.substr(4000, 1000));
  a.replace(4500, 2, "NY");
  a.replace(6300, 2, "NN").replace(6600, 1, "R");
  add_both_strands("in_both", a.substr(6000, 1000));
  a.replace(8500, 5, "NNNNN");
  add_both_strands("deleted", a.substr(8000, 500) + a.substr(8505, 500));
  expect_same_lines("-x map-ont r.fa", "-x map-ont r.fa", 10);
}

TEST_F(PafColumns, AreMinimap2sForSecondaryLines) {
  b.replace(3000, 2000, other_strand(substituted(a.substr(1000, 2000), {400, 800, 1200, 1600})));
  add_both_strands("repeat", a.substr(1000, 2000));
  expect_same_lines("--secondary yes r.fa", "-x map-ont r.fa", 4);
}

TEST_F(PafColumns, AreMinimap2sForPairs) {
  std::string mates;
  for (std::size_t i = 0; i < 8; ++i) {
    std::string first = substituted(a.substr(2000 * i, 150), {40 + i});
    std::string second = other_strand(a.substr(2000 * i + 300, 150).erase(70, i));
    if (i % 2 == 1) std::swap(first, second);
    reads += fmt::format(">p{}/1\n{}\n", i, first);
    mates += fmt::format(">p{}/2\n{}\n", i, second);
  }
  folder.write("m.fa", mates);
  expect_same_lines("-A 2 -B 8 -O 12 -E 2 -T 60 r.fa m.fa", "-x sr r.fa m.fa", 16);
}

}  // namespace
}  // namespace gpualign::testing
