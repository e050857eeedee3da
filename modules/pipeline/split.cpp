#include <weft/pipeline/split.hpp>

#include <algorithm>
#include <cmath>

namespace weft {
namespace {

/// Short pieces follow a change soon, and leave little to wait for when the stream ends.
constexpr double kShortestPiece = 0.02;
constexpr double kLongestPiece = 0.5;

/// A piece lasts so many of the greatest fixed cost, if that is within those bounds.
constexpr double kFixedCosts = 64;

constexpr std::size_t kPiecesForEachProbe = 32;
constexpr double kProbeShare = 1.0 / 16;

/// Even if the GPUs want every core, the CPU's rate must be known.
constexpr std::size_t kMaxRoundsWithoutCpu = 128;

}  // namespace

std::size_t Split::add_gpu() {
  sides_.emplace_back();
  return sides_.size() - 1;
}

void Split::retire(std::size_t side) { sides_[side].retired = true; }

Split::Piece Split::next() {
  Piece piece{.side = choose_side(), .items = setup_.alone};
  Side& side = sides_[piece.side];
  if (gpus() > 0) {
    // Behind another piece, a probe would time the wait.
    const bool undisturbed = piece.side == kCpu || side.running == 0;
    piece.is_probe =
        side.fit.is_calibrated() && undisturbed && ++side.pieces % kPiecesForEachProbe == 0;
    const double items = std::min(side.fit.items_in(duration()), static_cast<double>(setup_.most));
    piece.items = std::max(std::lround(piece.is_probe ? items * kProbeShare : items), 1L);
    piece.drivers = side.search.drivers();
  }
  side.last_round = round();
  ++side.running;
  ++pieces_;
  return piece;
}

void Split::record(const Piece& piece, double seconds) {
  Side& side = sides_[piece.side];
  --side.running;
  const auto items = static_cast<double>(piece.items);
  if (items == 0) return;
  if (!side.fit.is_calibrated())
    return side.fit.calibrate(items, seconds, static_cast<double>(setup_.most));
  if (piece.is_probe) return side.fit.record_probe(items, seconds);
  side.fit.record_full(items, seconds);
  if (const CostFit& core = sides_[kCpu].fit; piece.side != kCpu && core.is_calibrated()) {
    side.search.record(piece.drivers, items, seconds, core.throughput());
  }
}

int Split::gpus() const {
  return static_cast<int>(std::count_if(sides_.begin() + 1, sides_.end(),
                                        [](const Side& gpu) { return !gpu.retired; }));
}

std::size_t Split::choose_side() {
  const Side& cpu = sides_[kCpu];
  const bool unknown = !cpu.fit.is_calibrated() || round() > cpu.last_round + kMaxRoundsWithoutCpu;
  if (setup_.use_cpu && unknown && cpu.running == 0 && pieces_ % 2 == 1) return kCpu;

  std::size_t chosen = kCpu;
  const auto load = [](const Side& gpu) { return std::pair(gpu.running, gpu.last_round); };
  for (std::size_t side = 1; side < sides_.size(); ++side) {
    Side& gpu = sides_[side];
    if (gpu.retired) continue;
    gpu.search.advance(round(), std::max(setup_.threads / gpus(), 1));
    const bool wants = !setup_.use_cpu || gpu.running < gpu.search.drivers();
    if (wants && (chosen == kCpu || load(gpu) < load(sides_[chosen]))) chosen = side;
  }
  return chosen;
}

double Split::duration() const {
  double wanted = kShortestPiece;
  double longest = kLongestPiece;
  double one_item = 0;
  for (const Side& side : sides_) {
    if (!side.fit.is_calibrated() || side.retired) continue;
    wanted = std::max(wanted, kFixedCosts * side.fit.fixed_seconds());
    if (side.search.drivers() == 0) continue;
    longest = std::min(longest, side.fit.seconds_for(static_cast<double>(setup_.most)));
    one_item = std::max(one_item, side.fit.seconds_for(1));
  }
  return std::max(std::min(wanted, longest), one_item);
}

}  // namespace weft
