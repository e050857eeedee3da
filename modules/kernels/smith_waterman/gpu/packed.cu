// Local alignment scores in 16 bits. Each lane holds consecutive query rows of one pair. A register
// holds one row from the upper half of those and one from the lower half, which runs one column
// behind. So a lane covers two steps of the wavefront, and no second pair is needed to fill the
// registers. Each lane has its rows' scores against every symbol in its own bank of shared memory.
#include <array>

#include <weft/cuda/teams.hpp>
#include <weft/kernels/smith_waterman/gpu/halves.hpp>
#include <weft/kernels/smith_waterman/gpu/kernels.hpp>

namespace weft::sw::gpu {
namespace {

using cuda::kWarpLanes;

/// The stored value that represents a score of 0. There is room below it for the cost of two gaps.
constexpr int kZero = 0x0500;
static_assert(kZero + kMaxPackedScore + 2 * 127 < 0x7C00);

struct Setup {
  const Pair* pairs;
  DeviceAlignment* found;
  const std::uint32_t* table;  ///< as DeviceBatch::scores, plus the cost of a gap of length 1
  unsigned padding;            ///< the symbol beyond the target's ends
  Cost open;                   ///< the cost of a gap of length 1
  Cost extend;
};

/// One lane's part of the query profile: for each symbol, a byte for each of its rows.
template <int kRows>
class Profile {
 public:
  static constexpr int kWords = kRows / 4;
  static constexpr unsigned kStride = kWords * kWarpLanes;

  WEFT_DEVICE explicit Profile(const Setup& setup)
      : setup_(setup),
        words_(cuda::shared_memory<std::uint32_t>() + threadIdx.x % kWarpLanes +
               threadIdx.x / kWarpLanes * (setup.padding + 1) * kStride) {}

  /// Takes four rows and four symbols at a time from the table, and transposes them.
  WEFT_DEVICE void load(Sequence query, std::size_t first_row) {
    for (int word = 0; word < kWords; ++word) {
      std::array<const std::uint32_t*, 4> rows{};
      WEFT_UNROLL
      for (int i = 0; i < 4; ++i) {
        const std::size_t row = first_row + 4 * word + i;
        rows[i] =
            setup_.table + (row < query.size() ? query[row] : setup_.padding) * kTableSide / 4;
      }
      for (unsigned quad = 0; 4 * quad <= setup_.padding; ++quad) {
        WEFT_UNROLL
        for (unsigned i = 0; i < 4; ++i) {
          if (4 * quad + i > setup_.padding) break;
          const unsigned bytes = i < 2 ? 0x5140 : 0x7362;
          words_[(4 * quad + i) * kStride + word * kWarpLanes] =
              permute(permute(rows[0][quad], rows[1][quad], bytes),
                      permute(rows[2][quad], rows[3][quad], bytes), i % 2 == 0 ? 0x5410 : 0x7632);
        }
      }
    }
  }

  WEFT_DEVICE const std::uint32_t* of(unsigned symbol) const { return words_ + symbol * kStride; }

 private:
  const Setup& setup_;
  std::uint32_t* words_;
};

/// The state of one lane's rows after a column. `opened` is H minus the cost of a gap of length 1;
/// the profile's scores add that cost back on the diagonal. E is clamped at 0, which also keeps H
/// from going negative.
template <int kRows>
struct Column {
  static constexpr int kRegisters = kRows / 2;

  std::array<Halves, kRegisters> opened;
  std::array<Halves, kRegisters> e;
  Halves above;  ///< `opened` of the row before the first
  Halves f;      ///< of the row after the last

  WEFT_DEVICE explicit Column(Halves border) : above(border), f(border) {
    WEFT_UNROLL
    for (int i = 0; i < kRegisters; ++i) {
      opened[i] = border;
      e[i] = both(kZero);
    }
  }

  /// What the next lane needs: `opened` and F.
  WEFT_DEVICE std::uint32_t edge() const { return permute(opened[kRegisters - 1], f, 0x7632); }

  WEFT_DEVICE void advance(const Setup& setup, std::uint32_t edge_above,
                           const std::uint32_t* upper_scores, const std::uint32_t* lower_scores,
                           Halves& best) {
    Halves diagonal = above;
    above = permute(edge_above, opened[kRegisters - 1], 0x5410);
    f = permute(edge_above, f, 0x5432);
    Halves h_before = 0;
    WEFT_UNROLL
    for (int i = 0; i < kRegisters; ++i) {
      const Halves scores =
          permute(upper_scores[i / 4 * kWarpLanes], lower_scores[(kRegisters + i) / 4 * kWarpLanes],
                  0xC480 + 0x1111 * (i % 4));
      const Halves h = max3(diagonal + scores, f, e[i]);
      diagonal = opened[i];
      opened[i] = h - setup.open.positive;
      e[i] = max3(e[i] - setup.extend.positive, opened[i], both(kZero));
      f = sub_max(f, setup.extend, opened[i]);
      if (i % 2 == 1) best = max3(h_before, h, best);
      h_before = h;
    }
  }
};

/// Runs one pass over the target. Outside the matrix every substitution costs as much as a gap, so
/// no cell there is the best.
template <int kRows, bool kPasses>
WEFT_DEVICE Halves sweep(const Setup& setup, cuda::SubWarp team, const Profile<kRows>& profile,
                         Sequence target, unsigned steps, const std::uint32_t* edges_in,
                         std::uint32_t* edges_out, Halves best) {
  const Halves border = both(kZero) - setup.open.positive;
  const auto columns = static_cast<unsigned>(target.size());
  const auto symbol = [&](unsigned at) { return at < columns ? target[at] : setup.padding; };
  const bool first = team.lane() == 0;
  const bool last = team.lane() == team.size() - 1;

  Column<kRows> column(border);
  const std::uint32_t* upper_scores = profile.of(setup.padding);
  unsigned at = 0U - 2 * team.lane();  // wraps around, so columns before the first read as padding
  unsigned next = symbol(at);
  WEFT_UNROLL_TWICE  // otherwise each row is moved to another register at each step
      for (unsigned step = 0; step < steps; ++step, ++at) {
    const std::uint32_t* const lower_scores = upper_scores;
    upper_scores = profile.of(next);
    next = symbol(at + 1);
    std::uint32_t edge = team.shift(column.edge());
    if (first) edge = kPasses && edges_in != nullptr && at < columns ? edges_in[at] : border;
    column.advance(setup, edge, upper_scores, lower_scores, best);
    if (kPasses && last && at - 1 < columns) edges_out[at - 1] = column.edge();
  }
  return best;
}

/// With several passes a team is a whole warp, so all its threads make the same number of passes.
template <int kRows, bool kPasses>
__global__ void __launch_bounds__(cuda::kMaxThreads, kPasses ? 1 : 2)
    score_packed(cuda::Work work, std::int64_t* scratch, std::uint64_t words, Setup setup,
                 cuda::SubWarp team) {
  auto* const edges = reinterpret_cast<std::uint32_t*>(scratch + team.number() * words);
  const unsigned height = team.size() * kRows;
  Profile<kRows> profile(setup);
  Sequence profiled;
  std::uint64_t useful = 0;
  std::uint64_t total = 0;
  work.for_each_run(team, [&](std::uint32_t begin, std::uint32_t end) {
    for (std::uint64_t at = begin; at < end; at += team.teams_in_crew()) {
      const bool idle = at + team.place_in_crew() >= end;
      const ItemIndex item = work.item_at(std::uint32_t(idle ? at : at + team.place_in_crew()));
      const Sequence query = setup.pairs[item].query;
      const Sequence target = setup.pairs[item].target;
      const auto steps = unsigned(team.crew_max(std::ssize(target))) + 2 * team.size() - 1;
      const std::int64_t passes = kPasses ? parts_of(std::ssize(query), height) : 1;
      Halves best = both(kZero);
      for (std::int64_t pass = 0; pass < passes; ++pass) {
        if (kPasses || query.empty() || query.data() != profiled.data() ||
            query.size() != profiled.size()) {
          profile.load(profiled = query, pass * height + team.lane() * kRows);
        }
        best = sweep<kRows, kPasses>(setup, team, profile, target, steps,
                                     pass == 0 ? nullptr : edges + (pass + 1) % 2 * words,
                                     edges + pass % 2 * words, best);
        if (kPasses) team.sync();
      }
      const auto score = int(team.max(std::max(best >> 16, best & 0xFFFF))) - kZero;
      total += std::uint64_t{steps} * height * passes;
      if (idle || team.lane() != 0) continue;
      setup.found[item] = {.score = score > kMaxPackedScore ? kOverflowed : score};
      useful += query.size() * target.size();
    }
  });
  if (team.lane() == 0 && total > 0) work.count(useful, total);
}

}  // namespace

Counters run_packed(cuda::Stream& stream, const DeviceBatch& batch, const Bin& bin,
                    int rows_in_lane, int symbols, const Schedule& schedule) {
  static_assert(kMinPackedRows == 24 && kPackedRowStep == 8 && kMaxPackedRows == 40);
  const auto kernel = bin.words > 0        ? score_packed<40, true>
                      : rows_in_lane == 40 ? score_packed<40, false>
                      : rows_in_lane == 32 ? score_packed<32, false>
                                           : score_packed<24, false>;
  const std::size_t warp_bytes = std::size_t{kWarpLanes} * rows_in_lane * (symbols + 1);
  // A large profile leaves room for few warps, and small blocks waste less of that room.
  const std::size_t max_warps = schedule.block ? stream.gpu().max_shared_bytes() / warp_bytes
                                               : std::max<std::size_t>((32 << 10) / warp_bytes, 1);
  const auto warps = unsigned(std::min<std::size_t>(cuda::warps_in_block(schedule), max_warps));
  const cuda::Grid grid =
      cuda::full_grid(stream.gpu(), kernel, warps * kWarpLanes, warps * warp_bytes);
  const Setup setup{batch.pairs,
                    batch.found,
                    reinterpret_cast<const std::uint32_t*>(batch.scores + kTableSide * kTableSide),
                    static_cast<unsigned>(symbols),
                    Cost(batch.options.gaps.deletion.of(1)),
                    Cost(batch.options.gaps.deletion.extend)};
  return run_bin(stream, bin, schedule, grid, kernel, setup, cuda::SubWarp{bin.lanes});
}

}  // namespace weft::sw::gpu
