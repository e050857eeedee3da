// Shares a stream of items between the CPU and GPUs. It has no clock and runs nothing: it is asked
// for the next piece, and told what each took.
//
// A thread that asks becomes a GPU's driver if one lacks any, and otherwise works on the CPU. All
// pieces are sized to take the same time, so the sides keep in step and finish together.
//
// A piece stays in memory until it is released, after the pieces before it. With `fills_gpus`, the
// items that are held are bounded by a multiple of `most` that does not depend on the threads.
#pragma once

#include <cstddef>
#include <vector>

#include <weft/pipeline/cost_fit.hpp>
#include <weft/pipeline/driver_search.hpp>

namespace weft {

/// One thread at a time may use it.
class Split {
 public:
  /// The GPUs are the sides from 1 on.
  static constexpr std::size_t kCpu = 0;

  /// With `fills_gpus`, a GPU starts with this many drivers: one each to copy to it, to run kernels
  /// and to copy back.
  static constexpr int kFirstDrivers = 3;

  /// With `fills_gpus`, the maximum pieces of one GPU that are not yet released. It leaves room for
  /// those that the host is still preparing, or already writing.
  static constexpr int kMaxHeld = 8;

  struct Setup {
    int threads = 1;
    bool use_cpu = true;
    std::size_t alone = 1 << 12;  ///< the items in a piece, while the CPU has no GPU beside it
    std::size_t most = 1 << 16;   ///< in any piece
    bool fills_gpus = false;      ///< the fastest GPU's pieces should have `most` items
  };

  struct Piece {
    std::size_t side = kCpu;
    std::size_t items = 0;
    int drivers = 0;        ///< that its GPU had at the time
    bool is_probe = false;  ///< a small one, for the fixed cost
  };

  explicit Split(Setup setup) : setup_(setup), sides_(1) {}

  /// Returns its side.
  std::size_t add_gpu();

  /// It gets no more pieces. When the last is gone, the CPU is used in any case.
  void retire(std::size_t side);

  /// If the CPU may not be used, it is for the caller to keep to kMaxHeld pieces for each GPU.
  Piece next();

  /// Every piece comes back, with the items that it really had, and its time with all transfers.
  void record(const Piece& piece, double seconds);

  /// Every piece is released after it is recorded, when its memory is free again.
  void release(const Piece& piece) { --sides_[piece.side].held; }

  /// For one thread, among as many as the side now has.
  const CostFit& fit_of(std::size_t side) const { return sides_[side].fit; }

 private:
  struct Side {
    CostFit fit;
    DriverSearch search;
    int running = 0;
    int held = 0;
    std::size_t pieces = 0;
    std::size_t last_round = 0;
    bool retired = false;
  };

  std::size_t round() const { return pieces_ / setup_.threads; }
  bool only_fills_gpus() const { return setup_.fills_gpus && !setup_.use_cpu; }
  int gpus() const;
  std::size_t choose_side();
  bool wants_a_driver(const Side& gpu) const;
  double items_for(std::size_t side) const;
  double duration() const;
  double max_seconds_to_fill() const;

  Setup setup_;
  std::vector<Side> sides_;
  std::size_t pieces_ = 0;
};

}  // namespace weft
