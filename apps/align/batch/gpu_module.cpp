#include "align/batch/gpu_module.hpp"

namespace gpualign::gpu {

Batch& batch_of(Context& context, const std::shared_ptr<Stream>& stream) {
  const auto* const sent = std::any_cast<std::shared_ptr<Batch>>(&context.on_gpu);
  if (sent != nullptr && (*sent)->stream == stream) return **sent;
  const ReadLayout layout = context.layout();
  const auto batch = std::make_shared<Batch>(
      Batch{stream, stream->upload(context.bases().bytes()),
            stream->upload(std::span(layout.starts, context.reads().size() + 1)), layout});
  batch->layout.starts = batch->starts.data();
  context.on_gpu = batch;
  return *batch;
}

}  // namespace gpualign::gpu
