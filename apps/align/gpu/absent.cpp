#include "align/gpu/back_end.hpp"

namespace gpualign {

GpuBackEnd linked_gpus() { return {}; }

}  // namespace gpualign
