#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <weft/core/plug_in.hpp>
#include <weft/kernels/stock.hpp>
#include <weft/pipeline/testbed.hpp>

#include "cloud.hpp"
#include "spmv.hpp"
#include "support/every_design.hpp"
#include "support/refuses.hpp"
#include "support/scratch.hpp"

namespace weft::testing {
namespace {

using ::testing::ElementsAre;

constexpr const char* kPlugIn = WEFT_BINARY_DIR "/examples/cloud/cloud.so";

Design of_one(const std::string& kernel, const Schedule& schedule = {}) {
  Design design{.name = "d", .modules = {{"m", kernel, schedule.settings()}}};
  return design.chain({"input", "m", "output"});
}

TEST(CustomModule, AgreesWithItsReferenceUnderEveryStrategyAndTarget) {
  Registry registry;
  add_stock_kernels(registry);
  cloud::add_kernels(registry);
  spmv::add_kernels(registry);
  for (const std::string kernel :
       {"photon_walk", "row_times_vector", "escape_time", "smith_waterman"}) {
    const Testbed testbed(of_one(kernel), registry, kernel == "smith_waterman" ? 10 : 300, 1);
    on_every_target([&] {
      for (Schedule schedule : every_schedule()) {
        if (kernel == "row_times_vector") schedule.variant_from[20] = kPerVector;
        ASSERT_EQ(with_threads(3, [&] { return testbed.run(of_one(kernel, schedule)).fault; }), "")
            << kernel << ' ' << describe(schedule);
      }
    });
  }
}

TEST(CustomModule, TakesRaggedItemsThatAreEmptyOrApart) {
  Registry registry;
  spmv::add_kernels(registry);
  const std::vector<float> x{1, 10};
  const std::vector<spmv::Entry> entries{{0, 2}, {1, 3}, {1, 4}};
  const spmv::Row all = entries;
  Graph<spmv::Row, float> graph(of_one("row_times_vector"), registry, &x);
  EXPECT_THAT(graph.run(std::vector{all.last(1), spmv::Row(), all.first(2)}),
              ElementsAre(40, 0, 32));
  EXPECT_THAT(graph.run(std::vector<spmv::Row>(2)), ElementsAre(0, 0));
  EXPECT_TRUE(refuses([&] { Graph<spmv::Row, float>(of_one("row_times_vector"), registry); },
                      "context must be"));
}

struct LimitRequired : EscapeTime {
  static constexpr bool kContextIsOptional = false;
};

TEST(CustomModule, IsRefusedAContextThatIsMissingNullOrOfAnotherType) {
  Registry registry;
  registry.add("limited", kernel_entry<LimitRequired>());
  const auto build = [&](const std::any& context) {
    return [&, context] {
      Graph<std::complex<float>, std::uint32_t>(of_one("limited"), registry, context);
    };
  };
  const EscapeLimit limit{7};
  const int number = 7;
  EXPECT_TRUE(refuses(build({}), "must be a weft::EscapeLimit*, but none was given"));
  EXPECT_TRUE(refuses(build(static_cast<EscapeLimit*>(nullptr)), "but it is null"));
  EXPECT_TRUE(refuses(build(&number), "but its type is int const*"));
  EXPECT_TRUE(refuses(build(limit), "but its type is weft::EscapeLimit"));
  EXPECT_NO_THROW(build(&limit)());
}

TEST(StockModule, UsesItsDefaultContextIfItIsGivenNone) {
  Registry registry;
  add_stock_kernels(registry);
  using Escape = Graph<std::complex<float>, std::uint32_t>;
  const std::vector<std::complex<float>> inside{0};
  const EscapeLimit limit{7};
  EXPECT_THAT(Escape(of_one("escape_time"), registry).run(inside), ElementsAre(1000));
  EXPECT_THAT(Escape(of_one("escape_time"), registry, &limit).run(inside), ElementsAre(7));
  EXPECT_TRUE(
      refuses([&] { Escape(of_one("escape_time"), registry, static_cast<EscapeLimit*>(nullptr)); },
              "but it is null"));
}

TEST(Testbed, NamesTheFirstWrongOutput) {
  struct Misdefined : cloud::Walk {
    static Output reference(Input seed) { return seed % 7 == 0 ? Output{} : Walk::reference(seed); }
  };
  Registry registry;
  registry.add("wrong", kernel_entry<Misdefined>()).add("plain", each<int>().entry());
  const std::vector<std::uint32_t> seeds = cloud::Walk::generate(100, 1).items;
  const auto first =
      std::ranges::find(seeds, 0U, [](auto seed) { return seed % 7; }) - seeds.begin();
  EXPECT_EQ(Testbed(of_one("wrong"), registry, 100, 1).run(of_one("wrong")).fault,
            fmt::format("output {} differs from the reference's", first));
  EXPECT_TRUE(refuses([&] { Testbed(of_one("plain"), registry, 1, 1); }, "generates its input"));
}

TEST(PlugIn, AddsKernelsThatLinkWithTheProgramsOwn) {
  Registry registry;
  load_plug_in(kPlugIn, registry);
  Graph<std::uint32_t, cloud::Fate> graph(of_one("photon_walk"), registry);
  EXPECT_THAT(graph.run(std::vector{12345U}), ElementsAre(cloud::Walk::reference(12345)));
  EXPECT_TRUE(refuses([&] { load_plug_in(kPlugIn, registry); }, "already a kernel"));
}

TEST(PlugIn, OfAnotherVersionOrKindIsRefused) {
  const Scratch folder;
  std::filesystem::copy(kPlugIn, folder.path("copy.so"));
  std::string bytes = folder.read("copy.so");
  const auto refused = [&](const std::string& content, std::string_view words) {
    Registry registry;
    return refuses([&] { load_plug_in(folder.write("other.so", content), registry); }, words);
  };
  EXPECT_TRUE(refused("text", "not a plug-in"));
  EXPECT_TRUE(refused(bytes.substr(0, bytes.size() / 2), "not a plug-in"));
  bytes.replace(bytes.find(WEFT_VERSION "+"), 1, "9");
  EXPECT_TRUE(refused(bytes, "was built against Weft 9"));
}

}  // namespace
}  // namespace weft::testing
