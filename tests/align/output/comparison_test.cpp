#include "align/output/comparison.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <string>

#include "align/batch/context.hpp"
#include "align/output/cigar.hpp"
#include "align/sam.hpp"
#include "support/random.hpp"

namespace gpualign {
namespace {

TEST(CigarRuns, AreSplitWhereBamCouldNotHoldTheirLength) {
  const auto text_of = [](Position length) {
    TextBuffer buffer;
    TextCursor out = buffer.open(100);
    auto put = [&](char operation, Position part) { out << part << operation; };
    split_run('S', length, put);
    buffer.close(out);
    return std::string(buffer.text());
  };
  EXPECT_EQ(text_of(0), "");
  EXPECT_EQ(text_of(268'435'455), "268435455S");
  EXPECT_EQ(text_of(268'435'456), "268435455S1S");
  EXPECT_EQ(text_of(600'000'000), "268435455S268435455S63129090S");
}

TEST(TextCursors, WriteNumbersOfEveryLength) {
  const auto expect_decimal = [](auto number) {
    std::array<char, TextCursor::kMaxDigits> text{};
    EXPECT_EQ(std::string(text.data(), (TextCursor{text.data()} << number).at),
              std::to_string(number));
  };
  for (std::int64_t power = 1; power <= INT64_MAX / 10; power *= 10) {
    for (const std::int64_t number : {power - 1, power, 7 * power + 3, -power, 10 * power})
      expect_decimal(number);
  }
  expect_decimal(INT64_MIN);
  expect_decimal(UINT64_MAX);
}

TEST(OtherStrand, IsRightAtEveryLength) {
  weft::testing::Random random(1);
  for (int length = 0; length < 40; ++length) {
    const std::string plain = random.text(length);
    const std::string any = random.text(length, "ACGTRYKMBDHVSWN");
    std::string out(length, ' ');
    reverse_complement_acgt(plain, out.data());
    EXPECT_EQ(out, testing::other_strand(plain));
    reverse_complement_letters(any, out.data());
    EXPECT_EQ(out, testing::other_strand(any));
    reverse_letters(any, out.data());
    EXPECT_EQ(out, std::string(any.rbegin(), any.rend()));
  }
}

TEST(Comparisons, AgreeWithComparingLetterByLetter) {
  weft::testing::Random random(2);
  for (int round = 0; round < 200; ++round) {
    const auto alphabet = [&] { return random.chance(0.3) ? "ACGT" : "ACGTNNRYKB"; };
    const int length = random.between(1, 200);
    const std::string contig = random.mutate(random.text(length), 0.1, 0, alphabet());
    const std::string aligned = random.mutate(contig, round % 3 * 0.05, 0, alphabet());
    std::string expected;
    Comparison::Ambiguous ambiguous;
    for (int i = 0; i < length; ++i) {
      expected += aligned[i] == contig[i] && contig[i] != 'N' ? '=' : 'X';
      if (!is_ambiguous(aligned[i]) && !is_ambiguous(contig[i])) continue;
      ++ambiguous.columns;
      if (expected.back() == '=') ++ambiguous.matches;
    }

    Reference reference;
    reference.add("a", contig);
    const Database database(std::move(reference), true);
    const bool reverse = round % 2 == 1;
    const std::string bases = reverse ? testing::other_strand(aligned) : aligned;
    const std::string padded = bases + std::string(kReadPadding, 'A');
    const Read read{"r", std::string_view(padded).substr(0, length)};
    Context context(database, {});
    context.load({{&read, 1}, read.bases});
    const Placement placement{
        .span = context.reference.contigs[0], .end = length, .reverse = reverse};

    std::string columns;
    Comparison(context, placement).for_each_run([&](char operation, Position count) {
      EXPECT_FALSE(columns.ends_with(operation));
      columns.append(count, operation);
    });
    ASSERT_EQ(columns, expected) << contig << ' ' << aligned;
    EXPECT_EQ(Comparison(context, placement).edits(), std::ranges::count(expected, 'X'));
    EXPECT_EQ(Comparison(context, placement).ambiguous().columns, ambiguous.columns);
    EXPECT_EQ(Comparison(context, placement).ambiguous().matches, ambiguous.matches);
  }
}

}  // namespace
}  // namespace gpualign
