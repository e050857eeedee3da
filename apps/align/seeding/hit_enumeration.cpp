// From a read's seeds to its distinct diagonals.
#include "align/seeding/hit_enumeration.hpp"

#include <bit>
#include <vector>

#include <weft/pipeline/aggregate.hpp>

#include "align/batch/context.hpp"
#include "align/index/hash.hpp"
#include "align/seeding/modules.hpp"

namespace gpualign {
namespace {

/// A set that is emptied in no time: a slot counts only if it bears the current stamp.
class DiagonalSet {
 public:
  /// It then uses no more slots than so many members need, which keeps it in the cache.
  void clear(std::uint32_t most_members) {
    slot_bits_ = static_cast<int>(std::bit_width(2 * most_members - 1));
    if (slots_.size() < std::size_t{1} << slot_bits_) slots_.resize(std::size_t{1} << slot_bits_);
    stamp_ += kDiagonalKeys;
    if (stamp_ != 0) return;
    std::ranges::fill(slots_, 0);
    stamp_ = kDiagonalKeys;
  }

  /// False if it was there.
  bool insert(const Candidate& candidate) {
    const std::uint64_t member = key_of(candidate) | stamp_;
    const std::size_t mask = (std::size_t{1} << slot_bits_) - 1;
    for (std::size_t slot = member * kGolden >> (64 - slot_bits_);; ++slot) {
      std::uint64_t& held = slots_[slot & mask];
      if (held == member) return false;
      if (held >= stamp_) continue;
      held = member;
      return true;
    }
  }

 private:
  std::vector<std::uint64_t> slots_;
  int slot_bits_ = 0;
  std::uint64_t stamp_ = 0;
};

class EnumerateHits final : public weft::Aggregate<SeedHits, weft::Channel<Candidate>> {
 public:
  explicit EnumerateHits(Context& context) : context_(context), index_(context.index().table()) {}

 private:
  void gather(ReadIndex read, std::span<SeedHits> seeds) override {
    Evidence& evidence = context_.evidence[read];
    seen_.clear(HitBudget::of(evidence.round, context_.length(read)).most_candidates());
    const auto offer = [&](const Candidate& candidate) {
      const bool is_new = seen_.insert(candidate);
      if (is_new) emit(candidate);
      return is_new;
    };
    HitEnumerator(index_, context_.length(read), evidence, offer).enumerate(seeds);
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
