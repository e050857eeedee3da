// From candidates to the stretches of their diagonals that match.
#include "align/extension/ungapped_checks.hpp"

#include <weft/cuda/algorithms.hpp>

#include "align/batch/gpu_module.hpp"

namespace gpualign::gpu {
namespace {

template <class Out>
struct Extend : Module<Candidate, Channel<Out>> {
  using Module<Candidate, Channel<Out>>::Module;

  const std::span<const std::uint8_t> reference =
      this->resident(this->context_.reference().bases().bytes());

  /// Two for each candidate.
  Array<Reach> reaches_of(std::span<const Candidate> candidates, UngappedExtender rule) {
    Stream& stream = this->stream();
    const Batch& reads = this->batch();
    const Array<Ray> rays = stream.allocate<Ray>(2 * candidates.size());
    cuda::for_each(stream, candidates.size(),
                   [=, layout = reads.layout, ray = rays.data()] __device__(std::size_t i) {
                     rule.aim(candidates[i], layout, ray + 2 * i);
                   });
    Array<Reach> reaches = stream.allocate<Reach>(rays.size());
    const UngappedExtension kernel(reads.bases.view(), reference, rule.scores(), rays.view(),
                                   reaches.span());
    this->count(cuda::run(stream, kernel, this->schedule_));
    return reaches;
  }
};

struct UngappedCheck final : Extend<Segment> {
  using Extend::Extend;

  void fire(Array<Candidate> candidates) override {
    const UngappedExtender rule(context_, UngappedExtender::kWhole);
    const Array<Reach> reaches = reaches_of(candidates.view(), rule);
    const Candidate* const candidate = candidates.data();
    const Reach* const reach = reaches.data();
    emit(cuda::tabulate<Segment>(stream(), candidates.size(), [=] __device__(std::size_t i) {
      return rule.join(candidate[i], reach + 2 * i);
    }));
  }
};

struct ShortExtension final : Extend<Candidate> {
  using Extend::Extend;

  void fire(Array<Candidate> candidates) override {
    const UngappedExtender rule(context_, UngappedExtender::kGlance);
    const Array<Reach> reaches = reaches_of(candidates.view(), rule);
    const Candidate* const candidate = candidates.data();
    const Reach* const reach = reaches.data();
    emit(cuda::expand<Candidate>(stream(), candidates.size(),
                                 [=] __device__(std::size_t i, cuda::Emit<Candidate>& keep) {
                                   if (rule.passes_glance(reach + 2 * i)) keep(candidate[i]);
                                 }));
  }
};

}  // namespace

void add_ungapped_forms(weft::Registry& registry) {
  add_form<UngappedCheck>(registry, "ungapped_check");
  add_form<ShortExtension>(registry, "short_extension");
}

}  // namespace gpualign::gpu
