#include <weft/kernels/smith_waterman/in_stage.hpp>

#include <algorithm>
#include <vector>

#include <weft/kernels/smith_waterman/smith_waterman.hpp>

namespace weft::sw {

FlatAlignments align_in(CpuArrays& arrays, std::span<const Pair> pairs, const Options& options) {
  return flattened(arrays, pairs.size(), [&](std::span<Alignment> found) {
    arrays.run(SmithWaterman(options, pairs, found, arrays.state<Workspace>()));
  });
}

Options options_of(DnaTask task, int band, const DnaOptions& options) {
  Options full{.scoring = Scoring::dna(options.match, options.mismatch, {}, options.ambiguous)
                              .with_gaps(options.gaps),
               .output = Output::cigar};
  if (has_band(task)) full.band = band;
  if (is_local(task)) {
    full.start_bonus = options.bonuses.start;
    full.end_bonus = options.bonuses.end;
  } else {
    full.mode = Mode::extension;
    full.drop_off = options.drop_off;
  }
  return full;
}

FlatAlignments flattened(CpuArrays& arrays, std::size_t count,
                         const std::function<void(std::span<Alignment>)>& align) {
  // Alignments are never destroyed, so their CIGARs keep their memory.
  auto& found = arrays.state<std::vector<Alignment>>();
  if (found.size() < count) found.resize(count);
  align(std::span(found).first(count));
  const FlatArrays<CigarRun> cigars =
      arrays.allocate_each<CigarRun>(count, [&](std::size_t i) { return found[i].cigar.size(); });
  const auto flatten = [&](std::size_t i) {
    const auto& [score, query_begin, query_end, target_begin, target_end, cigar] = found[i];
    std::ranges::copy(cigar, cigars[i].begin());
    return FlatAlignment{score,
                         query_begin,
                         query_end,
                         target_begin,
                         target_end,
                         static_cast<std::uint32_t>(cigars.starts[i]),
                         static_cast<std::uint32_t>(cigar.size())};
  };
  return {arrays.tabulate<FlatAlignment>(count, flatten), cigars.values};
}

}  // namespace weft::sw
