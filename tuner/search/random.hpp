#pragma once

#include <set>

#include "tuner/search/search.hpp"

namespace weft::tuner {

/// Proposes the points of a space in a random order, and skips those that were already tried.
class RandomSearch final : public Search {
 public:
  RandomSearch(const SearchSpace& space, std::uint64_t seed) : space_(space), seed_(seed) {}

  std::optional<Proposal> ask() override {
    for (;; ++next_) {
      if (next_ == drawn_.size()) drawn_ = space_.sample(2 * next_ + 64, seed_);
      if (next_ == drawn_.size()) return std::nullopt;
      if (taken_.insert(drawn_[next_]).second) return Proposal{drawn_[next_]};
    }
  }

  void tell(const Observation& trial) override { skip(trial.point); }
  void skip(const Point& point) { taken_.insert(point); }

 private:
  const SearchSpace& space_;
  const std::uint64_t seed_;
  std::vector<Point> drawn_;
  std::size_t next_ = 0;
  std::set<Point> taken_;
};

}  // namespace weft::tuner
