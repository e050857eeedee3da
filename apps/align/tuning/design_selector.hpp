// Chooses a job's design from its features, and then follows its input as that drifts.
#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include <weft/pipeline/online_tuner.hpp>

#include "align/mapping/design_space.hpp"
#include "tuner/store/adviser.hpp"

namespace gpualign {

struct TuningRequest {
  std::filesystem::path store;  ///< none, if it is empty
  bool learn = false;           ///< add what the job measures to the store
  bool fixed = false;           ///< use the design's default point throughout
};

/// How a job came by its design.
struct DesignHistory {
  std::string source = "default";  ///< or "store", or "shipped table"
  std::string first;               ///< the settings that it started with
  std::string last;
  std::size_t rivals = 0;  ///< the other points that it tried
};

/// All of a job's threads share it. One of them, the scout, times its batches and tries rivals on a
/// few. The others use the leader.
class DesignSelector {
 public:
  using Warn = std::function<void(const std::string&)>;

  /// A store that cannot be read or written gives only a warning. `has_gpu` is asked only if the
  /// best design needs one. The first two arguments must outlive it.
  DesignSelector(const TuningRequest& request, const DesignSpace& design_space,
                 weft::Features features, const std::function<bool()>& has_gpu, Warn warn);

  /// Designs are numbered from 0, which is the one chosen. A reference stays good.
  const weft::Design& design(std::size_t number);
  std::size_t leader();

  // For the scout.
  std::size_t next();
  void record(double seconds, std::size_t bases);

  DesignHistory history();

  /// Stores the job's measurements, if that was asked for.
  void learn(const std::vector<std::string>& files, const weft::Report& report);

 private:
  struct Entry {
    weft::designs::Point point;
    weft::Design design;
    std::vector<double> costs;  ///< over that of design 0, from each round
  };

  void choose(const weft::Features& features, const std::function<bool()>& has_gpu);
  std::size_t number_of(const weft::designs::Point& point);
  std::optional<std::size_t> rival(std::size_t leader, std::size_t nth);

  const TuningRequest& request_;
  const DesignSpace& design_space_;
  const Warn warn_;
  const weft::Traits traits_;
  weft::designs::Space space_;
  std::optional<weft::tuner::Advice> advice_;
  bool store_is_sound_ = true;

  std::mutex mutex_;
  std::deque<Entry> entries_;
  weft::OnlineTuner tuner_{0, std::bind_front(&DesignSelector::rival, this)};
  double seconds_ = 0;  ///< of the scout under design 0
  double batches_ = 0;
};

}  // namespace gpualign
