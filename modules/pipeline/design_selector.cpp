#include <weft/pipeline/design_selector.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include <weft/pipeline/placement.hpp>

namespace weft {
namespace {

double geometric_mean_of(const std::vector<double>& costs) {
  double sum = 0;
  for (const double cost : costs) sum += std::log(cost);
  return std::exp(sum / static_cast<double>(costs.size()));
}

}  // namespace

// If the design uses a GPU, the split between the devices adapts, and the design stays.
DesignSelector::DesignSelector(Design first, Rivals rivals)
    : rivals_(demand_of(first) == Device::cpu ? std::move(rivals) : Rivals()) {
  entries_.push_back({std::move(first), {1}});
}

const Design& DesignSelector::design(std::size_t number) const {
  const std::scoped_lock lock(mutex_);
  return entries_[number].design;
}

std::size_t DesignSelector::leader() const {
  const std::scoped_lock lock(mutex_);
  return tuner_.leader();
}

std::size_t DesignSelector::next() const {
  const std::scoped_lock lock(mutex_);
  return tuner_.next();
}

void DesignSelector::record(double seconds, std::size_t work) {
  // Shorter batches cannot be timed well, and do not repay the building of a rival's graph.
  constexpr double kMinBatchSeconds = 5e-4;
  if (work == 0) return;
  const std::scoped_lock lock(mutex_);
  if (tuner_.next() == 0) {
    first_seconds_ += seconds;
    ++first_batches_;
  }
  if (!rivals_ || first_seconds_ < kMinBatchSeconds * first_batches_) return;
  if (const auto round = tuner_.record(seconds / static_cast<double>(work))) {
    const double leaders_cost = geometric_mean_of(entries_[round->leader].relative_costs);
    entries_[round->rival].relative_costs.push_back(round->ratio * leaders_cost);
  }
}

std::vector<DesignSelector::TriedDesign> DesignSelector::tried() const {
  const std::scoped_lock lock(mutex_);
  std::vector<TriedDesign> designs;
  for (const auto& [design, relative_costs] : entries_) {
    TriedDesign& timed = designs.emplace_back(TriedDesign{design});
    if (first_batches_ == 0 || relative_costs.empty()) continue;
    for (const double cost : relative_costs)
      timed.batch_seconds.push_back(cost * first_seconds_ / first_batches_);
    timed.mean_seconds = geometric_mean_of(timed.batch_seconds);
  }
  return designs;
}

std::optional<std::size_t> DesignSelector::rival(std::size_t leader, std::size_t nth) {
  std::optional<Design> design = rivals_(entries_[leader].design, nth);
  if (!design || demand_of(*design) != Device::cpu) return std::nullopt;
  const std::size_t number =
      std::ranges::find(entries_, *design, &Entry::design) - entries_.begin();
  if (number == entries_.size()) entries_.push_back({*std::move(design)});
  return number;
}

}  // namespace weft
