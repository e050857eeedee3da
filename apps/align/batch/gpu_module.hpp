// What the aligner's modules on a GPU share.
#pragma once

#include <any>
#include <memory>
#include <span>
#include <utility>

#include <weft/pipeline/gpu_kernel_module.hpp>
#include <weft/pipeline/gpu_memory.hpp>

#include "align/batch/stage.hpp"

namespace gpualign::gpu {

namespace cuda = weft::cuda;
using cuda::Array;
using cuda::Stream;
using weft::Channel;

/// A copy of the context's reads on a GPU.
struct Batch {
  std::shared_ptr<Stream> stream;  ///< declared first, since it must outlive the arrays
  Array<std::uint8_t> bases;
  Array<Position> starts;
  ReadLayout layout;
  Array<weft::sw::Symbol> symbols;  ///< a byte for each base; empty until a module needs it
};

/// Returns the GPU's copy of the current batch. The first call for a batch uploads it.
Batch& batch_of(Context& context, const std::shared_ptr<Stream>& stream);

template <class In, class... Channels>
class Module : public cuda::Stage<In, Channels...> {
 public:
  Module(const std::any& context, weft::Schedule schedule, std::any& stream)
      : cuda::Stage<In, Channels...>(cuda::stream_in(stream)),
        context_(weft::detail::required_context<Context>(context)),
        schedule_(std::move(schedule)),
        stream_(cuda::stream_in(stream)) {}

 protected:
  Batch& batch() const { return batch_of(context_, stream_); }

  template <class T>
  std::span<const T> resident(std::span<const T> array) const {
    return stream_->gpu().resident(array);
  }

  Context& context_;
  const weft::Schedule schedule_;

 private:
  std::shared_ptr<Stream> stream_;
};

// Each of these gives GPU forms to the registry's kernels of one step. It skips those that the
// registry lacks.
void add_seed_forms(weft::Registry& registry);
void add_ungapped_forms(weft::Registry& registry);
void add_window_forms(weft::Registry& registry);
void add_tile_forms(weft::Registry& registry);

template <class M>
void add_form(weft::Registry& registry, std::string_view kernel) {
  if (registry.contains(kernel)) registry.add_gpu_form(kernel, cuda::make_module<M>);
}

}  // namespace gpualign::gpu

namespace gpualign {

inline PackedReads reads_in(Context& context, weft::cuda::GpuMemory& memory) {
  const gpu::Batch& batch = gpu::batch_of(context, memory.stream());
  return {batch.bases.view(), batch.layout};
}

}  // namespace gpualign
