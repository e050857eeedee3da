#pragma once

#include <cstddef>
#include <memory>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include <weft/lanes/live.hpp>

namespace weft::lanes {

/// The `memory` of a kernel's `bind` on the CPU, where the context's arrays are used in place.
class HostArrays {
 public:
  static auto read(const auto& values) {
    return SharedArray(std::span(std::data(values), std::size(values)));
  }
  static auto resident(const auto& values) { return read(values); }

  template <class Values>
  static auto update(Values& values) {
    return ScatterArray<std::ranges::range_value_t<Values>>{values};
  }

  /// The kernel adds to a copy that starts as zeros, until `commit`. A batch that a GPU fails on is
  /// run again, and must not count twice.
  template <class Values, class T = std::ranges::range_value_t<Values>>
  SumArray<T> sums(Values& values) {
    const std::span<T> totals = values;
    for (const Pending& pending : pending_) {
      if (pending.totals == totals.data() && pending.size == totals.size()) {
        return {{static_cast<T*>(pending.added.get()), totals.size()}};
      }
    }
    const auto added = std::make_shared<T[]>(totals.size());
    pending_.push_back({totals.data(), totals.size(), added, add_to_totals<T>});
    return {{added.get(), totals.size()}};
  }

  /// Adds the sums to the context's arrays, which other threads may be adding to as well.
  void commit() {
    for (const Pending& pending : std::exchange(pending_, {})) pending.commit(pending);
  }

 private:
  struct Pending {
    void* totals;
    std::size_t size;
    std::shared_ptr<void> added;
    void (*commit)(const Pending&);
  };

  template <class T>
  static void add_to_totals(const Pending& pending) {
    const auto* const added = static_cast<const T*>(pending.added.get());
    for (std::size_t i = 0; i < pending.size; ++i) {
      if (added[i] != 0) detail::add_atomically(static_cast<T*>(pending.totals)[i], added[i]);
    }
  }

  std::vector<Pending> pending_;
};

}  // namespace weft::lanes
