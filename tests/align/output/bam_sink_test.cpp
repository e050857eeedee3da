#include "align/output/bam_sink.hpp"

#include <gtest/gtest.h>
#include <htslib/hts.h>

#include <array>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include "support/random.hpp"

namespace gpualign {
namespace {

/// The BAM record of an alignment with no SEQ, or nullopt if BAM cannot hold it.
std::optional<std::string> bam_record_of(Position position, std::vector<CigarRun> cigar) {
  Placement placement{.span = {position, position},
                      .runs = static_cast<std::uint32_t>(cigar.size())};
  for (const CigarRun run : cigar) placement.span.end += run.length;
  const Interval contig{0, INT32_MAX};
  const std::array<Position, 2> starts{};
  weft::BytePool pool{reinterpret_cast<std::byte*>(cigar.data())};
  OutputView view;
  view.reference.contigs = {&contig, 1};
  view.starts = starts;
  view.cigars = {&pool};
  const RecordFields fields{.name = "r", .place = &placement, .alignment = &placement, .clip = 'H'};
  TextBuffer buffer;
  BamSink sink(buffer.open(100 + room_for_cigar(view, placement)), view, fields);
  if (!sink.finish()) return std::nullopt;
  buffer.close(sink.out);
  return std::string(buffer.text());
}

TEST(BamSinks, RefuseACigarOnlyIfBamHasNoPlaceholderForIt) {
  const auto fits = [](std::size_t runs, std::uint32_t last_gap) {
    std::vector<CigarRun> cigar;
    while (cigar.size() < runs)
      cigar.push_back({cigar.size() % 2 ? Edit::deletion : Edit::match, 1});
    cigar.push_back({Edit::deletion, last_gap});
    return bam_record_of(0, cigar).has_value();
  };
  EXPECT_TRUE(fits(80'000, 200'000'000));
  EXPECT_TRUE(fits(65'533, 1 << 28));  // the last gap is two runs
  EXPECT_FALSE(fits(65'534, 1 << 28));
}

TEST(BamSinks, GiveTheBinsOfHtslib) {
  constexpr std::size_t kOffsetOfBin = 14;
  weft::testing::Random random(1);
  for (int round = 0; round < 1000; ++round) {
    const Position position = random.between(0, 1 << random.between(10, 30));
    const auto length = static_cast<std::uint32_t>(random.between(1, 1 << random.between(1, 28)));
    std::uint16_t bin = 0;
    std::memcpy(&bin, &bam_record_of(position, {{Edit::match, length}})->at(kOffsetOfBin),
                sizeof bin);
    ASSERT_EQ(bin, static_cast<std::uint16_t>(hts_reg2bin(position, position + length, 14, 5)));
  }
}

}  // namespace
}  // namespace gpualign
