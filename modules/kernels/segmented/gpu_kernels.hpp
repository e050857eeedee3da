// The device code of gpu.hpp. Operators and predicates are structs whose operator() is constexpr.
//
// Under merge_path a long segment is cut into pieces. Their totals are themselves a ragged batch,
// which is reduced, or scanned to give each piece the total of the pieces before it.
#pragma once

#include <cstring>

#include <weft/cuda/pieces.hpp>
#include <weft/kernels/segmented/gpu.hpp>

namespace weft::segmented::gpu {
namespace detail {

using cuda::kWarpLanes;
using cuda::SegmentPiece;

/// Returns the `value` of another lane of the warp, for any trivially copyable type.
template <class T>
WEFT_DEVICE T from_lane(T value, unsigned lane) {
  std::array<unsigned, (sizeof(T) + 3) / 4> words{};
  std::memcpy(words.data(), &value, sizeof value);
  for (unsigned& word : words) word = __shfl_sync(cuda::kWholeWarp, word, static_cast<int>(lane));
  std::memcpy(static_cast<void*>(&value), words.data(), sizeof value);
  return value;
}

/// The job (see cuda/pieces.hpp) that reduces or scans each piece. `totals`, `results` and
/// `carries` may each be null.
template <class T, class Op>
struct Folding {
  static constexpr std::uint32_t kLaneLength = 32;
  static constexpr std::size_t kWarpBytes = 0;
  static constexpr unsigned kShare = 4;  ///< consecutive values that a lane takes in each round

  Op op;
  T identity;
  const T* values;
  T* totals;         ///< of each piece
  T* results;        ///< for each value
  const T* carries;  ///< the total of the pieces before each piece
  Scan kind;

  WEFT_DEVICE T fold(T total, std::uint64_t begin, std::uint64_t end, bool writes) const {
    for (std::uint64_t at = begin; at < end; ++at) {
      const T next = op(total, values[at]);
      if (writes) results[at] = kind == Scan::inclusive ? next : total;
      total = next;
    }
    return total;
  }

  WEFT_DEVICE void in_lane(ItemIndex number, SegmentPiece piece) const {
    const T total = fold(carries == nullptr ? identity : carries[number], piece.begin,
                         piece.begin + piece.length, results != nullptr);
    if (totals != nullptr) totals[number] = total;
  }

  WEFT_DEVICE T up_to_this_lane(T value) const {
    const unsigned lane = cuda::SubWarp{}.lane();
    for (unsigned by = 1; by < kWarpLanes; by *= 2) {
      const T before = from_lane(value, lane - by);
      if (lane >= by) value = op(before, value);
    }
    return value;
  }

  WEFT_DEVICE void in_warp(ItemIndex number, SegmentPiece piece) const {
    const unsigned lane = cuda::SubWarp{}.lane();
    const std::uint64_t end = piece.begin + piece.length;
    T total = carries == nullptr ? identity : carries[number];
    if (Vectorised<Op, T> && results == nullptr) {  // commutative, so lanes combine once
      for (std::uint64_t at = piece.begin + lane; at < end; at += kWarpLanes) {
        total = op(total, values[at]);
      }
      total = up_to_this_lane(total);
    } else {
      for (std::uint64_t round = piece.begin; round < end; round += kShare * kWarpLanes) {
        const std::uint64_t first = round + kShare * lane;
        const std::uint64_t last = std::min(first + kShare, end);
        const T through = op(total, up_to_this_lane(fold(identity, first, last, false)));
        if (results != nullptr) {
          const T before = from_lane(through, lane - 1);
          fold(lane == 0 ? total : before, first, last, true);
        }
        total = from_lane(through, kWarpLanes - 1);
      }
    }
    if (totals != nullptr && lane == kWarpLanes - 1) totals[number] = total;
  }
};

inline cuda::Pieces pieces_of(cuda::Stream& stream, std::span<const std::size_t> offsets,
                              const Schedule& schedule) {
  schedule.check(variants());
  const bool cuts = std::holds_alternative<balancing::MergePath>(schedule.balancing);
  return cuda::Pieces::cut(stream, offsets, cuts ? 1024 : ~0U);
}

}  // namespace detail

template <class T, class Op>
Counters OnDevice<T, Op>::reduce(cuda::Stream& stream, cuda::RaggedSpan<const T> values, T* totals,
                                 Op op, const Schedule& schedule) {
  const cuda::Pieces pieces = detail::pieces_of(stream, values.offsets, schedule);
  const auto parts = stream.allocate<T>(pieces.are_whole() ? 0 : pieces.all.size());
  const detail::Folding<T, Op> job{op, op.identity, values.values.data(),
                                   pieces.are_whole() ? totals : parts.data()};
  const Counters counters = cuda::run_job(stream, job, pieces, schedule);
  if (!pieces.are_whole())
    reduce(stream, {parts.view(), pieces.starts.view()}, totals, op, schedule);
  return counters;
}

template <class T, class Op>
Counters OnDevice<T, Op>::scan(cuda::Stream& stream, cuda::RaggedSpan<const T> values, T* results,
                               Scan kind, Op op, const Schedule& schedule) {
  using Job = detail::Folding<T, Op>;
  const cuda::Pieces pieces = detail::pieces_of(stream, values.offsets, schedule);
  cuda::Array<T> carries;
  if (!pieces.are_whole()) {
    carries = stream.allocate<T>(pieces.all.size());
    cuda::run_job(stream, Job{op, op.identity, values.values.data(), carries.data()}, pieces,
                  schedule);
    scan(stream, {carries.view(), pieces.starts.view()}, carries.data(), Scan::exclusive, op,
         schedule);
  }
  const Job job{op, op.identity, values.values.data(), nullptr, results, carries.data(), kind};
  return cuda::run_job(stream, job, pieces, schedule);
}

/// Each value gets its own thread, whatever its segment, so there is nothing to balance.
template <class T, class Predicate>
cuda::RaggedArray<T> select(cuda::Stream& stream, cuda::RaggedSpan<const T> batch, Predicate keep) {
  const auto ranks = cuda::starts_of(stream, batch.values.size(), [=] __device__(std::size_t i) {
    return keep(batch.values[i]) ? 1 : 0;
  });
  const std::uint64_t* const rank = ranks.data();
  cuda::RaggedArray<T> kept{
      stream.allocate<T>(cuda::total_of(stream, ranks)),
      cuda::tabulate<std::size_t>(stream, batch.offsets.size(), [=] __device__(std::size_t i) {
        return rank[batch.offsets[i]];
      })};
  T* const to = kept.values.data();
  cuda::for_each(stream, batch.values.size(), [=] __device__(std::size_t i) {
    if (rank[i + 1] > rank[i]) to[rank[i]] = batch.values[i];
  });
  return kept;
}

template <class T, class Predicate>
Ragged<Plain<T>> select(cuda::Stream& stream, const RaggedView<T>& values, Predicate keep) {
  Ragged<Plain<T>> result;
  cuda::in_portions(stream, values, [&](const RaggedView<T>& portion, std::size_t /*first*/) {
    const auto kept = select(stream, cuda::upload(stream, portion).view(), keep);
    const std::vector<Plain<T>> all = stream.download(kept.values);
    const std::vector<std::size_t> offsets = stream.download(kept.offsets);
    const RaggedView<const Plain<T>> items(all, offsets);
    for (std::size_t item = 0; item < items.size(); ++item) result.push_back(items[item]);
    return Counters{};
  });
  return result;
}

}  // namespace weft::segmented::gpu
