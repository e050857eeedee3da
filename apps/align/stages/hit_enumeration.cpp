// From a read's seeds to its distinct diagonals. The rarest seeds go first, and a budget bounds
// what a repeat can cost.
#include <algorithm>
#include <array>
#include <tuple>

#include <weft/pipeline/aggregate.hpp>

#include "align/stages/context.hpp"
#include "align/stages/modules.hpp"

namespace gpualign {
namespace {

struct Budget {
  std::uint32_t candidates;  ///< a seed is started only below this, and may have as many hits
  std::uint32_t hits;
};

/// A read that needs more than the first is no case for sparse seeds.
constexpr Budget kSparseBudget{16, 128};
constexpr Budget kDenseBudget{256, 4096};

/// The hits that are checked of a read whose every seed is over the budget.
constexpr std::uint32_t kSample = 32;

/// A set that is emptied in no time: a slot counts only if it bears the current stamp.
class DiagonalSet {
 public:
  void clear() {
    stamp_ += kStampUnit;
    if (stamp_ == 0) *this = {};
  }

  /// False if it was there.
  bool insert(Position diagonal, bool reverse) {
    const std::uint64_t member = (std::uint64_t(diagonal) << 1 | reverse) % kStampUnit | stamp_;
    for (std::size_t slot = member * 0x9E37'79B9'7F4A'7C15 >> (64 - kSlotBits);; ++slot) {
      std::uint64_t& held = slots_[slot % slots_.size()];
      if (held == member) return false;
      if (held >= stamp_) continue;
      held = member;
      return true;
    }
  }

 private:
  static constexpr int kSlotBits = 11;
  static constexpr std::uint64_t kStampUnit = std::uint64_t{1} << 37;
  static_assert(2 * kDenseBudget.candidates <= 1U << (kSlotBits - 1));

  std::array<std::uint64_t, 1U << kSlotBits> slots_{};
  std::uint64_t stamp_ = kStampUnit;
};

class EnumerateHits final : public weft::Aggregate<SeedHits, weft::Channel<Candidate>> {
 public:
  explicit EnumerateHits(Context& context) : context_(context), index_(context.index()) {}

 private:
  void gather(ReadIndex read, std::span<SeedHits> seeds) override {
    Evidence& evidence = context_.evidence[read];
    const Budget budget = evidence.dense ? kDenseBudget : kSparseBudget;
    seen_.clear();
    candidates_ = 0;

    std::uint64_t all_hits = 0;
    for (const SeedHits& seed : seeds) {
      all_hits += seed.hits.count;
      evidence.repetitive |= seed.narrowed;
    }
    const bool affordable = all_hits <= budget.candidates;
    if (!affordable) {
      std::ranges::sort(seeds, {},
                        [](const SeedHits& s) { return std::tie(s.hits.count, s.offset); });
    }
    std::size_t taken = 0;
    for (std::uint32_t hits = 0; taken < seeds.size(); ++taken) {
      const std::uint32_t count = seeds[taken].hits.count;
      hits += count;
      const bool over =
          candidates_ >= budget.candidates || count > budget.candidates || hits > budget.hits;
      if (over && !affordable) break;
      enumerate(seeds[taken], 1);
    }
    if (taken < seeds.size()) {
      evidence.repetitive = true;
      const SeedHits& next = seeds[taken];
      if (candidates_ == 0 && evidence.dense) enumerate(next, next.hits.count / kSample + 1);
    }
    if (!affordable) std::ranges::sort(seeds.first(taken), {}, &SeedHits::offset);
    evidence.depth = depth_of(seeds.first(taken));
  }

  void enumerate(const SeedHits& seed, std::size_t stride) {
    const int mirrored = context_.length(seed.parent) - index_.shape().length() - seed.offset;
    const auto entries = index_.entries().subspan(seed.hits.first, seed.hits.count);
    for (std::size_t i = 0; i < entries.size(); i += stride) {
      const bool reverse = IndexLayout::flipped(entries[i]) != seed.flipped;
      const int anchor = reverse ? mirrored : seed.offset;
      const Position diagonal = index_.layout().position(entries[i]) - anchor;
      if (!seen_.insert(diagonal, reverse)) continue;
      ++candidates_;
      emit(Candidate{seed.parent, anchor, diagonal, reverse});
    }
  }

  /// The most of these seeds, given from left to right, that do not overlap.
  int depth_of(std::span<const SeedHits> seeds) const {
    int depth = 0;
    int covered = 0;
    for (const SeedHits& seed : seeds) {
      const int margin = seed.narrowed ? SeedShape::kContext : 0;
      const int end = seed.offset + index_.shape().length() + margin;
      if (seed.offset - margin >= covered) {
        ++depth;
        covered = end;
      } else {
        covered = std::min(covered, end);
      }
    }
    return depth;
  }

  Context& context_;
  const SeedIndex& index_;
  DiagonalSet seen_;
  std::uint32_t candidates_ = 0;
};

}  // namespace

void add_hit_enumeration(weft::Registry& registry) {
  registry.add("enumerate_hits", weft::entry_for<EnumerateHits, Context>());
}

}  // namespace gpualign
