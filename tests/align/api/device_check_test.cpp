#include "align/api/device_check.hpp"

#include <gtest/gtest.h>

#include "align/mapping/design_space.hpp"
#include "align/sam.hpp"
#include "align/seeding/seed_lookup.hpp"

namespace gpualign::testing {
namespace {

CheckSample::Mapped map_under_the_shipped_design(const CheckSample& sample, bool exhaustive) {
  const DesignSpace designs = load_design_space({}, {}, exhaustive);
  const Options options{.exhaustive = exhaustive};
  return sample.map({sample.database(), options, designs.kernels}, designs.design_for({}));
}

TEST(CheckSample, GivesItemsToEveryModuleAndHasEveryReadPlaced) {
  for (const bool exhaustive : {false, true}) {
    const auto [records, report] =
        map_under_the_shipped_design(CheckSample(exhaustive), exhaustive);
    for (const weft::ModuleReport& module : report.modules)
      EXPECT_GT(module.counters.lanes.items, 0) << module.name;
    for (const SamRecord& record : parse_sam(records)) EXPECT_TRUE(record.mapped()) << record.name;
  }
}

TEST(CheckSample, HasASeedThatIsLookedUpWithItsContext) {
  const CheckSample sample(false);
  const Options options;
  Context context(sample.database(), options);
  const SeedTable index = sample.database().seeds->table();
  const auto hits_of_core = [&](const Seed& seed) {
    Hits hits;
    SeedLookup(index, false, {&seed.key, 1}, {&hits, 1}).run_reference();
    return hits;
  };
  bool narrows = false;
  for (const Sequence& sequence : sample.first_reads()) {
    const std::string padded = sequence.letters + std::string(kReadPadding, 'A');
    const Read read{.bases = std::string_view(padded).substr(0, sequence.letters.size())};
    context.load({{&read, 1}, read.bases});
    context.shape.for_each_in(context.bases, context.forward_strand(0), [&](Position at) {
      const std::optional<Seed> seed = context.seed_at(0, at);
      narrows |= seed && seed->narrows(hits_of_core(*seed));
    });
  }
  EXPECT_TRUE(narrows);
}

}  // namespace
}  // namespace gpualign::testing
