// From a read's seeds to its distinct diagonals.
#include "align/rules/hit_enumeration.hpp"

#include <array>

#include <weft/pipeline/aggregate.hpp>

#include "align/hash.hpp"
#include "align/stages/context.hpp"
#include "align/stages/modules.hpp"

namespace gpualign {
namespace {

/// A set that is emptied in no time: a slot counts only if it bears the current stamp.
class DiagonalSet {
 public:
  void clear() {
    stamp_ += kDiagonalKeys;
    if (stamp_ == 0) *this = {};
  }

  /// False if it was there.
  bool insert(const Candidate& candidate) {
    const std::uint64_t member = key_of(candidate) | stamp_;
    for (std::size_t slot = member * kGolden >> (64 - kSlotBits);; ++slot) {
      std::uint64_t& held = slots_[slot % slots_.size()];
      if (held == member) return false;
      if (held >= stamp_) continue;
      held = member;
      return true;
    }
  }

 private:
  static constexpr int kSlotBits = 11;
  static_assert(HitBudget::of(true).most_candidates() <= 1U << (kSlotBits - 1));

  std::array<std::uint64_t, 1U << kSlotBits> slots_{};
  std::uint64_t stamp_ = kDiagonalKeys;
};

class EnumerateHits final : public weft::Aggregate<SeedHits, weft::Channel<Candidate>> {
 public:
  explicit EnumerateHits(Context& context) : context_(context), index_(context.index().table()) {}

 private:
  void gather(ReadIndex read, std::span<SeedHits> seeds) override {
    seen_.clear();
    enumerate_hits(index_, context_.length(read), seeds, context_.evidence[read],
                   [&](const Candidate& candidate) {
                     const bool is_new = seen_.insert(candidate);
                     if (is_new) emit(candidate);
                     return is_new;
                   });
  }

  Context& context_;
  const SeedTable index_;
  DiagonalSet seen_;
};

}  // namespace

void add_hit_enumeration(weft::Registry& registry) {
  registry.add("enumerate_hits", weft::entry_for<EnumerateHits, Context>());
}

}  // namespace gpualign
