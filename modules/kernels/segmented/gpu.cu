#include <weft/kernels/segmented/gpu_kernels.hpp>

namespace weft::segmented::gpu {

#define WEFT_INSTANTIATE(T, Op) template struct OnDevice<T, Op>;
WEFT_FOR_EACH_VECTORISED(WEFT_INSTANTIATE)

}  // namespace weft::segmented::gpu
