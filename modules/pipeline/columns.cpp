#include <weft/pipeline/columns.hpp>

namespace weft {

HostPool& ColumnStore::Entry::on_host(bool for_writing) {
  if (!std::exchange(host_is_current, true)) on_gpu->download(host);
  if (for_writing) on_gpu.reset();
  return host;
}

void ColumnStore::start_batch(std::size_t parents) {
  parents_ = parents;
  for (auto& [name, each] : entries_) {
    each.host.used = 0;
    each.host.free_old_blocks();
    each.is_initialised = false;
  }
}

void ColumnStore::start_return_to_host() {
  for (auto& [name, each] : entries_) {
    if (!each.host_is_current && !each.is_temporary) each.on_gpu->start_download();
  }
}

void ColumnStore::return_to_host() {
  finish_gpu_work();
  start_return_to_host();
  for (auto& [name, each] : entries_) each.on_host(true);
}

void ColumnStore::end_batch() {
  finish_gpu_work();
  for (auto& [name, each] : entries_) each.host_is_current |= each.is_temporary;
  return_to_host();
  batch_arrays_.clear();
}

}  // namespace weft
