// The GapFill kernel on a GPU, with a thread for each pair. Only .cu files include this.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include <weft/cuda/planned_loop.hpp>
#include <weft/pipeline/gpu_arrays.hpp>

#include "align/chaining/gap_fill.hpp"

namespace gpualign {

/// Sets `found` for each pair, and returns the runs of their CIGARs, numbered from `first_run` on.
inline weft::cuda::Array<CigarRun> fill_some_gaps(weft::cuda::GpuArrays arrays,
                                                  std::span<const weft::sw::Pair> pairs,
                                                  TwoPieceScores scores,
                                                  std::span<FlatAlignment> found,
                                                  std::size_t first_run) {
  const std::size_t count = pairs.size();
  const std::span shapes = arrays.tabulate<weft::Shape>(
      count, [=] __device__(std::size_t i) { return gap_fill::shape_of(pairs[i]); });
  const auto rows = arrays.allocate_each<gap_fill::Outgoing>(
      count, [=] __device__(std::size_t i) { return shapes[i].width; });
  const auto cells = arrays.allocate_each<std::int8_t>(
      count, [=] __device__(std::size_t i) { return shapes[i].cost(); });
  weft::cuda::for_each_planned(
      arrays.stream, count, shapes.data(), arrays.schedule,
      [=] __device__(std::size_t i) { gap_fill::fill(pairs[i], scores, rows[i], cells[i]); });

  // Each path is traced twice: to count its runs, and to write them.
  const auto starts = weft::cuda::starts_of(arrays.stream, count, [=] __device__(std::size_t i) {
    std::size_t runs = 0;
    gap_fill::trace_back(pairs[i], gap_fill::ByRows{cells[i], shapes[i].width},
                         [&](CigarRun) { ++runs; });
    return runs;
  });
  auto runs = arrays.stream.allocate<CigarRun>(total_of(arrays.stream, starts));
  const weft::FlatArrays<CigarRun> cigars{runs.span(), starts.data()};
  arrays.for_each(count, [=] __device__(std::size_t i) {
    auto next = cigars[i].end();
    gap_fill::trace_back(pairs[i], gap_fill::ByRows{cells[i], shapes[i].width},
                         [&](CigarRun run) { *--next = run; });
    found[i] = {.first_run = static_cast<std::uint32_t>(first_run + cigars.starts[i]),
                .runs = static_cast<std::uint32_t>(cigars[i].size())};
  });
  return runs;
}

/// Aligns as many pairs at a time as have room for their traceback bytes, and as a slow card aligns
/// well within the 2 s that a display's watchdog allows a launch.
inline FlatAlignments fill_gaps(weft::cuda::GpuArrays& arrays,
                                std::span<const weft::sw::Pair> pairs,
                                const TwoPieceScores& scores) {
  scores.check();
  weft::cuda::Stream& stream = arrays.stream;
  const std::vector cells =
      stream.download(weft::cuda::starts_of(stream, pairs.size(), [=] __device__(std::size_t i) {
        return gap_fill::shape_of(pairs[i]).cost();
      }));
  const std::size_t max_cells = std::min(stream.gpu().working_memory() / 16, std::size_t{1} << 29);
  const std::span found = arrays.allocate<FlatAlignment>(pairs.size());
  std::vector<weft::cuda::Array<CigarRun>> parts;
  for (std::size_t first = 0, count = 0, runs = 0; first < pairs.size(); first += count) {
    const std::uint64_t limit = cells[first] + max_cells;
    for (count = 1; first + count < pairs.size() && cells[first + count + 1] <= limit;) ++count;
    parts.push_back(fill_some_gaps({stream, arrays.schedule}, pairs.subspan(first, count), scores,
                                   found.subspan(first), runs));
    runs += parts.back().size();
  }
  return {found, arrays.keep(stream.join(std::move(parts)))};
}

}  // namespace gpualign
