#include <weft/strategies/binning/windowed.hpp>

#include <array>
#include <cstring>

namespace weft::binning {
namespace {

/// The items that wait in a window. They are grouped by shape in a hash table. A shape that finds
/// another in its slot takes the slot over, and the other's items wait for the window to fill.
class Window {
 public:
  /// The items that leave are written to `order`, which must have room for kMaxLanes more.
  Window(std::span<const Shape> shapes, ItemIndex first, std::size_t lanes, ItemIndex* order)
      : shapes_(shapes), first_(first), lanes_(lanes), order_(order) {}

  /// Lets items enter, from the one at `position` on, until the window holds `capacity` units of
  /// length and width. Returns the position of the next item.
  [[gnu::noinline]] std::size_t fill(std::size_t position, std::uint64_t capacity) {
    for (std::uint64_t held = 0; position < shapes_.size() && held < capacity; ++position) {
      const Shape shape = shapes_[position];
      const std::uint64_t size = std::uint64_t{shape.length} + shape.width;
      const std::size_t slot = (shape.length + 5 * shape.width) % kSlots;
      if (keys_[slot] != width_then_length(shape)) [[unlikely]] {
        ungroup(slot);
        keys_[slot] = width_then_length(shape);
      }
      const std::size_t count = counts_[slot];
      counts_[slot] = static_cast<std::uint16_t>((count + 1) & (lanes_ - 1));
      members_[slot][count] = static_cast<ItemIndex>(first_ + position);
      held += size;
      if (count + 1 < lanes_) continue;
      std::memcpy(order_, members_[slot].data(), sizeof members_[slot]);
      order_ += lanes_;
      held -= lanes_ * size;
    }
    return position;
  }

  /// All items leave, from the largest down.
  void flush() {
    for (std::size_t slot = 0; slot < kSlots; ++slot) ungroup(slot);
    std::vector<std::uint64_t> keys(ungrouped_.size());
    std::ranges::transform(ungrouped_, keys.begin(), [&](ItemIndex item) {
      return width_then_length(shapes_[item - first_]);
    });
    for (const ItemIndex place : one_sorted_bin(keys).order) *order_++ = ungrouped_[place];
    ungrouped_.clear();
  }

 private:
  static constexpr std::size_t kSlots = 512;

  [[gnu::noinline]] void ungroup(std::size_t slot) {
    ungrouped_.insert(ungrouped_.end(), members_[slot].begin(),
                      members_[slot].begin() + counts_[slot]);
    counts_[slot] = 0;
  }

  const std::span<const Shape> shapes_;
  const std::size_t first_;
  const std::size_t lanes_;
  ItemIndex* order_;
  std::array<std::uint64_t, kSlots> keys_{};
  std::array<std::uint16_t, kSlots> counts_{};
  std::array<std::array<ItemIndex, Windowed::kMaxLanes>, kSlots> members_;
  std::vector<ItemIndex> ungrouped_;
};

}  // namespace

std::vector<ItemIndex> Windowed::order(std::span<const Shape> shapes, ItemIndex first,
                                       std::uint64_t step_bytes, std::size_t lanes) const {
  std::vector<ItemIndex> result(shapes.size() + kMaxLanes);
  Window window(shapes, first, lanes, result.data());
  for (std::size_t position = 0; position < shapes.size(); window.flush()) {
    position = window.fill(position, kilobytes * 1024 / std::max<std::uint64_t>(step_bytes, 1) + 1);
  }
  result.resize(shapes.size());
  return result;
}

}  // namespace weft::binning
