#include <weft/search.hpp>

#include <fmt/ranges.h>

#include <set>
#include <utility>

#include <weft/core/error.hpp>

#include "tuner/search/parameter_space.hpp"
#include "tuner/search/search.hpp"

namespace weft {

struct Tuner::State {
  State(const designs::ParameterList& list, std::uint64_t seed) : space(list) {
    std::vector<tuner::Prior> priors;
    if (std::optional<tuner::Prior> prior = space.preferences())
      priors.push_back(std::move(*prior));
    search = make_search(tuner::Strategy::guided, space, std::move(priors), seed);
  }

  const tuner::ParameterSpace space;
  std::unique_ptr<tuner::Search> search;
  bool asked = false;
  std::set<tuner::Point> told;
  std::optional<Result> best;
};

Tuner::Tuner(std::string_view space, std::uint64_t seed) : Tuner({}, space, seed) {}

Tuner::Tuner(const std::vector<Choice>& choices, std::string_view clauses, std::uint64_t seed) {
  designs::syntax::Parameters given;
  for (const auto& [name, values] : choices) {
    auto& alternates = given.assignments.emplace_back(designs::syntax::Word{name}).alternates;
    for (const std::string& value : values) alternates.push_back({{'"' + value + '"'}});
  }
  designs::ParameterList list;
  list.add(given);
  list.add("space", std::string(clauses));
  state_ = std::make_unique<State>(list, seed);
}

Tuner::Tuner(Tuner&&) noexcept = default;
Tuner& Tuner::operator=(Tuner&&) noexcept = default;
Tuner::~Tuner() = default;

std::optional<Settings> Tuner::ask() {
  const tuner::ParameterSpace& space = state_->space;
  if (!std::exchange(state_->asked, true) && !state_->told.contains(space.default_point()))
    return tuner::settings_at(space.default_point(), space.axes());
  std::optional<tuner::Search::Proposal> next = state_->search->ask();
  // The search does not know that the default is being measured.
  if (next && next->point == space.default_point()) next = state_->search->ask();
  if (!next) return std::nullopt;
  return tuner::settings_at(next->point, space.axes());
}

void Tuner::tell(const Settings& settings, double cost) {
  if (!(cost > 0)) throw Error("a cost must be above 0, not {}", cost);
  const std::optional<tuner::Point> point = state_->space.find(settings);
  if (!point) throw Error("{} is not a point of the space", settings);
  if (!state_->told.insert(*point).second) throw Error("{} already has a cost", settings);
  state_->search->tell({*point, cost});
  if (cost < (state_->best ? state_->best->cost : kFailed)) state_->best = {settings, cost};
}

const std::optional<Tuner::Result>& Tuner::best() const { return state_->best; }

}  // namespace weft
