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

/// The number of random trials at the start, if there is no prior.
constexpr std::size_t kInitialTrials = 8;
/// The number of random points that are drawn once, as a pool.
constexpr std::size_t kPoolSize = 4096;
/// The number of the pool's points that are rated before each trial.
constexpr std::size_t kRatedFromPool = 192;
/// The number of rated points that are kept for the next trial.
constexpr std::size_t kShortlistSize = 64;
/// Hill climbing takes kClimbSteps steps, each from the best kClimbWidth points.
constexpr std::size_t kClimbWidth = 4;
constexpr int kClimbSteps = 3;

double expected_improvement(Forecaster::Estimate estimate) {
  const double z = (estimate.speed - 1) / estimate.deviation;
  const double density = std::exp(-z * z / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
  return estimate.deviation * (density + z * std::erfc(-z / std::numbers::sqrt2) / 2);
}

class GuidedSearch final : public Search {
 public:
  GuidedSearch(const SearchSpace& space, std::vector<Prior> priors, std::uint64_t seed)
      : space_(space),
        encoding_(space.axes()),
        priors_(std::move(priors)),
        random_(seed),
        random_search_(space, seed),
        pool_(space.sample(kPoolSize, seed)) {
    for (const Prior& prior : priors_) {
      for (const Point& point : prior.suggestions) suggestions_.push_back(&node_of(point));
    }
  }

  void tell(const Observation& trial) override {
    random_search_.tell(trial);
    Node& node = node_of(trial.point);
    node.cost = trial.cost;
    tried_.insert(std::ranges::upper_bound(tried_, node.cost, {}, &Node::cost), &node);
  }

  std::optional<Proposal> ask() override {
    ++asks_;
    std::optional<Proposal> proposal = choose();
    if (!proposal) return std::nullopt;
    random_search_.skip(proposal->point);
    node_of(proposal->point).proposed = true;
    return proposal;
  }

 private:
  struct Node {
    const Point* point = nullptr;
    EncodedPoint encoded;
    std::optional<double> cost;
    std::optional<std::vector<Node*>> neighbours;
    bool proposed = false;
    std::size_t rated_at = 0;  ///< the value of `asks_` when it was last rated
    double speed = 0;
    double improvement = 0;
  };

  std::optional<Proposal> choose() {
    if (tried_.empty() && asks_ == 1 && !suggestions_.empty()) {
      return Proposal{*std::ranges::max(suggestions_, {}, [](const Node* node) {
                         return std::reduce(node->encoded.prior_speeds.begin(),
                                            node->encoded.prior_speeds.end());
                       })->point};
    }
    const bool starting = tried_.size() < (priors_.empty() ? kInitialTrials : 1);
    if (starting || tried_.front()->cost == kFailed) return random_search_.ask();
    learn();
    update_shortlist();
    if (shortlist_.empty()) return random_search_.ask();
    const Node& best = *shortlist_.front();
    if (best.speed <= 0) return Proposal{*best.point};
    return Proposal{*best.point, *tried_.front()->cost / (best.speed * best.speed)};
  }

  Node& node_of(const Point& point) {
    const auto [entry, is_new] = nodes_.try_emplace(point);
    Node& node = entry->second;
    if (!is_new) return node;
    node.point = &entry->first;
    node.encoded.features = encoding_.encode(point);
    for (const Prior& prior : priors_) {
      node.encoded.prior_speeds.push_back(static_cast<float>(prior.speed(point)));
    }
    return node;
  }

  /// Trains the forecaster on the square root of each trial's relative speed. Like speed itself,
  /// the root puts the very slow trials close together; like a logarithm, it makes effects that
  /// multiply nearly additive. A failed trial has no speed, so it counts as the slowest success.
  void learn() {
    std::vector<Forecaster::Measurement> known;
    double speed = 1;
    for (const Node* node : tried_) {
      if (node->cost != kFailed) speed = std::sqrt(*tried_.front()->cost / *node->cost);
      known.push_back({&node->encoded, speed});
    }
    forecaster_.learn(known, random_);
  }

  /// The space may be too large to rate every point. So this rates some points, and then
  /// hill-climbs: first from the fastest trials, then from the greatest expected improvements.
  void update_shortlist() {
    for (Node* node : std::exchange(shortlist_, {})) rate(*node);
    for (Node* node : suggestions_) rate(*node);
    for (std::size_t i = 0; i < kRatedFromPool; ++i)
      rate(node_of(pool_[next_in_pool_++ % pool_.size()]));
    std::vector<Node*> frontier = tried_;
    for (int climb = 0; climb < kClimbSteps; ++climb) {
      for (Node* node : frontier | std::views::take(kClimbWidth)) rate_neighbours(*node);
      std::ranges::stable_sort(shortlist_, std::greater(), &Node::improvement);
      shortlist_.resize(std::min(shortlist_.size(), kShortlistSize));
      frontier = shortlist_;
    }
  }

  void rate_neighbours(Node& node) {
    if (!node.neighbours) {
      node.neighbours.emplace();
      for (const Point& point : space_.neighbours(*node.point))
        node.neighbours->push_back(&node_of(point));
    }
    for (Node* neighbour : *node.neighbours) rate(*neighbour);
  }

  void rate(Node& node) {
    if (node.cost || node.proposed || std::exchange(node.rated_at, asks_) == asks_) return;
    const Forecaster::Estimate estimate = forecaster_.at(node.encoded);
    node.speed = estimate.speed;
    node.improvement = expected_improvement(estimate);
    shortlist_.push_back(&node);
  }

  const SearchSpace& space_;
  const FeatureEncoding encoding_;
  const std::vector<Prior> priors_;
  std::mt19937_64 random_;
  RandomSearch random_search_;
  const std::vector<Point> pool_;
  std::size_t next_in_pool_ = 0;
  std::size_t asks_ = 0;

  std::map<Point, Node> nodes_;
  std::vector<Node*> suggestions_;
  std::vector<Node*> tried_;      ///< sorted by cost, lowest first
  std::vector<Node*> shortlist_;  ///< sorted by expected improvement, greatest first
  Forecaster forecaster_{encoding_.shares()};
};

}  // namespace

std::unique_ptr<Search> make_search(Strategy strategy, const SearchSpace& space,
                                    std::vector<Prior> priors, std::uint64_t seed) {
  if (strategy != Strategy::guided) return std::make_unique<RandomSearch>(space, seed);
  return std::make_unique<GuidedSearch>(space, std::move(priors), seed);
}

}  // namespace weft::tuner
