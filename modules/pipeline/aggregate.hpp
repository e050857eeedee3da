// Any stage can split an item of the batch, the parent, into elements that carry the parent's index
// in the batch. An Aggregate downstream collects all the elements of each parent: its family.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include <weft/core/error.hpp>
#include <weft/pipeline/stage.hpp>

namespace weft {

/// Elements that take different paths and merge again also need an `ordinal`, their index within
/// the family. Without one they are gathered in order of arrival, which depends on the queues.
template <class T>
concept Element = requires(T element) {
  { element.parent } -> std::convertible_to<std::uint32_t>;
};

/// Calls `gather` once for each parent, in order, with all its elements. If the input is in order,
/// a parent is gathered as soon as an element of the next one arrives. After a merge or a loop, all
/// parents are gathered at the end of the batch. Throws if, with no merge upstream, a parent
/// arrives after a later one.
///
/// Downstream of a loop, a family has its elements from all the rounds. Inside a loop, each round's
/// elements are gathered separately, and parents with no elements are gathered only in round 0.
template <Element In, class... Channels>
class Aggregate : public Stage<In, Channels...> {
 public:
  bool restores_order() const final { return true; }

 protected:
  virtual void gather(std::uint32_t parent, std::span<In> elements) = 0;

  /// Called with one or more whole families, in order, before they are gathered. Override it to
  /// work on many families at once. It may reorder the elements within a family.
  virtual void prepare(std::span<In> /*families*/) {}

  /// Parents below this number are gathered even if none of their elements arrive.
  virtual std::uint32_t expected_parents() const { return 0; }

 private:
  void fire(std::span<In> elements) final {
    if (this->input_in_order()) {
      check_order(elements);
      if (!held_.empty()) {
        const std::span<In> rest = leading(elements, held_.front().parent);
        held_.insert(held_.end(), rest.begin(), rest.end());
        elements = elements.subspan(rest.size());
        if (elements.empty()) return;
        release_all(held_);
        held_.clear();
      }
      const std::uint32_t last = elements.back().parent;
      const auto unfinished = std::ranges::lower_bound(elements, last, {}, &In::parent);
      release_all({elements.begin(), unfinished});
      elements = {unfinished, elements.end()};
    }
    held_.insert(held_.end(), elements.begin(), elements.end());
  }

  void end_batch() final {
    if (!this->input_in_order()) sort_held();
    release_all(held_);
    gather_childless(childless_end());
    held_.clear();
    next_parent_ = 0;
  }

  void check_order(std::span<const In> elements) const {
    std::uint32_t latest = held_.empty() ? 0 : held_.back().parent;
    for (const In& element : elements) {
      const std::uint32_t parent = element.parent;
      if (parent < latest) throw Error("parent {} arrived after parent {}", parent, latest);
      latest = parent;
    }
  }

  void release_all(std::span<In> elements) {
    if (!elements.empty()) prepare(elements);
    while (!elements.empty()) {
      const std::uint32_t parent = elements.front().parent;
      const std::span<In> family = leading(elements, parent);
      gather_childless(std::min(parent, childless_end()));
      gather(parent, family);
      next_parent_ = parent + 1;
      elements = elements.subspan(family.size());
    }
  }

  std::uint32_t childless_end() const { return this->loop_round() == 0 ? expected_parents() : 0; }

  void gather_childless(std::uint32_t end) {
    while (next_parent_ < end) gather(next_parent_++, {});
  }

  static std::span<In> leading(std::span<In> elements, std::uint32_t parent) {
    return {elements.begin(),
            std::ranges::find_if(elements, [&](const In& next) { return next.parent != parent; })};
  }

  /// Parents are usually numbered within a batch, which suits a counting sort.
  void sort_held() {
    constexpr std::size_t kMaxParentsPerElement = 64;
    if (held_.empty()) return;
    const std::size_t parents = std::size_t{std::ranges::max(held_, {}, &In::parent).parent} + 1;
    if (parents > kMaxParentsPerElement * held_.size()) {
      if constexpr (requires { &In::ordinal; }) std::ranges::stable_sort(held_, {}, &In::ordinal);
      std::ranges::stable_sort(held_, {}, &In::parent);
      return;
    }
    ends_.assign(parents, 0);
    for (const In& element : held_) ++ends_[element.parent];
    std::exclusive_scan(ends_.begin(), ends_.end(), ends_.begin(), std::size_t{0});
    unsorted_.swap(held_);
    held_.resize(unsorted_.size());
    for (const In& element : unsorted_) held_[ends_[element.parent]++] = element;
    if constexpr (requires { &In::ordinal; }) {
      for (std::size_t begin = 0; const std::size_t end : ends_) {
        std::ranges::stable_sort(std::span(held_).first(end).subspan(begin), {}, &In::ordinal);
        begin = end;
      }
    }
  }

  std::vector<In> held_;
  std::vector<In> unsorted_;
  std::vector<std::size_t> ends_;
  std::uint32_t next_parent_ = 0;
};

}  // namespace weft
