#include <weft/cuda/lane_program.hpp>
#include <weft/kernels/smith_waterman/gpu/in_stage.hpp>
#include <weft/pipeline/gpu_executor.hpp>

#include "align/mapping/gpu_dp_forms.hpp"
#include "align/mapping/kernel_list.hpp"
#include "align/mapping/kernels.hpp"
#include "align/output/format_kernel.hpp"
#include "align/search/kernels.hpp"

template <>
struct weft::cuda::LanesOf<gpualign::SeedLookup>
    : std::type_identity<WorkProgram<gpualign::BucketSearch>> {};
template <>
struct weft::cuda::LanesOf<gpualign::UngappedExtension>
    : std::type_identity<WorkProgram<gpualign::RayExtension>> {};

namespace gpualign {

template <class... S>
struct SharingAKernel {
  template <class Stage>
  static constexpr bool kHas = (std::is_same_v<Stage, S> || ...);

  static void add_to(weft::Registry& registry) { weft::cuda::add_gpu_stages<S...>(registry); }
};

/// The stages from a read to its loci, which a design can fuse into one launch.
using SeedSearch = SharingAKernel<SparseSeeds, DenseSeeds, ThoroughSeeds, LookUpSeeds,
                                  EnumerateHits, ShortExtension, UngappedCheck, Triage>;

void add_gpu_forms(weft::Registry& registry) {
  const auto add = [&]<class S>(const char* /*name*/, std::type_identity<S>, auto... /*generate*/) {
    if constexpr (!SeedSearch::kHas<S> && !kIsDpStage<S>) weft::cuda::add_gpu_stage<S>(registry);
  };
  SeedSearch::add_to(registry);
  add_gpu_dp_forms(registry);
  for (const bool exhaustive : {false, true}) list_kernels(exhaustive, add);
  add_gpu_format(registry);
  search::add_gpu_forms(registry);
}

}  // namespace gpualign
