#include "tuner/exchange/replay.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include <weft/core/error.hpp>

#include "tuner/search/listed_space.hpp"

namespace weft::tuner {
namespace {

Prior prior_from(const Recorded& other, const SearchSpace& search_space) {
  std::vector<Observation> trials;
  bool helps = false;
  for (const Recorded::Entry& entry : other.entries) {
    const auto& [point, cost] = trials.emplace_back(Observation{
        project(settings_at(entry.point, other.axes), search_space.axes()), entry.cost});
    helps |= cost != kFailed && std::ranges::count(point, kAbsent) < std::ssize(point);
  }
  if (!helps) {
    throw Error("the prior {} has no successful trial that shares a setting with the space",
                other.kernel);
  }
  return Prior::of_trials(search_space, trials);
}

}  // namespace

void replay(const Recorded& space, std::span<const Recorded> priors, Strategy strategy,
            std::size_t budget, std::uint64_t seed,
            const std::function<void(const Observation&)>& visit) {
  std::map<Point, double> costs;
  for (const Recorded::Entry& entry : space.entries) costs.emplace(entry.point, entry.cost);
  const auto points = std::views::keys(costs);
  const ListedSpace search_space(space.axes, {points.begin(), points.end()});

  std::vector<Prior> search_priors;
  for (const Recorded& other : priors) search_priors.push_back(prior_from(other, search_space));
  const std::unique_ptr<Search> search =
      make_search(strategy, search_space, std::move(search_priors), seed);
  for (std::size_t spent = 0; spent < budget; ++spent) {
    const std::optional<Search::Proposal> proposal = search->ask();
    if (!proposal) return;
    const Observation trial{proposal->point, costs.at(proposal->point)};
    search->tell(trial);
    visit(trial);
  }
}

}  // namespace weft::tuner
