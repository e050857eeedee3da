// The GapFill kernel on a GPU, with a thread for each pair. Only .cu files include this.
#pragma once

#include <span>

#include <weft/cuda/planned_loop.hpp>
#include <weft/pipeline/gpu_arrays.hpp>

#include "align/chaining/gap_fill.hpp"

namespace gpualign {

inline FlatAlignments fill_gaps(weft::cuda::GpuArrays& arrays,
                                std::span<const weft::sw::Pair> pairs,
                                const TwoPieceScores& scores) {
  scores.check();
  const std::size_t count = pairs.size();
  const std::span shapes = arrays.tabulate<weft::Shape>(count, [=] __device__(std::size_t i) {
    return weft::Shape{static_cast<std::uint32_t>(pairs[i].query.size()),
                       static_cast<std::uint32_t>(pairs[i].target.size())};
  });
  const auto rows = arrays.allocate_each<gap_fill::Outgoing>(
      count, [=] __device__(std::size_t i) { return shapes[i].width; });
  const auto decisions = arrays.allocate_each<std::int8_t>(
      count, [=] __device__(std::size_t i) { return shapes[i].cost(); });
  weft::cuda::for_each_planned(
      arrays.stream, count, shapes.data(), arrays.schedule,
      [=] __device__(std::size_t i) { gap_fill::fill(pairs[i], scores, rows[i], decisions[i]); });

  // Each path is traced twice: to count its runs, and to write them.
  const auto cigars = arrays.allocate_each<CigarRun>(count, [=] __device__(std::size_t i) {
    std::size_t runs = 0;
    gap_fill::trace_back(pairs[i], gap_fill::ByRows{decisions[i], shapes[i].width},
                         [&](CigarRun) { ++runs; });
    return runs;
  });
  const std::span found = arrays.tabulate<FlatAlignment>(count, [=] __device__(std::size_t i) {
    auto next = cigars[i].end();
    gap_fill::trace_back(pairs[i], gap_fill::ByRows{decisions[i], shapes[i].width},
                         [&](CigarRun run) { *--next = run; });
    return FlatAlignment{.first_run = static_cast<std::uint32_t>(cigars.starts[i]),
                         .runs = static_cast<std::uint32_t>(cigars[i].size())};
  });
  return {found, cigars.values};
}

}  // namespace gpualign
