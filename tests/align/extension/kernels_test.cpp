#include <gtest/gtest.h>

#include <string>
#include <vector>

#include <weft/cpu/execute.hpp>

#include "align/extension/ungapped_extension.hpp"
#include "align/seeding/seed_lookup.hpp"
#include "support/every_design.hpp"
#include "support/random.hpp"

namespace gpualign::testing {
namespace {

using weft::testing::Random;

template <class Result, class Run>
void expect_under_every_design(const std::vector<Result>& expected, Run run) {
  weft::testing::on_every_target([&] {
    for (const weft::Schedule& schedule : weft::testing::every_schedule()) {
      std::vector<Result> results(expected.size());
      run(results, schedule);
      ASSERT_TRUE(results == expected) << weft::testing::describe(schedule);
    }
  });
}

TEST(SeedLookup, FindsWhatAScanOfTheBucketFinds) {
  Random random(1);
  const std::string family = random.text(100);
  std::string repetitive = random.text(20'000);
  for (int copy = 0; copy < 300; ++copy) repetitive += random.mutate(family, 0.03, 0);
  PackedBases queries;
  queries.append(random.mutate(repetitive.substr(19'000, 2000), 0.02, 0));

  for (const std::string& contig : {repetitive, std::string("AAAA")}) {
    Reference reference;
    reference.add("", contig);
    const SeedIndex index(reference);
    std::vector<std::uint64_t> keys{0, (std::uint64_t{1} << index.shape().key_bits()) - 1};
    index.shape().for_each_in(queries.view(), {0, queries.size()}, [&](Position at) {
      keys.push_back(index.shape().key(queries.view(), at).bits);
    });
    for (const bool with_context : {false, true}) {
      std::vector<Hits> expected(keys.size());
      SeedLookup(index.table(), with_context, keys, expected).run_reference();
      EXPECT_EQ(std::ranges::max(expected, {}, &Hits::count).count > 100, contig == repetitive);
      expect_under_every_design(expected, [&](auto& hits, const weft::Schedule& schedule) {
        weft::execute(SeedLookup(index.table(), with_context, keys, hits), schedule);
      });
    }
  }
}

TEST(UngappedExtension, StopsAtItsBestScoreUnlessTheEndIsWorthReaching) {
  PackedBases read;
  PackedBases reference;
  read.append("AAAAAACAACA");
  reference.append("AAAAAAAAAAA");
  const std::vector<Ray> rays{{0, 11, 0, 3}, {0, 9, 0, 3}, {7, 0, 0, 3}};
  std::vector<Reach> reaches(rays.size());
  UngappedExtension(read.view(), reference.view(), {1, 4, 20}, rays, reaches).run_reference();
  EXPECT_TRUE(reaches == (std::vector<Reach>{{6, 6, 6}, {9, 4, 4}, {7, 2, 4}}));
}

TEST(UngappedExtension, ReachesAsFarAsAWalkBaseByBase) {
  Random random(2);
  const std::string reference = random.text(3000);
  std::string read;
  for (int block = 0; block < 10; ++block) {
    read += random.mutate(reference.substr(read.size(), 300),
                          random.pick(std::array{0.0, 0.03, 0.25}), 0);
  }
  PackedBases read_bases;
  PackedBases reference_bases;
  read_bases.append(read);
  reference_bases.append(reference);
  std::vector<Ray> rays{{0, 3000, 0}, {3000, 0, 0}, {0, 0, 3000}, {3000, 3000, -3000}};
  for (int i = 0; i < 1000; ++i) {
    const int from = random.between(400, 2600);
    rays.push_back({from, from + random.between(-200, 200),
                    random.chance(0.8) ? 0 : random.between(-200, 200),
                    random.pick(std::array{0, 5, 40})});
  }
  for (const UngappedScores scores : {UngappedScores{1, 4, 20}, {2, 3, 7}, {1, 1, 0}}) {
    std::vector<Reach> expected(rays.size());
    UngappedExtension(read_bases.view(), reference_bases.view(), scores, rays, expected)
        .run_reference();
    expect_under_every_design(expected, [&](auto& reaches, const weft::Schedule& schedule) {
      weft::execute(
          UngappedExtension(read_bases.view(), reference_bases.view(), scores, rays, reaches),
          schedule);
    });
  }
}

}  // namespace
}  // namespace gpualign::testing
