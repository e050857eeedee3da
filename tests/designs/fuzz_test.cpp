// Damages a design that uses the whole language. Each result must be a Mistake, or a space whose
// points the library accepts. For a longer run, add --gtest_repeat=N --gtest_shuffle, which varies
// the seed.
#include <gtest/gtest.h>

#include <sstream>

#include <weft/pipeline/graph.hpp>

#include "designs/language.hpp"
#include "support/random.hpp"

namespace weft::testing {
namespace {

constexpr std::string_view kWhole = R"(
  import "other"
  design inner {
    module p = parity
    module t = tuned {
      variant = per_lane ( width = 1 .. 8 times 2 ) | per_vector
      variant from 64 = per_vector | per_lane
      binning = sorted | none | geometric ( ratio = 1.5 .. 3 step 0.5 )
      compaction = refill | none | repack ( below = 0.5 ) , device = cpu | gpu
    }
    input -> p.odd -> t { link = queue ( capacity = 4 | 8 ) | fused } -> output.tuned
    p.even -> output
    require t.compaction == none if t.variant == per_vector or not ( t.width < 4 and 1 != input.count )
  }
  design again = inner { t.grain = 1 | 2 }
  design outer {
    module a = again { t.balancing = static | stealing ( shares = 2 ) }
    module b = d
    input -> a.tuned -> b -> output ; a.out -> b { link = fused | queue }
    prefer a.t.binning != b.m.binning if input.skew >= 2.5
  })";

std::string damaged(const std::vector<std::string>& whole, Random& random) {
  std::vector<std::string> words = whole;
  for (int edits = random.between(1, 3); edits > 0; --edits) {
    const auto place = [&] {
      return words.begin() + random.between(0, static_cast<int>(words.size()) - 1);
    };
    const auto word = place();
    switch (random.between(0, 5)) {
      case 0: words.erase(word); break;
      case 1: words.insert(word, random.pick(whole)); break;
      case 2: std::iter_swap(word, place()); break;
      case 3: word->back() = static_cast<char>(random.between(0, 255)); break;
      default:  // a like word gets past the parser
        for (int tries = 0; tries < 50; ++tries) {
          const std::string other = random.pick(whole);
          const auto kind = [](unsigned char letter) {
            return std::pair(std::isalpha(letter) != 0, std::isdigit(letter) != 0);
          };
          if (kind(other.back()) == kind(word->back())) *word = other;
        }
    }
  }
  std::string text;
  for (const std::string& word : words) text += word + (random.chance(0.2) ? '\n' : ' ');
  return text;
}

TEST(Fuzz, ADamagedDesignIsAMistakeOrRuns) {
  std::istringstream in{std::string(kWhole)};
  const std::vector<std::string> whole(std::istream_iterator<std::string>(in), {});
  const std::string other = one_module("binning = none | sorted");
  Random random(GTEST_FLAG_GET(shuffle) ? ::testing::UnitTest::GetInstance()->random_seed() : 1);
  int accepted = 0;
  for (int round = 0; round < 5000; ++round) {
    const std::string text = round == 0 ? std::string(kWhole) : damaged(whole, random);
    SCOPED_TRACE(text);
    try {
      for (const designs::Space& space :
           designs::check("built-in:t", kernels(), {{{"t", text}, {"other", other}}})) {
        for (const designs::Point& point : space.sample(2, round)) {
          EXPECT_NO_THROW((Graph<int, int>(space.design_at(point), kernels())));
          EXPECT_EQ(space.design({space.settings_at(point)}), space.design_at(point));
        }
      }
      ++accepted;
    } catch (const designs::Mistake& mistake) {
      ASSERT_GT(round, 0) << mistake.what();
      ASSERT_TRUE(std::string_view(mistake.what()).starts_with("built-in:")) << mistake.what();
    }
  }
  EXPECT_GT(accepted, 50);
}

}  // namespace
}  // namespace weft::testing
