#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include <weft/core/item.hpp>
#include <weft/strategies/schedule.hpp>

namespace weft {

/// `windowed` bins at most this many items at a time, so that their order stays in the cache too.
inline constexpr std::size_t kWindowedStretch = 1 << 15;

/// Returns `Windowed::order` for vectors of 32-bit lanes on the current SIMD target.
std::vector<ItemIndex> windowed_order(const binning::Windowed& strategy,
                                      std::span<const Shape> shapes, ItemIndex first,
                                      std::uint64_t step_bytes);

/// The result of binning and balancing one batch: the items' order, cut into bins and into shares.
/// A share is the work of one task.
class Plan {
 public:
  /// Steps [begin, end) of an item that is divided between shares.
  struct ItemPiece {
    ItemIndex item;
    std::uint32_t begin;
    std::uint32_t end;
  };

  /// What binning and balancing need to know of a kernel.
  struct Costs {
    std::uint64_t grain = 1;
    std::uint64_t overhead = 0;    ///< each item's fixed cost, added to that of its shape
    bool divisible = false;        ///< if not, a cut inside an item moves to its nearer edge
    bool threaded = false;         ///< whether the kernel is a ThreadedKernel
    std::uint64_t step_bytes = 8;  ///< an item's memory, for each unit of its length and width
  };

  /// If `shapes` is empty, all items have the same cost and keep their order.
  Plan(std::size_t items, std::span<const Shape> shapes, const Schedule& schedule, Costs costs,
       std::size_t workers);

  /// Whether a plan needs the items' shapes. If not, the caller need not compute them.
  static bool reads_shapes(const Schedule& schedule, std::size_t workers) {
    return workers > 1 || !std::holds_alternative<binning::None>(schedule.binning) ||
           !schedule.variant_from.empty() || schedule.shape_log != nullptr;
  }

  /// Whether a plan would do nothing but pass all the items through windows.
  static bool needs_only_windows(std::size_t items, const Schedule& schedule, std::size_t workers) {
    return workers == 1 && std::holds_alternative<binning::Windowed>(schedule.binning) &&
           schedule.variant_from.empty() && schedule.shape_log == nullptr &&
           std::in_range<ItemIndex>(items);
  }

  std::size_t shares() const { return cuts_.size() - 1; }

  /// Visits a share's whole items a bin at a time, each with its variant set in the schedule. Under
  /// `windowed` a bin is a stretch of the input, which is only ordered now.
  void for_each_bin(std::size_t share,
                    const std::function<void(ItemList, const Schedule&)>& visit) const;

  /// The pieces of divided items in a share: at most one at each end.
  std::vector<ItemPiece> pieces(std::size_t share) const;

  /// The items that are in no share, because a threaded kernel runs each on all the threads.
  ItemList outsized() const { return outsized_; }

 private:
  /// A place in the order: before `step` of the item at `position`.
  struct Place {
    std::size_t position;
    std::uint32_t step;
  };

  Shape shape_of(ItemIndex item) const { return shapes_.empty() ? Shape{} : shapes_[item]; }
  const binning::Windowed* windows() const {
    return shapes_.empty() ? nullptr : std::get_if<binning::Windowed>(&schedule_.binning);
  }
  std::size_t variant_of(ItemIndex item) const;
  std::vector<ItemIndex> in_windows(ItemList items) const;
  void cut_bins_by_variant();
  void set_aside_outsized(Costs costs, std::size_t workers);
  void balance(Costs costs, std::size_t workers);

  std::span<const Shape> shapes_;
  const Schedule& schedule_;
  std::uint64_t step_bytes_;
  std::vector<Schedule> larger_;  ///< a schedule for each entry of `variant_from`
  binning::Bins bins_;
  std::vector<Place> cuts_;
  std::vector<ItemIndex> outsized_;
};

}  // namespace weft
