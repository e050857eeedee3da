#include <gtest/gtest.h>

#include <string>
#include <vector>

#include <weft/cpu/execute.hpp>

#include "align/kernels/seed_lookup.hpp"
#include "align/kernels/ungapped_extension.hpp"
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

Hits scan(const SeedIndex& index, std::uint64_t key, bool with_context) {
  const IndexLayout& layout = index.layout();
  const int ignored = layout.place_bits + (with_context ? 0 : SeedShape::kContextBits);
  const std::uint64_t wanted = layout.entry(key, 0, false) >> ignored;
  Hits hits{index.starts()[layout.bucket(key)]};
  for (std::uint32_t i = hits.first; i < index.starts()[layout.bucket(key) + 1]; ++i) {
    hits.first += index.entries()[i] >> ignored < wanted ? 1 : 0;
    hits.count += index.entries()[i] >> ignored == wanted ? 1 : 0;
  }
  return hits;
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
    index.shape().for_each_in(queries, {0, queries.size()}, [&](Position at) {
      keys.push_back(index.shape().key(queries, at).bits);
    });
    for (const bool with_context : {false, true}) {
      std::vector<Hits> expected(keys.size());
      std::ranges::transform(keys, expected.begin(),
                             [&](auto key) { return scan(index, key, with_context); });
      EXPECT_EQ(std::ranges::max(expected, {}, &Hits::count).count > 100, contig == repetitive);
      expect_under_every_design(expected, [&](auto& hits, const weft::Schedule& schedule) {
        weft::execute(SeedLookup(index, with_context, keys, hits), schedule);
      });
    }
  }
}

Reach walk(const std::string& read, const std::string& reference, Ray ray, UngappedScores scores) {
  const int length = static_cast<int>(std::abs(ray.to - ray.from));
  Reach best;
  int score = 0;
  int done = 0;
  while (done < length && best.deepest_dip <= scores.drop_off) {
    const Position at = ray.to < ray.from ? ray.from - 1 - done : ray.from + done;
    score += read.at(at) == reference.at(at + ray.shift) ? scores.match : -scores.mismatch;
    ++done;
    if (score > best.score) best = {done, score, best.deepest_dip};
    best.deepest_dip = std::max(best.deepest_dip, best.score - score);
  }
  if (done == length && score + scores.end_bonus > best.score)
    return {length, score, best.deepest_dip};
  return best;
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
                    random.chance(0.8) ? 0 : random.between(-200, 200)});
  }
  for (const UngappedScores scores : {UngappedScores{1, 4, 5, 20}, {2, 3, 0, 7}, {1, 1, 40, 0}}) {
    std::vector<Reach> expected(rays.size());
    std::ranges::transform(rays, expected.begin(),
                           [&](Ray ray) { return walk(read, reference, ray, scores); });
    expect_under_every_design(expected, [&](auto& reaches, const weft::Schedule& schedule) {
      weft::execute(UngappedExtension(read_bases, reference_bases, scores, rays, reaches),
                    schedule);
    });
  }
}

}  // namespace
}  // namespace gpualign::testing
