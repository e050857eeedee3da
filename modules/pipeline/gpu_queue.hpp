// A link's items on a GPU, of which the host need not know the number.
//
// Each block of the producer's launch writes its outputs as one array, called a tile. The queue is
// those tiles in the order of their blocks. The next launch reads the tiles' sizes on the GPU, and
// divides the items among its own blocks anew.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include <weft/cuda/stream.hpp>

namespace weft::cuda {

/// The key by which the elements of families are ordered: the parent, and then the ordinal if any.
template <class T>
constexpr std::uint64_t family_key(const T& element) {
  const std::uint64_t key = std::uint64_t{static_cast<std::uint32_t>(element.parent)} << 32;
  if constexpr (requires { element.ordinal; }) {
    return key | static_cast<std::uint32_t>(element.ordinal);
  } else {
    return key;
  }
}

constexpr std::uint32_t parent_in(std::uint64_t key) {
  return static_cast<std::uint32_t>(key >> 32);
}

struct Tile {
  void* items = nullptr;
  std::uint64_t size = 0;
  std::uint64_t first_key = 0;  ///< the family_key of the first item, if items have parents
  std::uint64_t last_key = 0;
  bool in_order = false;  ///< the items are known to be sorted by family_key
};

struct DeviceQueue {
  enum class Origin : std::uint8_t { launch, array, sorted_array };

  Origin origin = Origin::launch;
  std::span<const Tile> tiles;  ///< on the GPU

  // These two are set once the host knows that the producer has succeeded.
  std::size_t size = 0;
  std::shared_ptr<void> memory;  ///< owns the tiles and their items

  bool is_complete() const { return memory != nullptr; }
};

using SharedQueue = std::shared_ptr<DeviceQueue>;

/// The consumer's end of a link, for a module that can take a queue before it is complete.
class QueueInlet {
 public:
  virtual ~QueueInlet() = default;
  virtual void take_queue(SharedQueue queue) = 0;
};

/// Returns a queue of one tile.
template <class T>
SharedQueue queue_of(Stream& stream, Array<T> items, DeviceQueue::Origin origin) {
  const Tile tile{items.data(), items.size(), 0, 0, origin == DeviceQueue::Origin::sorted_array};
  auto memory = std::make_shared<std::pair<Array<Tile>, Array<T>>>(
      stream.upload(std::span(&tile, 1)), std::move(items));
  return std::make_shared<DeviceQueue>(
      DeviceQueue{origin, memory->first.view(), tile.size, memory});
}

/// Queues the copying of all the tiles' items to one array on the GPU.
void concatenate(Stream& stream, std::span<const Tile> tiles, std::size_t item_bytes, void* to);

/// Returns the items of a complete queue as one array.
template <class T>
Array<T> items_of(Stream& stream, const DeviceQueue& queue) {
  Array<T> items = stream.allocate<T>(queue.size);
  if (!items.empty()) concatenate(stream, queue.tiles, sizeof(T), items.data());
  return items;
}

}  // namespace weft::cuda
