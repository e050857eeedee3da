// The aligner's write-once kernels by themselves, for device_code.py. No target builds this file.
#include <utility>

#include <weft/cuda/write_once.hpp>

// The lane halves come last, since they need the GPU's lane types.
#include "align/extension/ungapped_extension-inl.hpp"
#include "align/seeding/seed_lookup-inl.hpp"

namespace weft::testing {

auto lane_kernels() {
  return std::pair(&cuda::run_shares<gpualign::on_gpu::SeedLookupLanes, compaction::Repack>,
                   &cuda::run_shares<gpualign::on_gpu::UngappedExtensionLanes, compaction::Repack>);
}

}  // namespace weft::testing
