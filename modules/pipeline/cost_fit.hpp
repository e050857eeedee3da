#pragma once

namespace weft {

/// What a piece of work takes on some device: a fixed cost, and its items over a rate. The line
/// runs through the recent full pieces, and small probes say where it starts. A regression would do
/// worse, since full pieces are all of about one size.
class CostFit {
 public:
  /// At first pieces grow, until one is long enough to tell the rate from the fixed cost.
  bool is_calibrated() const { return calibrated_; }

  /// No piece will have more items than `most`.
  void calibrate(double items, double seconds, double most);
  void record_full(double items, double seconds);
  void record_probe(double items, double seconds);

  double fixed_seconds() const { return fixed_; }
  double seconds_per_item() const { return (seconds_ - fixed_) / items_; }
  double seconds_for(double items) const { return fixed_ + items * seconds_per_item(); }

  /// In items a second, with the fixed cost.
  double throughput() const { return items_ / seconds_; }

  /// The size of a piece that should take so long, or of the next step of calibration.
  double items_in(double seconds) const;

 private:
  double intercept_with(double items, double seconds) const;

  double fixed_ = 0;
  double items_ = 0;  ///< of a full piece
  double seconds_ = 0;
  bool calibrated_ = false;
};

}  // namespace weft
