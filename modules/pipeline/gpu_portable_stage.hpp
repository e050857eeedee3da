#pragma once

#include <any>
#include <memory>
#include <utility>

#include <weft/pipeline/gpu_memory.hpp>
#include <weft/pipeline/gpu_stage.hpp>
#include <weft/pipeline/stage_shapes.hpp>

namespace weft::cuda::detail {

/// The part of a GPU module that all the shapes of stage_shapes.hpp share.
template <class S, class In, class... Channels>
class PortableStage : public Stage<In, Channels...> {
 public:
  PortableStage(const std::any& context, Schedule schedule, std::any& stream)
      : Stage<In, Channels...>(stream_in(stream)),
        context_(weft::detail::stage_context<S>(context)),
        schedule_(std::move(schedule)),
        shared_stream_(stream_in(stream)) {
    ColumnStore none;
    GpuFiringMemory arrays(shared_stream_, none);
    GpuMemory<Uses<>> memory(arrays);
    if constexpr (requires { S::preload(context_, memory); }) S::preload(context_, memory);
  }

 protected:
  template <class C>
  ArrayOutlet<typename C::Item>& outlet_of(C /*channel*/) {
    return static_cast<ArrayOutlet<typename C::Item>&>(this->outlet(C::name()));
  }

  typename S::Context& context_;
  const Schedule schedule_;
  const std::shared_ptr<Stream> shared_stream_;
};

}  // namespace weft::cuda::detail
