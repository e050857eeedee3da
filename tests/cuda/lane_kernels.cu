// The aligner's lane kernels by themselves, for device_code.py. No target builds this file.
#include <utility>

#include <weft/cuda/lane_program.hpp>
#include <weft/cuda/write_once.hpp>

#include "align/extension/ungapped_extension.hpp"
#include "align/seeding/seed_lookup.hpp"

namespace weft::testing {

auto lane_kernels() {
  return std::pair(
      &cuda::run_shares<cuda::WorkProgram<gpualign::BucketSearch>, compaction::Repack>,
      &cuda::run_shares<cuda::WorkProgram<gpualign::RayExtension>, compaction::Repack>);
}

}  // namespace weft::testing
