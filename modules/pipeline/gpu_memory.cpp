#include <weft/pipeline/gpu_memory.hpp>

#include <cuda_runtime.h>

#include <algorithm>
#include <utility>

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

struct GpuFiringMemory::Copy final : ColumnStore::GpuCopy {
  Copy(std::shared_ptr<Stream> owner, Array<std::byte> memory, std::size_t size)
      : stream(std::move(owner)), bytes(std::move(memory)), used(size) {}

  std::span<std::byte> values() const { return bytes.span().first(used); }

  /// Returns a copy of the values, with `room` more bytes after them.
  std::shared_ptr<Copy> duplicate(std::size_t room) const {
    auto copy = std::make_shared<Copy>(stream, stream->allocate<std::byte>(used + room), used);
    stream->copy(bytes.data(), copy->bytes.data(), used);
    return copy;
  }

  void set_used(std::size_t size) {
    used = size;
    pending.reset();
  }

  void start_download() override {
    if (!pending && used > 0) pending = stream->start_download(bytes.view().first(used));
  }

  void download(HostPool& host) override {
    host.claim(used - host.used);
    start_download();
    if (pending) std::ranges::copy(std::exchange(pending, {})->values(), host.data);
  }

  std::shared_ptr<Stream> stream;  ///< declared first, since it must outlive the array
  Array<std::byte> bytes;
  std::size_t used;
  std::optional<Download<std::byte>> pending;
};

const std::byte* GpuFiringMemory::batch_bytes(std::span<const std::byte> array) {
  std::shared_ptr<ColumnStore::GpuCopy>& copy = store.copy_of(array);
  if (!copy) copy = std::make_shared<Copy>(stream_, stream_->upload(array), array.size());
  return static_cast<Copy&>(*copy).bytes.data();
}

GpuFiringMemory::Access* GpuFiringMemory::find(const ColumnStore::Entry& entry) {
  const auto found = std::ranges::find(accesses_, &entry, &Access::entry);
  return found == accesses_.end() ? nullptr : &*found;
}

/// Returns the entry's current values on the GPU, with at least `room` free bytes after them.
std::shared_ptr<GpuFiringMemory::Copy> GpuFiringMemory::current(ColumnStore::Entry& entry,
                                                                std::size_t room) {
  auto copy = std::static_pointer_cast<Copy>(entry.on_gpu);
  if (!copy) {
    const std::span values(entry.host.data, entry.host.used);
    copy = std::make_shared<Copy>(stream_, stream_->upload(values), values.size());
  }
  if (copy->used + room > copy->bytes.size()) copy = copy->duplicate(room + copy->used / 2);
  entry.on_gpu = copy;
  return copy;
}

std::span<std::byte> GpuFiringMemory::column_bytes(ColumnStore::Entry& column, bool writes) {
  Access* access = find(column);
  if (access == nullptr) access = &accesses_.emplace_back(Access{&column, current(column, 0)});
  if (writes && !std::exchange(access->writes, true)) access->copy = access->copy->duplicate(0);
  return access->copy->values();
}

std::span<std::byte> GpuFiringMemory::resize(ColumnStore::Entry& buffer, std::size_t bytes) {
  const std::span<std::byte> values = column_bytes(buffer, true);
  if (!values.empty()) return values;
  auto copy = std::make_shared<Copy>(stream_, stream_->allocate<std::byte>(bytes), bytes);
  return (find(buffer)->copy = std::move(copy))->values();
}

BytePool* GpuFiringMemory::arena_pool(ColumnStore::Entry& arena, bool writes) {
  Access* access = find(arena);
  if (access == nullptr) {
    const std::shared_ptr<Copy> copy = current(arena, arena_room_);
    const BytePool pool = pool_in(copy->bytes.span().first(copy->used + arena_room_), copy->used);
    access =
        &accesses_.emplace_back(Access{&arena, copy, false, stream_->upload(std::span(&pool, 1))});
  }
  access->writes |= writes && arena_room_ > 0;
  return access->pool.data();
}

std::span<std::byte> GpuFiringMemory::extend(ColumnStore::Entry& arena, std::size_t bytes) {
  if (Access* const outdated = find(arena)) outdated->entry = nullptr;
  const std::shared_ptr<Copy> copy = current(arena, bytes);
  accesses_.push_back({nullptr, copy});
  copy->set_used(copy->used + bytes);
  arena.host_is_current = false;
  return copy->values();
}

void GpuFiringMemory::start_reading_arena_sizes() {
  for (Access& access : accesses_) {
    if (access.writes && !access.pool.empty())
      access.final_pool = stream_->start_download(access.pool.view());
  }
}

bool GpuFiringMemory::has_full_arena() const {
  return std::ranges::any_of(accesses_, [](const Access& access) {
    if (!access.final_pool) return false;
    const BytePool& pool = access.final_pool->values().front();
    return pool.used > pool.capacity;
  });
}

void GpuFiringMemory::commit() {
  mirror.download();
  for (Access& access : accesses_) {
    ColumnStore::Entry* const entry = std::exchange(access.entry, nullptr);
    if (entry == nullptr || !access.writes) continue;
    if (access.final_pool) access.copy->set_used(access.final_pool->values().front().used);
    entry->on_gpu = access.copy;
    entry->host_is_current = false;
  }
}

}  // namespace weft::cuda
