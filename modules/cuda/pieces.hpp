// Runs work on the segments of a ragged batch. Long segments are cut into pieces, and the pieces
// are binned and balanced as items. A short piece is then computed by one lane, and any other by a
// whole warp.
#pragma once

#include <cstdint>

#include <weft/cuda/algorithms.hpp>
#include <weft/cuda/plan.hpp>
#include <weft/cuda/teams.hpp>

namespace weft::cuda {

struct SegmentPiece {
  std::uint64_t begin;  ///< an index into the batch's values
  std::uint32_t length;
  ItemIndex item;
};

struct Pieces {
  Array<std::uint64_t> starts;  ///< the index of each item's first piece; every item has one
  Array<SegmentPiece> all;
  Array<Shape> shapes;

  /// Cuts each segment into pieces of at most `longest` values. Waits for the stream.
  static Pieces cut(Stream& stream, std::span<const std::size_t> offsets, std::uint32_t longest);

  /// Whether no segment had to be cut.
  bool are_whole() const { return all.size() + 1 == starts.size(); }
};

template <class Job>
__global__ void run_pieces(Job job, const SegmentPiece* pieces, Work work,
                           std::uint32_t lane_limit) {
  const SubWarp warp;
  std::uint64_t useful = 0;
  std::uint64_t steps = 0;
  work.for_each_run(warp, [&](std::uint32_t begin, std::uint32_t end) {
    for (std::uint64_t at = begin + warp.lane(); at - warp.lane() < end; at += kWarpLanes) {
      const ItemIndex number = at < end ? work.item_at(std::uint32_t(at)) : 0;
      const std::uint32_t length = at < end ? pieces[number].length : 0;
      const bool in_lane = length < lane_limit;
      if (at < end && in_lane) job.in_lane(number, pieces[number]);
      useful += length;
      steps += warp.max(in_lane ? length : 0);
      for (unsigned left = __ballot_sync(kWholeWarp, at < end && !in_lane); left != 0;
           left &= left - 1) {
        const ItemIndex next = __shfl_sync(kWholeWarp, number, __popc(~left & (left - 1)));
        job.in_warp(next, pieces[next]);
        steps += (std::uint64_t{pieces[next].length} + kWarpLanes - 1) / kWarpLanes;
      }
    }
  });
  if (steps > 0) work.count(useful, steps);
}

/// Runs `job` on every piece. One lane calls `job.in_lane(number, piece)` for a piece of at most
/// `Job::kLaneLength` values. A whole warp calls `job.in_warp(number, piece)` for any other, and
/// may use `Job::kWarpBytes` of shared memory.
template <class Job>
Counters run_job(Stream& stream, const Job& job, const Pieces& pieces, const Schedule& schedule) {
  constexpr std::uint64_t kGrain = 8 * kWarpLanes;
  std::uint32_t lane_limit = 0;
  while (lane_limit <= Job::kLaneLength && schedule.variant_at(lane_limit) != kPerVector)
    ++lane_limit;
  const unsigned warps = warps_in_block(schedule);
  const Grid grid =
      full_grid(stream.gpu(), run_pieces<Job>, warps * kWarpLanes, warps * Job::kWarpBytes);
  const Plan plan(stream, {pieces.all.size(), pieces.shapes.data()}, schedule,
                  {grid.blocks * warps, kGrain});
  launch(stream, run_pieces<Job>, grid, job, pieces.all.data(), plan.work(), lane_limit);
  Counters counters = plan.counters();
  counters.items = pieces.starts.size() - 1;
  return counters;
}

}  // namespace weft::cuda
