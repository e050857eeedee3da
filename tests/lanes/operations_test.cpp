#include <weft/cpu/execute.hpp>

#include "lanes/scalar_operations.hpp"
#include "support/every_design.hpp"

namespace lane_operations {
namespace {

TEST(Lanes, EveryOperationEqualsTheScalarOneAtTheEdges) {
  weft::testing::on_every_target([] {
    const auto run = [](const auto& kernel) { weft::execute(kernel); };
    expect_scalar_results<Narrow>(run);
    expect_scalar_results<Wide>(run);
  });
}

}  // namespace
}  // namespace lane_operations
