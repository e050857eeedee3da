#include <weft/cuda/execute.hpp>

#include "cuda/on_device.hpp"
#include "lanes/scalar_operations.hpp"

namespace weft::testing {
namespace {

TEST_F(OnDevice, EveryLaneOperationEqualsTheScalarOneAtTheEdges) {
  cuda::Stream stream;
  const auto run = [&](const auto& kernel) { cuda::execute(stream, kernel, {}); };
  lane_operations::expect_scalar_results<lane_operations::Narrow>(run);
  lane_operations::expect_scalar_results<lane_operations::Wide>(run);
}

}  // namespace
}  // namespace weft::testing
