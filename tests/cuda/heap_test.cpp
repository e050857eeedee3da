#include <algorithm>
#include <vector>

#include "cuda/on_device.hpp"
#include "support/random.hpp"

namespace weft::testing {
namespace {

TEST_F(OnDevice, ArraysKeepTheirValuesWhileOthersComeAndGo) {
  constexpr std::size_t kMemory = 1 << 20;
  cuda::Stream stream(std::make_shared<cuda::Gpu>(0, kMemory));
  Random random(1);
  std::vector<std::vector<int>> values(8);
  std::vector<cuda::Array<int>> arrays(values.size());
  for (int round = 0; round < 300; ++round) {
    const std::size_t i = random.between(0, 7);
    if (random.chance(0.3)) {
      ASSERT_EQ(stream.download(arrays[i]), values[i]);
    }
    values[i].assign(random.between(1, 8000), round);
    arrays[i] = stream.upload(std::span(values[i]));
  }

  arrays.clear();
  EXPECT_EQ(stream.allocate<char>(kMemory - 1024).size(), kMemory - 1024) << "all of it is free";
  EXPECT_THROW(stream.allocate<char>(kMemory + 1), DeviceMemoryError);
}

}  // namespace
}  // namespace weft::testing
