#include <complex>

#include <weft/kernels/escape_time/escape_time.hpp>
#include <weft/kernels/smith_waterman/gpu/align.hpp>
#include <weft/kernels/stock.hpp>
#include <weft/pipeline/gpu_kernel_module.hpp>

namespace weft {
namespace {

class EscapeTimeOnGpu final : public cuda::Stage<std::complex<float>, Channel<std::uint32_t>> {
 public:
  EscapeTimeOnGpu(const std::any& context, Schedule schedule, std::any& stream)
      : Stage(cuda::stream_in(stream)),
        limit_(detail::context_in<EscapeLimit>(context)),
        schedule_(std::move(schedule)) {}

 private:
  void fire(cuda::Array<Input> points) override {
    auto counts = stream().allocate<std::uint32_t>(points.size());
    count(cuda::run(stream(), EscapeTime(points.view(), counts.span(), limit_.iterations),
                    schedule_));
    emit(std::move(counts));
  }

  const EscapeLimit& limit_;
  const Schedule schedule_;
};

class SmithWatermanOnGpu final : public cuda::HostFedStage<sw::Pair, Channel<sw::Alignment>> {
 public:
  SmithWatermanOnGpu(const std::any& context, Schedule schedule, std::any& stream)
      : HostFedStage(cuda::stream_in(stream)),
        options_(detail::context_in<sw::Options>(context)),
        schedule_(std::move(schedule)) {}

 private:
  std::size_t bytes_of(const sw::Pair& pair) const override { return sw::gpu::bytes_of(pair); }

  void fire(std::span<sw::Pair> pairs) override {
    alignments_.resize(pairs.size());
    count(sw::gpu::align(stream(), pairs, alignments_, options_, schedule_));
    emit(std::span(alignments_));
  }

  const sw::Options& options_;
  const Schedule schedule_;
  std::vector<sw::Alignment> alignments_;
};

}  // namespace

void add_stock_gpu_forms(Registry& registry) {
  registry.add_gpu_form("escape_time", cuda::make_module<EscapeTimeOnGpu>)
      .add_gpu_form("smith_waterman", cuda::make_module<SmithWatermanOnGpu>);
}

}  // namespace weft
