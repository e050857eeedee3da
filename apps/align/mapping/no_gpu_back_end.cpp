#include "align/mapping/gpu_back_end.hpp"

namespace gpualign {

GpuBackEnd linked_gpus() { return {}; }

}  // namespace gpualign
