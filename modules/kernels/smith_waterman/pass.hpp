// One pass of one variant, at one lane width, over some of a batch's pairs.
#pragma once

#include <hwy/aligned_allocator.h>

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <vector>

#include <weft/core/counters.hpp>
#include <weft/kernels/smith_waterman/alignment.hpp>
#include <weft/strategies/schedule.hpp>

namespace weft::sw {

/// Aligned memory that only grows. What it holds is lost when it does.
class Buffer {
 public:
  template <class T>
  T* reserve(std::size_t count) {
    if (count * sizeof(T) > size_) {
      size_ = 0;
      bytes_ = hwy::AllocateAligned<std::uint8_t>(count * sizeof(T));
      if (!bytes_) throw std::bad_alloc();
      size_ = count * sizeof(T);
    }
    return reinterpret_cast<T*>(bytes_.get());
  }

 private:
  hwy::AlignedFreeUniquePtr<std::uint8_t[]> bytes_;
  std::size_t size_ = 0;
};

/// One thread's working memory.
struct Scratch {
  Buffer h, e, query, decisions, checkpoints;
};

/// A traceback whose decisions would need more than this keeps checkpoints, and works in blocks.
inline constexpr Parameter kTraceKilobytes{"trace_kilobytes", 0, 1 << 20};

struct Pass {
  const Options& options;
  const Schedule& schedule;
  std::span<const Pair> pairs;
  std::span<Alignment> alignments;
  Scratch& scratch;
  Counters& counters;
  std::vector<ItemIndex>& deferred;  ///< gets the items that need wider lanes
};

/// `bits` is 8, 16 or 32. At 32 bits nothing is deferred.
void run_per_lane(const Pass& pass, ItemList items, int bits);
void run_per_vector(const Pass& pass, ItemList items, int bits);

}  // namespace weft::sw
