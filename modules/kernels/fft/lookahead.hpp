// Prefetching for a batch that is larger than the cache. Binning visits the signals in an order
// that the hardware cannot predict, and a CPU stalls on a burst of more than some 16 prefetches
// from memory. So each transform prefetches as much as it reads and writes, a few lines at a time.
#pragma once

#include <cstddef>

#include <weft/kernels/fft/kernel.hpp>

namespace weft::fft {

/// Prefetches into the L2 cache, which leaves the L1 cache to the current transform.
[[gnu::always_inline]] inline void prefetch_lines(const void* from, std::size_t bytes) {
  for (std::size_t at = 0; at < bytes; at += 64) {
    __builtin_prefetch(static_cast<const char*>(from) + at, 0, 2);
  }
}

/// Inputs and outputs that later transforms will touch.
struct Upcoming {
  const char* input;
  const char* output;

  static Upcoming at(const void* input, const void* output) {
    return {static_cast<const char*>(input), static_cast<const char*>(output)};
  }

  Upcoming after(std::size_t bytes) const { return {input + bytes, output + bytes}; }

  [[gnu::always_inline]] void prefetch(std::size_t bytes) const {
    prefetch_lines(input, bytes);
    prefetch_lines(output, bytes);
  }
};

/// A cursor that moves through a batch in memory order, ahead of every signal that has been
/// transformed. It suits a list of items that is roughly in input order.
template <class T>
class Lookahead {
 public:
  explicit Lookahead(const Transforms<T>& batch)
      : next_(Upcoming::at(batch.in.at(0), batch.out.at(0))),
        end_(reinterpret_cast<const char*>(batch.in.at(batch.size()))) {}

  /// Returns what to prefetch during the transform of `count` signals, of which `last` is the last
  /// in memory.
  Upcoming take(Upcoming last, const Plan<T>& plan, std::size_t count) {
    if (next_.input < last.input + kLeadBytes) next_ = last.after(kLeadBytes);
    if (next_.input >= end_) return last;
    const Upcoming taken = next_;
    next_.input += count * plan.numbers_in * sizeof(T);
    next_.output += count * plan.numbers_out * sizeof(T);
    return taken;
  }

 private:
  static constexpr std::size_t kLeadBytes = 4 << 10;

  Upcoming next_;
  const char* const end_;  ///< of the inputs
};

}  // namespace weft::fft
