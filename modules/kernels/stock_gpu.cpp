#include <complex>

#include <weft/kernels/fft/gpu.hpp>
#include <weft/kernels/gemm/gpu.hpp>
#include <weft/kernels/ragged_modules.hpp>
#include <weft/kernels/segmented/gpu.hpp>
#include <weft/kernels/smith_waterman/gpu/align.hpp>
#include <weft/kernels/sort/gpu.hpp>
#include <weft/kernels/stock.hpp>
#include <weft/pipeline/gpu_kernel_module.hpp>

namespace weft {
namespace {

class SmithWatermanOnGpu final : public cuda::HostFedStage<sw::Pair, Channel<sw::Alignment>> {
 public:
  using Context = sw::Options;
  static constexpr bool kContextIsOptional = true;

  SmithWatermanOnGpu(const std::any& context, Schedule schedule, std::any& stream)
      : HostFedStage(cuda::stream_in(stream)),
        options_(detail::context_of<SmithWatermanOnGpu>(context)),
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

/// Makes a GPU module from a runner of ragged_modules.hpp, whose `device` is given the stream.
template <class Runner, class In = typename Runner::Input, class Out = typename Runner::Output>
class RaggedOnGpu final : public cuda::HostFedStage<In, Channel<Out>> {
  using Base = cuda::HostFedStage<In, Channel<Out>>;

 public:
  RaggedOnGpu(const std::any& /*context*/, Schedule schedule, std::any& stream)
      : Base(cuda::stream_in(stream)),
        runner_{{}, {this->stream()}},
        schedule_(std::move(schedule)) {}

 private:
  std::size_t bytes_of(const In& item) const override { return detail::bytes_of(item); }

  void fire(std::span<In> items) override {
    std::vector<Out> outputs(items.size());
    this->count(runner_(items, outputs, {}, schedule_));
    this->emit(std::span(outputs));
  }

  void recycle_outputs() override { runner_.end_batch(); }

  Runner runner_;
  const Schedule schedule_;
};

using Word = std::uint32_t;
using Value = std::complex<float>;

struct Sort {
  cuda::Stream& stream;
  Counters operator()(const RaggedView<Word>& keys, const Schedule& schedule) const {
    return sort::gpu::segments(stream, keys, schedule);
  }
};

struct Transform {
  cuda::Stream& stream;
  fft::Plans<float> plans;
  Counters operator()(const RaggedView<Value>& signals, const Schedule& schedule) {
    return fft::gpu::execute<float>(stream, {signals, signals, fft::Direction::forward, plans},
                                    schedule);
  }
};

struct ScanSums {
  cuda::Stream& stream;
  Counters operator()(const RaggedView<Word>& values, const Schedule& schedule) const {
    return segmented::gpu::scan(stream, values, values.values(), segmented::Scan::inclusive, {},
                                schedule);
  }
};

struct Reduce {
  cuda::Stream& stream;
  Counters operator()(const RaggedView<Word>& values, std::span<Word> totals,
                      const Schedule& schedule) const {
    return segmented::gpu::reduce(stream, values, totals, {}, schedule);
  }
};

struct Multiply {
  cuda::Stream& stream;
  Counters operator()(std::span<const gemm::Product<float>> products,
                      const Schedule& schedule) const {
    return gemm::gpu::multiply(stream, products, schedule);
  }
};

}  // namespace

void add_stock_gpu_forms(Registry& registry) {
  for_each_write_once_kernel(
      [&]<class K>(const K& /*kernel*/) { cuda::add_gpu_form<K>(registry); });
  registry.add_gpu_form("smith_waterman", cuda::make_module<SmithWatermanOnGpu>)
      .add_gpu_form("sort", cuda::make_module<RaggedOnGpu<detail::InPlaceRunner<Word, Sort>>>)
      .add_gpu_form("fft", cuda::make_module<RaggedOnGpu<detail::InPlaceRunner<Value, Transform>>>)
      .add_gpu_form("scan", cuda::make_module<RaggedOnGpu<detail::InPlaceRunner<Word, ScanSums>>>)
      .add_gpu_form("reduce", cuda::make_module<RaggedOnGpu<detail::ReduceRunner<Word, Reduce>>>)
      .add_gpu_form("gemm", cuda::make_module<RaggedOnGpu<detail::GemmRunner<Multiply>>>);
}

}  // namespace weft
