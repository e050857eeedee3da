#include <weft/pipeline/gpu_memory.hpp>

#include <cuda_runtime.h>

#include <algorithm>

#include <weft/cuda/check.hpp>

namespace weft::cuda {

BytePool pool_in(std::span<std::byte> bytes, std::size_t used) {
  BytePool pool{bytes.data(), used, bytes.size()};
#ifdef WEFT_EMULATED_GPU
  pool.claim_on_host = [](BytePool& self, std::size_t wanted) -> std::size_t {
    const std::size_t offset = atomicAdd(&self.used, wanted);
    if (offset + wanted > self.capacity) emulator::exit_thread();
    return offset;
  };
#endif
  return pool;
}

Array<std::byte> duplicate(Stream& stream, std::span<const std::byte> bytes, std::size_t room) {
  Array<std::byte> copy = stream.allocate<std::byte>(bytes.size() + room);
  if (bytes.empty()) return copy;
  check(cudaMemcpyAsync(copy.data(), bytes.data(), bytes.size(), cudaMemcpyDeviceToDevice,
                        stream.handle()),
        "copy an array");
  return copy;
}

struct GpuTransaction::Copy final : ColumnStore::GpuCopy {
  Copy(std::shared_ptr<Stream> owner, Array<std::byte> memory, std::size_t size)
      : stream(std::move(owner)), bytes(std::move(memory)), used(size) {}

  std::span<std::byte> values() const { return bytes.span().first(used); }

  void download(HostPool& host) const override {
    host.claim(used - host.used);
    if (used > 0) stream->download(bytes.data(), std::span(host.data, used));
  }

  std::shared_ptr<Stream> stream;  ///< declared first, since it must outlive the array
  Array<std::byte> bytes;
  std::size_t used;
};

const std::byte* GpuTransaction::batch_bytes(std::span<const std::byte> array) {
  std::shared_ptr<ColumnStore::GpuCopy>& copy = store_.copy_of(array);
  if (!copy) copy = std::make_shared<Copy>(stream_, stream_->upload(array), array.size());
  return static_cast<Copy&>(*copy).bytes.data();
}

/// Returns the entry's current values on the GPU, with at least `room` free bytes after them.
std::shared_ptr<GpuTransaction::Copy> GpuTransaction::current(ColumnStore::Entry& entry,
                                                              std::size_t room) {
  auto copy = std::static_pointer_cast<Copy>(entry.on_gpu);
  if (!copy) {
    const std::span values(entry.host.data, entry.host.used);
    copy = std::make_shared<Copy>(stream_, stream_->upload(values), values.size());
  }
  if (copy->used + room > copy->bytes.size()) {
    copy = std::make_shared<Copy>(
        stream_, duplicate(*stream_, copy->values(), std::max(room, copy->used / 2)), copy->used);
  }
  entry.on_gpu = copy;
  return copy;
}

std::span<std::byte> GpuTransaction::column_bytes(ColumnStore::Entry& column, bool writes) {
  std::shared_ptr<Copy> copy = current(column, 0);
  if (writes) {
    const auto earlier = std::ranges::find(accesses_, &column, &Access::written);
    if (earlier != accesses_.end()) return earlier->copy->values();
    copy = std::make_shared<Copy>(stream_, duplicate(*stream_, copy->values()), copy->used);
  }
  accesses_.push_back({writes ? &column : nullptr, copy});
  return copy->values();
}

BytePool* GpuTransaction::arena_pool(ColumnStore::Entry& arena, bool writes) {
  const auto earlier = std::ranges::find(accesses_, &arena, &Access::written);
  if (earlier != accesses_.end()) return earlier->pool.data();
  const std::size_t room = writes ? arena_room_ : 0;
  const std::shared_ptr<Copy> copy = current(arena, room);
  const BytePool pool = pool_in(copy->bytes.span().first(copy->used + room), copy->used);
  accesses_.push_back({room > 0 ? &arena : nullptr, copy, stream_->upload(std::span(&pool, 1))});
  return accesses_.back().pool.data();
}

std::span<std::byte> GpuTransaction::extend(ColumnStore::Entry& arena, std::size_t bytes) {
  const std::shared_ptr<Copy> copy = current(arena, bytes);
  accesses_.push_back({nullptr, copy});
  copy->used += bytes;
  arena.host_is_current = false;
  return copy->values();
}

std::size_t GpuTransaction::arena_demand() {
  std::size_t demand = 0;
  for (auto& [written, copy, pool, appended] : accesses_) {
    if (written == nullptr || pool.empty()) continue;
    appended = stream_->fetch(pool.data()).used - copy->used;
    demand = std::max(demand, appended);
  }
  return demand;
}

void GpuTransaction::commit() {
  mirror_.download();
  for (auto& [written, copy, pool, appended] : accesses_) {
    if (written == nullptr) continue;
    copy->used += appended;
    written->on_gpu = copy;
    std::exchange(written, nullptr)->host_is_current = false;
  }
}

}  // namespace weft::cuda
