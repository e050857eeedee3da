#pragma once

namespace weft {

/// A linear model of the time that a device takes for a piece of work (a batch of items): a fixed
/// cost, plus a cost for each item. The line passes through the average of the recent full-sized
/// pieces. Probes, which are much smaller pieces, determine its intercept. A regression would do
/// worse, since full pieces are all of about one size.
class CostFit {
 public:
  /// Until the fit is calibrated, pieces grow. Calibration ends when a piece takes long enough to
  /// separate the cost of each item from the fixed cost.
  bool is_calibrated() const { return calibrated_; }

  /// Records a piece during calibration. `max_items` is the maximum number of items in any piece.
  void calibrate(double items, double seconds, double max_items);
  void record_full(double items, double seconds);
  void record_probe(double items, double seconds);

  double fixed_seconds() const { return fixed_; }
  double seconds_per_item() const { return (seconds_ - fixed_) / items_; }
  double seconds_for(double items) const { return fixed_ + items * seconds_per_item(); }

  /// Items per second in a full piece, including the fixed cost.
  double throughput() const { return items_ / seconds_; }

  /// Returns the number of items that should take `seconds`. During calibration, returns the size
  /// of the next piece to measure.
  double items_in(double seconds) const;

 private:
  double intercept_with(double items, double seconds) const;

  double fixed_ = 0;
  double items_ = 0;  ///< the moving average of a full piece's size
  double seconds_ = 0;
  bool calibrated_ = false;
};

}  // namespace weft
