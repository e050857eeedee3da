#include <weft/pipeline/pool.hpp>

#include <algorithm>

namespace weft {

HostPool::HostPool(Offsets offsets) : offsets_(offsets) {
  claim_on_host = [](BytePool& pool, std::size_t bytes) -> std::size_t {
    if (pool.used + bytes > pool.capacity) static_cast<HostPool&>(pool).move_to_new_block(bytes);
    return (pool.used += bytes) - bytes;
  };
}

void HostPool::move_to_new_block(std::size_t wanted) {
  if (offsets_ == Offsets::transient) used = 0;
  const std::size_t size = 2 * used + wanted;
  blocks_.push_back(std::make_unique_for_overwrite<std::byte[]>(size));
  std::copy_n(data, used, blocks_.back().get());
  data = blocks_.back().get();
  capacity = size;
}

}  // namespace weft
