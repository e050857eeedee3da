#include "tuner/search/search.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>
#include <ranges>
#include <utility>

#include "tuner/search/feature_encoding.hpp"
#include "tuner/search/forecaster.hpp"
#include "tuner/search/random.hpp"

namespace weft::tuner {
namespace {

constexpr std::size_t kOpening = 8;  ///< random trials, where there is no prior
constexpr std::size_t kDrawn = 4096;
constexpr std::size_t kGlanced = 192;  ///< of the drawn points, before each trial
constexpr std::size_t kCarried = 64;   ///< from one shortlist to the next
constexpr std::size_t kClimbers = 4;
constexpr int kClimbs = 3;

double expected_improvement(Forecaster::Belief belief) {
  const double z = (belief.speed - 1) / belief.doubt;
  const double density = std::exp(-z * z / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
  return belief.doubt * (density + z * std::erfc(-z / std::numbers::sqrt2) / 2);
}

class GuidedSearch final : public Search {
 public:
  GuidedSearch(const Territory& territory, std::vector<Prior> priors, std::uint64_t seed)
      : territory_(territory),
        facets_(territory.axes()),
        priors_(std::move(priors)),
        random_(seed),
        blind_(territory, seed),
        drawn_(territory.sample(kDrawn, seed)) {
    for (const Prior& prior : priors_) {
      for (const Point& point : prior.favourites) favourites_.push_back(&node_of(point));
    }
  }

  void tell(const Observation& trial) override {
    blind_.tell(trial);
    Node& node = node_of(trial.point);
    node.cost = trial.cost;
    tried_.insert(std::ranges::upper_bound(tried_, node.cost, {}, &Node::cost), &node);
  }

  std::optional<Proposal> ask() override {
    if (tried_.empty() && !favourites_.empty()) {
      return Proposal{*std::ranges::max(favourites_, {}, [](const Node* node) {
                         return std::reduce(node->site.opinions.begin(), node->site.opinions.end());
                       })->point};
    }
    const bool opening = tried_.size() < (priors_.empty() ? kOpening : 1);
    if (opening || tried_.front()->cost == kFailed) return blind_.ask();
    learn();
    draw_up_shortlist();
    if (shortlist_.empty()) return blind_.ask();
    const Node& best = *shortlist_.front();
    if (best.speed <= 0) return Proposal{*best.point};
    return Proposal{*best.point, *tried_.front()->cost / (best.speed * best.speed)};
  }

 private:
  struct Node {
    const Point* point = nullptr;
    Site site;
    std::optional<double> cost;
    std::optional<std::vector<Node*>> neighbours;
    std::size_t rated_after = 0;  ///< so many trials
    double speed = 0;
    double promise = 0;
  };

  Node& node_of(const Point& point) {
    const auto [entry, is_new] = nodes_.try_emplace(point);
    Node& node = entry->second;
    if (!is_new) return node;
    node.point = &entry->first;
    node.site.place = facets_.place_of(point);
    for (const Prior& prior : priors_) {
      node.site.opinions.push_back(static_cast<float>(prior.speed(point)));
    }
    return node;
  }

  /// What it forecasts is the root of the speed. That bunches the very slow trials, as speed does,
  /// and yet effects that multiply nearly add, as in a logarithm. A failure says only that a place
  /// is no good, so it counts as the slowest success.
  void learn() {
    std::vector<Forecaster::Known> known;
    double speed = 1;
    for (const Node* node : tried_) {
      if (node->cost != kFailed) speed = std::sqrt(*tried_.front()->cost / *node->cost);
      known.push_back({&node->site, speed});
    }
    forecaster_.learn(known, random_);
  }

  /// The territory may be vast, so it rates some points, and climbs from the most promising.
  void draw_up_shortlist() {
    for (Node* node : std::exchange(shortlist_, {})) rate(*node);
    for (Node* node : favourites_) rate(*node);
    for (std::size_t i = 0; i < kGlanced; ++i) rate(node_of(drawn_[glanced_++ % drawn_.size()]));
    std::vector<Node*> climbers = tried_;
    for (int climb = 0; climb < kClimbs; ++climb) {
      for (Node* node : climbers | std::views::take(kClimbers)) rate_neighbours(*node);
      std::ranges::stable_sort(shortlist_, std::greater(), &Node::promise);
      shortlist_.resize(std::min(shortlist_.size(), kCarried));
      climbers = shortlist_;
    }
  }

  void rate_neighbours(Node& node) {
    if (!node.neighbours) {
      node.neighbours.emplace();
      for (const Point& point : territory_.neighbours(*node.point))
        node.neighbours->push_back(&node_of(point));
    }
    for (Node* neighbour : *node.neighbours) rate(*neighbour);
  }

  void rate(Node& node) {
    if (node.cost || std::exchange(node.rated_after, tried_.size()) == tried_.size()) return;
    const Forecaster::Belief belief = forecaster_.at(node.site);
    node.speed = belief.speed;
    node.promise = expected_improvement(belief);
    shortlist_.push_back(&node);
  }

  const Territory& territory_;
  const Facets facets_;
  const std::vector<Prior> priors_;
  std::mt19937_64 random_;
  RandomSearch blind_;
  const std::vector<Point> drawn_;
  std::size_t glanced_ = 0;

  std::map<Point, Node> nodes_;
  std::vector<Node*> favourites_;
  std::vector<Node*> tried_;      ///< the cheapest first
  std::vector<Node*> shortlist_;  ///< the most promising first
  Forecaster forecaster_{facets_.shares()};
};

}  // namespace

std::unique_ptr<Search> make_search(Strategy strategy, const Territory& territory,
                                    std::vector<Prior> priors, std::uint64_t seed) {
  if (strategy != Strategy::guided) return std::make_unique<RandomSearch>(territory, seed);
  return std::make_unique<GuidedSearch>(territory, std::move(priors), seed);
}

}  // namespace weft::tuner
