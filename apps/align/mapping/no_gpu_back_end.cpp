#include "align/mapping/gpu_back_end.hpp"

namespace gpualign {

GpuSupport linked_gpus() { return {}; }

}  // namespace gpualign
