#include <gtest/gtest.h>

#include <map>
#include <ranges>
#include <set>
#include <string>

#include "align/index/seed_index.hpp"
#include "align/sam.hpp"
#include "support/every_design.hpp"
#include "support/random.hpp"

namespace gpualign::testing {
namespace {

using weft::testing::Random;

std::string letters_of(const PackedBases& bases, Position begin, std::size_t length) {
  std::string text(length, ' ');
  bases.view().unpack<'A', 'C', 'G', 'T'>(begin, std::span(text));
  return text;
}

std::string letters_of(const Reference& reference, Position begin, std::size_t length) {
  std::string text(length, ' ');
  reference.letters(begin, text);
  return text;
}

TEST(PackedBases, GiveBackWhatWasAppendedAtAnyAlignmentAndOnBothStrands) {
  Random random(1);
  for (int round = 0; round < 200; ++round) {
    PackedBases bases;
    std::string all;
    for (int piece = random.between(0, 5); piece > 0; --piece) {
      const std::string text = random.text(random.between(0, 70));
      bases.append(text);
      all += text;
    }
    bases.append_other_strand();
    const int skipped = random.between(0, static_cast<int>(all.size()));
    EXPECT_EQ(letters_of(bases, skipped, all.size() - skipped), all.substr(skipped));
    EXPECT_EQ(letters_of(bases, bases.size() - std::ssize(all), all.size()), other_strand(all));
  }
}

TEST(Reference, KeepsAmbiguousLettersAndKnowsWhereTheyAre) {
  Random random(2);
  Reference reference;
  std::vector<std::string> contigs;
  for (int i = 0; i < 20; ++i) {
    contigs.push_back(random.mutate(random.text(random.between(1, 3000)), 0.01, 0.01, "NNRYK") +
                      'N');
    reference.add("", contigs.back());
  }
  for (ContigIndex i = 0; i < contigs.size(); ++i) {
    const Interval span = reference.contigs()[i].span;
    EXPECT_EQ(letters_of(reference, span.begin, span.length()), contigs[i]);
    EXPECT_EQ(reference.view().contig_at(span.begin), i);
    EXPECT_EQ(reference.view().contig_at(span.end - 1), i);
    for (Position at = 0; at + 30 <= span.length(); at += 7) {
      EXPECT_EQ(reference.view().is_unambiguous({span.begin + at, span.begin + at + 30}),
                contigs[i].substr(at, 30).find_first_not_of("ACGT") == std::string::npos);
    }
  }
}

TEST(SeedIndex, HoldsEverySeedOfTheDefinitionOnceAndInOrder) {
  Random random(3);
  Reference reference;
  // The second contig crosses a boundary between the build's chunks.
  const std::vector<std::string> contigs{random.mutate(random.text(5000), 0.02, 0, "N"),
                                         random.text(1'100'000), "ACGT"};
  for (const std::string& contig : contigs) reference.add("", contig);
  const SeedIndex index = weft::testing::with_threads(3, [&] { return SeedIndex(reference); });

  const std::size_t k = index.shape().length();
  std::vector<Position> expected;
  for (std::size_t i = 0; i < contigs.size(); ++i) {
    for (std::size_t at = 0; at + k <= contigs[i].size(); ++at) {
      const std::string_view core = std::string_view(contigs[i]).substr(at, k);
      const auto has_ry_at = [&](std::size_t step) {
        return (core[step] == 'A' || core[step] == 'G') &&
               (core[step + 1] == 'C' || core[step + 1] == 'T');
      };
      const bool spare = std::ranges::none_of(std::views::iota(k / 2 - 6, k / 2 + 5), has_ry_at);
      if ((has_ry_at(k / 2 - 1) || spare) && core.find('N') == std::string::npos) {
        expected.push_back(reference.contigs()[i].span.begin + Position(at));
      }
    }
  }
  std::vector<Position> found;
  for (std::size_t bucket = 0; bucket + 1 < index.starts().size(); ++bucket) {
    const auto entries =
        index.entries().first(index.starts()[bucket + 1]).subspan(index.starts()[bucket]);
    ASSERT_TRUE(std::ranges::is_sorted(entries));
    for (const std::uint64_t entry : entries) {
      const SeedKey key =
          index.shape().key(reference.view(), found.emplace_back(index.layout().position(entry)));
      ASSERT_EQ(index.layout().bucket(key.bits), bucket);
      ASSERT_EQ(index.layout().entry(key.bits, found.back(), key.flipped), entry);
    }
  }
  std::ranges::sort(found);
  EXPECT_TRUE(found == expected);
  const std::size_t bytes =
      index.starts().size_bytes() + index.entries().size_bytes() + reference.bases().size() / 4;
  EXPECT_LT(bytes, 3 * reference.total_length());
}

TEST(SeedShape, GivesBothStrandsOneKeyAndDifferentCoresDifferentHashes) {
  Random random(4);
  const std::string text = random.text(32 * 1000);
  PackedBases bases;
  bases.append(text);
  bases.append_other_strand();
  const SeedShape shape(1);
  std::map<std::uint64_t, std::string> cores;
  shape.for_each_in(
      bases.view(), {SeedShape::kContext, std::ssize(text) - SeedShape::kContext},
      [&](Position at) {
        const SeedKey key = shape.key(bases.view(), at);
        const SeedKey mirrored = shape.key(bases.view(), bases.size() - at - shape.length());
        if (key.palindrome) return;
        EXPECT_EQ(key.bits, mirrored.bits);
        EXPECT_NE(key.flipped, mirrored.flipped);
        const std::string core = text.substr(at, shape.length());
        const std::string canonical = std::min(core, other_strand(core));
        EXPECT_EQ(cores.emplace(key.bits >> SeedShape::kContextBits, canonical).first->second,
                  canonical);
      });
  EXPECT_GT(cores.size(), text.size() / 5);
}

TEST(IndexLayout, HoldsPositionsFarPast4Gb) {
  for (const Position length : {Position{100}, Position{3'100'000'000}, Position{17'000'000'000}}) {
    const SeedShape shape(length);
    const IndexLayout layout(shape, length);
    const std::uint64_t entry = layout.entry(~std::uint64_t{0}, length - 1, true);
    EXPECT_EQ(layout.position(entry), length - 1);
    EXPECT_EQ(entry >> layout.place_bits, (std::uint64_t{1} << layout.rest_bits) - 1);
    EXPECT_LT(entry, std::uint64_t{1} << 62);
  }
}

}  // namespace
}  // namespace gpualign::testing
