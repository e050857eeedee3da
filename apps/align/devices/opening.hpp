// Opens GPUs, and finds out whether they can be trusted.
#pragma once

#include <string>
#include <vector>

#include "align/devices/request.hpp"
#include "align/mapping/mapper.hpp"

namespace gpualign {

struct Opening {
  std::vector<Card> cards;  ///< they have mapped a sample as the CPU does, and hold the index
  std::vector<std::string> faults;  ///< one for each of the others
};

/// Throws, with the reason, unless there is a GPU.
void expect_a_gpu(const GpuBackEnd& back_end);

/// Nothing, where there are no GPUs.
Opening open_gpus(const DeviceRequest& request, const Mapping& mapping, const weft::Design& design);

}  // namespace gpualign
