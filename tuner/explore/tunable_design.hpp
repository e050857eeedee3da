#pragma once

#include <weft/select/model.hpp>

#include "tuner/explore/live_space.hpp"
#include "tuner/explore/subject.hpp"
#include "tuner/explore/tunable.hpp"

namespace weft::tuner {

/// A design on one input, with the machine model and the predictor to guide its search.
class TunableDesign final : public Tunable {
 public:
  /// Makes the input's workload. `subject`, `options` and `machine` must outlive this.
  TunableDesign(const Subject& subject, const Input& input, const SearchOptions& options,
                const Machine& machine);

  Study study() const override { return study_; }
  const SearchSpace& space() const override { return space_; }
  Executor& executor() override { return executor_; }
  std::vector<Point> starts() const override;
  std::vector<Prior> priors(const Study& study, std::span<const Study> others) const override;
  std::vector<Settings> hints(const Study& study, std::span<const Study> others) const override;

  /// Returns the design's default under the point's thread count and SIMD target.
  std::optional<Settings> default_for(const Settings& point) const override;

  bool build_model(const Settings& point, Traits& traits) override;
  std::optional<double> modelled(const Point& point) const override;

 private:
  const Subject& subject_;
  const SearchOptions& options_;
  const Machine& machine_;
  const double start_time_;
  const Workload workload_;
  const LiveSpace space_;
  DesignExecutor executor_;
  const Study study_;
  std::optional<Model> model_;
};

}  // namespace weft::tuner
