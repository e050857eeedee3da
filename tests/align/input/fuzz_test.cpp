// Damages sound files at random. Each must be refused in one line, or give only sound records.
#include <algorithm>

#include "align/input/contig_reader.hpp"
#include "align/input/samples.hpp"
#include "support/random.hpp"
#include "support/shell.hpp"

namespace gpualign::testing {
namespace {

std::string with_random_damage(std::string text, weft::testing::Random& random) {
  using namespace std::string_view_literals;
  for (int faults = random.between(1, 4); faults > 0 && !text.empty(); --faults) {
    const auto anywhere = [&] { return random.between(0, static_cast<int>(text.size()) - 1); };
    const int at = anywhere();
    switch (random.between(0, 5)) {
      case 0: text[at] = static_cast<char>(random.between(0, 255)); break;
      case 1: text.insert(at, random.text(random.between(1, 3), "\n\r\t @>+;-*\0\xFF"sv)); break;
      case 2: text.erase(at, random.between(1, 30)); break;
      case 3: text.insert(at, text.substr(anywhere(), random.between(1, 80))); break;
      case 4: text[at] = static_cast<char>(text[at] ^ 1 << random.between(0, 7)); break;
      default: text.resize(at);
    }
  }
  return text;
}

bool is_sound(const Record& record) {
  const auto visible = [](char byte) { return byte > ' ' && byte <= '~'; };
  return record.bases.find_first_not_of("ACGTRYKMBDHVSWN") == std::string::npos &&
         std::ranges::all_of(record.name + record.qualities, visible) &&
         (record.qualities.empty() || record.qualities.size() == record.bases.size());
}

/// Both outcomes must be common, or the damage tests little.
void fuzz(auto sound_file, auto read) {
  constexpr int kRounds = 3000;
  const weft::testing::Scratch folder;
  int refused = 0;
  for (int seed = 0; seed < kRounds; ++seed) {
    weft::testing::Random random(seed);
    const std::string path = folder.write("in", with_random_damage(sound_file(seed), random));
    const std::string message =
        refusal([&] { EXPECT_TRUE(std::ranges::all_of(read(path), is_sound)) << "seed " << seed; });
    if (message.empty()) continue;
    ++refused;
    ASSERT_TRUE(message.starts_with(path) && message.find('\n') == std::string::npos) << message;
  }
  EXPECT_GT(refused, kRounds / 20);
  EXPECT_LT(refused, kRounds - kRounds / 50);
}

std::string sampled_file(unsigned seed, bool fastq) {
  Sampler sampler(seed);
  return sampler.file({sampler.record(1, 1, fastq), sampler.record(2, 1, fastq)}, fastq, "");
}

TEST(Fuzzing, Reads) {
  fuzz([](unsigned seed) { return sampled_file(seed, seed % 3 != 0); },
       [](const std::string& path) { return read_all(path); });
}

TEST(Fuzzing, References) {
  fuzz([](unsigned seed) { return sampled_file(seed, false); },
       [](const std::string& path) {
         Records contigs;
         ContigReader file(path);
         for (ContigText contig; file.next(contig);) contigs.push_back({contig.name, contig.bases});
         return contigs;
       });
}

TEST(Fuzzing, BamBeneathItsCompression) {
  const weft::testing::Scratch folder;
  const std::string bam =
      shell(folder,
            R"(printf 'r\t%d\t*\t0\t0\t*\t*\t0\t0\tACGTN\tIIII#\tXY:B:s,1,2\tXZ:Z:a\n' 77 141 |
                                          sed '1i@HD\tVN:1.6' | samtools view --no-PG -b | zcat)")
          .out;
  ASSERT_EQ(read_all(folder.write("sound", bam)).size(), 2);
  fuzz([&](unsigned) -> const std::string& { return bam; },
       [](const std::string& path) { return read_all(path); });
}

}  // namespace
}  // namespace gpualign::testing
