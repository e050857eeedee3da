// The plain steps of the exhaustive search.
#include "align/exhaustive/tiles.hpp"

#include <vector>

#include <weft/cuda/algorithms.hpp>

#include "align/batch/gpu_module.hpp"

namespace gpualign::gpu {
namespace {

/// Each strand of each read against each contig is a row of windows. Both may be too many to hold.
struct Tile final : Module<ReadIndex, Channel<Window>> {
  using Module::Module;

  struct Rows {
    std::span<const ReadIndex> reads;
    std::span<const Interval> contigs;
    ReadLayout layout;
    Options options;

    constexpr std::size_t size() const { return reads.size() * 2 * contigs.size(); }
    constexpr ReadIndex read(std::size_t row) const { return reads[row / contigs.size() / 2]; }
    constexpr Tiles tiles(std::size_t row) const { return {layout.length(read(row)), options}; }
    constexpr Position count(std::size_t row) const {
      return tiles(row).count(contigs[row % contigs.size()]);
    }
    constexpr Window window(std::size_t row, Position number) const {
      const auto contig = static_cast<ContigIndex>(row % contigs.size());
      return {read(row), contig, tiles(row).at(contigs[contig], number), 0,
              row / contigs.size() % 2 == 1};
    }
  };

  const std::span<const Interval> contigs = resident(context_.reference().spans());

  void fire(Array<ReadIndex> reads) override {
    const Rows rows{reads.view(), contigs, batch().layout, context_.options};
    const std::size_t most = portion_bytes() / sizeof(Window) + 1;
    for (std::size_t first = 0; first < rows.size(); first += most) {
      const Array<std::uint64_t> all_starts =
          cuda::starts_of(stream(), std::min(most, rows.size() - first),
                          [=] __device__(std::size_t i) { return rows.count(first + i); });
      const std::span<const std::uint64_t> starts = all_starts.view();
      const std::uint64_t windows = total_of(stream(), all_starts);
      for (std::uint64_t done = 0; done < windows; done += most) {
        emit(cuda::tabulate<Window>(
            stream(), std::min(most, windows - done), [=] __device__(std::size_t i) {
              const std::size_t row = cuda::owner_of(starts, done + i);
              return rows.window(first + row, Position(done + i - starts[row]));
            }));
      }
    }
  }
};

/// For each read that has any, its placements.
struct Families {
  Placement* placements;
  std::span<const std::uint64_t> starts;

  constexpr std::size_t size() const { return starts.size() - 1; }
  constexpr std::span<Placement> operator[](std::size_t i) const {
    return {placements + starts[i], placements + starts[i + 1]};
  }
};

/// Puts the best `count` of each family first, in order.
void rank(Stream& stream, Families families, std::size_t count) {
  cuda::for_each(stream, families.size(), [=] __device__(std::size_t i) {
    const std::span<Placement> all = families[i];
    std::partial_sort(all.data(), all.data() + std::min(count, all.size()), all.data() + all.size(),
                      RanksBefore{});
  });
}

void rank_behind_alignments(Stream& stream, Families families) {
  rank(stream, families, std::numeric_limits<std::size_t>::max());
  const Array<std::uint64_t> unaligned = cuda::starts_of(
      stream, families.size(),
      [=] __device__(std::size_t i) { return families[i][0].is_score_only() ? 1 : 0; });
  expect_aligned(total_of(stream, unaligned) == 0);
}

Array<std::uint64_t> group_by_read(Stream& stream, Array<Placement>& placements) {
  const auto read = [] __device__(const Placement& placement) { return placement.read; };
  placements = cuda::sorted_by(stream, placements, read);
  return cuda::runs_of(stream, placements, read);
}

/// The base of a module that gives a thread to each read.
template <class... Channels>
struct ByRead : Module<Placement, Channels...> {
  using Module<Placement, Channels...>::Module;

  virtual void gather(Families families) = 0;

  bool restores_order() const final { return true; }

  void fire(Array<Placement> placements) final {
    const Array<std::uint64_t> starts = group_by_read(this->stream(), placements);
    gather({placements.data(), starts.view()});
  }
};

struct BestWindow final : ByRead<Channel<Window, "best">, Channel<Placement, "scores">> {
  using ByRead::ByRead;

  void gather(Families families) override {
    rank(stream(), families, kKeptWindows);
    emit<"best">(cuda::tabulate<Window>(stream(), families.size(), [=] __device__(std::size_t i) {
      return window_of(families[i][0], families[i][0].span);
    }));
    emit<"scores">(cuda::expand<Placement>(
        stream(), families.size(), [=] __device__(std::size_t i, cuda::Emit<Placement>& keep) {
          for (std::size_t at = 0; at < kKeptWindows && at < families[i].size(); ++at)
            keep(families[i][at]);
        }));
  }
};

struct Flank final : ByRead<Channel<Placement, "placed">, Channel<Window, "flanks">> {
  using ByRead::ByRead;

  const std::span<const Interval> contigs = resident(context_.reference().spans());

  void gather(Families families) override {
    rank_behind_alignments(stream(), families);
    const auto visit =
        [=, contigs = contigs, layout = batch().layout, options = context_.options] __device__(
            std::size_t i, cuda::Emit<Placement>& keep, cuda::Emit<Window>& rescore) {
          const Placement& best = families[i][0];
          flank(families[i], contigs[best.contig], longest_span(layout.length(best.read), options),
                keep, rescore);
        };
    emit<"placed">(cuda::expand<Placement>(
        stream(), families.size(), [=] __device__(std::size_t i, cuda::Emit<Placement>& keep) {
          cuda::Emit<Window> ignore;
          visit(i, keep, ignore);
        }));
    emit<"flanks">(cuda::expand<Window>(stream(), families.size(),
                                        [=] __device__(std::size_t i, cuda::Emit<Window>& rescore) {
                                          cuda::Emit<Placement> ignore;
                                          visit(i, ignore, rescore);
                                        }));
  }
};

struct RateBest final : ByRead<Channel<AlignmentRecord>> {
  using ByRead::ByRead;

  void gather(Families families) override {
    rank_behind_alignments(stream(), families);
    std::vector<AlignmentRecord> records = stream().download(cuda::tabulate<AlignmentRecord>(
        stream(), families.size(), [=] __device__(std::size_t i) { return judge(families[i]); }));
    for (AlignmentRecord& record : records) record = with_quality(record, context_);
    emit(std::span(records));
  }
};

}  // namespace

void add_tile_forms(weft::Registry& registry) {
  add_form<Tile>(registry, "tile_reference");
  add_form<BestWindow>(registry, "best_window");
  add_form<Flank>(registry, "flank_alignment");
  add_form<RateBest>(registry, "rate_best");
}

}  // namespace gpualign::gpu
