#include <weft/pipeline/split.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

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

/// A GPU's piece that would have this share of the maximum is made full, so that GPUs of about the
/// same speed all get full pieces.
constexpr double kNearlyFull = 0.75;

constexpr double kForever = std::numeric_limits<double>::infinity();

}  // namespace

std::size_t Split::add_gpu() {
  sides_.emplace_back().search =
      DriverSearch(setup_.fills_gpus ? std::min(kFirstDrivers, setup_.threads) : 1);
  return sides_.size() - 1;
}

void Split::retire(std::size_t side) { sides_[side].retired = true; }

Split::Piece Split::next() {
  Piece piece{.side = choose_side(), .items = setup_.alone};
  Side& side = sides_[piece.side];
  if (gpus() > 0) {
    // Behind another piece, a probe would time the wait.
    const bool undisturbed = piece.side == kCpu || side.running == 0;
    piece.is_probe = !only_fills_gpus() && side.fit.is_calibrated() && undisturbed &&
                     ++side.pieces % kPiecesForEachProbe == 0;
    const double items = items_for(piece.side);
    piece.items = std::max(std::lround(piece.is_probe ? items * kProbeShare : items), 1L);
    piece.drivers = side.search.drivers();
  }
  side.last_round = round();
  ++side.running;
  ++side.held;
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
    const int max_drivers = std::max(setup_.threads / gpus(), 1);
    gpu.search.advance(round(), setup_.fills_gpus ? std::min(max_drivers, kMaxHeld) : max_drivers);
    if (wants_a_driver(gpu) && (chosen == kCpu || load(gpu) < load(sides_[chosen]))) chosen = side;
  }
  return chosen;
}

bool Split::wants_a_driver(const Side& gpu) const {
  if (!setup_.use_cpu) return true;
  return gpu.running < gpu.search.drivers() && (!setup_.fills_gpus || gpu.held < kMaxHeld);
}

double Split::items_for(std::size_t side) const {
  const auto most = static_cast<double>(setup_.most);
  const CostFit& fit = sides_[side].fit;
  if (only_fills_gpus() && !fit.is_calibrated()) return most;
  const double items = std::min(fit.items_in(duration()), most);
  return setup_.fills_gpus && side != kCpu && items > kNearlyFull * most ? most : items;
}

double Split::duration() const {
  double wanted = kShortestPiece;
  double longest = only_fills_gpus() ? kForever : kLongestPiece;
  double one_item = 0;
  for (const Side& side : sides_) {
    if (!side.fit.is_calibrated() || side.retired) continue;
    wanted = std::max(wanted, kFixedCosts * side.fit.fixed_seconds());
    if (side.search.drivers() == 0) continue;
    const double when_full = side.fit.seconds_for(static_cast<double>(setup_.most));
    longest = std::min(longest, when_full);
    if (setup_.fills_gpus && &side != &sides_[kCpu])
      wanted = std::max(wanted, std::min(when_full, max_seconds_to_fill()));
    one_item = std::max(one_item, side.fit.seconds_for(1));
  }
  return std::max(std::min(wanted, longest), one_item);
}

/// The CPU's pieces last as long as a GPU's. They may grow for the GPU's sake only until those of
/// all the threads together hold as many items as a few full pieces.
double Split::max_seconds_to_fill() const {
  const CostFit& cpu = sides_[kCpu].fit;
  if (!cpu.is_calibrated()) return setup_.use_cpu ? 0 : kForever;
  return cpu.seconds_for(static_cast<double>(kFirstDrivers * setup_.most) / setup_.threads);
}

}  // namespace weft
