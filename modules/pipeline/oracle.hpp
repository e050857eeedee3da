// What a Testbed needs to check a kernel: generated input, a reference implementation, and a way to
// compare outputs. The types are erased, because only a plug-in knows its own kernels' types.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <any>
#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <ranges>
#include <string>
#include <vector>

#include <weft/core/features.hpp>
#include <weft/pipeline/stage.hpp>

namespace weft {

struct ArrayPorts;

/// A generated batch.
struct Sample {
  std::function<std::unique_ptr<Module>()> source;  ///< emits the items when its graph is drained
  std::any context;                                 ///< for the graph; `source` keeps it alive
  Features features;
  std::size_t parents = 0;  ///< the length of the graph's columns
};

/// The arguments for one call of `Oracle::generate`. The first word of `name` is the batch's
/// family, such as `power_law`.
struct SampleSpec {
  std::string name;
  std::size_t size = 0;
  std::uint64_t seed = 0;
};

/// Stores the items that reach the output of one graph.
class Recording {
 public:
  virtual ~Recording() = default;
  virtual Module& sink() = 0;

  bool paused = false;  ///< while this is set, items are dropped

  /// Describes the first difference from `expected`, which must record the same type. Returns an
  /// empty string if there is none.
  virtual std::string difference_from(const Recording& expected) const = 0;
};

using Recorder = std::function<std::unique_ptr<Recording>()>;

/// A kernel's hooks for testing and tuning. Any of them may be empty.
struct Oracle {
  std::function<Sample(std::size_t size, std::uint64_t seed)> generate;
  decltype(KernelEntry::make) make_reference;  ///< a step with no variants is its own reference
  std::vector<Recorder> recorders;             ///< for the first channel, or for each
  std::function<Sample(const std::string& file)> load;
  std::function<std::vector<SampleSpec>()> suite;  ///< the batches that are worth tuning for
  std::shared_ptr<const ArrayPorts> arrays;        ///< for running the kernel on plain arrays
};

namespace detail {

template <class T, class Agree>
class RecordingOf final : public Recording, public Stage<T> {
 public:
  explicit RecordingOf(Agree agree) : agree_(agree) {}

  Module& sink() override { return *this; }

  std::string difference_from(const Recording& other) const override {
    const std::vector<T>& expected = static_cast<const RecordingOf&>(other).items_;
    if (items_.size() != expected.size()) {
      return fmt::format("there are {} outputs, but the reference gives {}", items_.size(),
                         expected.size());
    }
    const auto [got, wanted] = std::ranges::mismatch(items_, expected, agree_);
    if (got == items_.end()) return {};
    if constexpr (fmt::is_formattable<T>::value) {
      return fmt::format("output {} is {}, but the reference gives {}", got - items_.begin(), *got,
                         *wanted);
    } else {
      return fmt::format("output {} differs from the reference's", got - items_.begin());
    }
  }

 private:
  void fire(std::span<T> more) override {
    if (paused) return;
    for (const T& item : more) keep(item);
  }

  void keep(const auto& item) { items_.push_back(item); }

  /// Copies the values, because the memory behind a span is freed with its graph.
  template <class Value>
  void keep(const std::span<const Value>& item) {
    const auto copy = std::make_shared<std::vector<Value>>(item.begin(), item.end());
    copies_.push_back(copy);
    items_.push_back(*copy);
  }

  Agree agree_;
  std::vector<T> items_;
  std::vector<std::shared_ptr<void>> copies_;
};

}  // namespace detail

/// Returns a factory of recordings, or an empty function if `agree` cannot compare items of type T.
template <class T, class Agree>
Recorder recorder_of(Agree agree) {
  if constexpr (std::predicate<Agree, const T&, const T&>) {
    return [agree] { return std::make_unique<detail::RecordingOf<T, Agree>>(agree); };
  } else {
    return {};
  }
}

/// Makes a Sample from a workload that has `items`, and a `context` for the graph.
template <class In, class Workload>
Sample sample_of(const std::shared_ptr<Workload>& workload) {
  struct Source final : Stage<In, Channel<In>> {
    explicit Source(const Workload& all) : batch(all) {}
    void fire(std::span<In> /*items*/) override {}
    void end_batch() override {
      for (std::size_t i = 0; i < batch.items.size(); ++i) this->emit(batch.items[i]);
    }
    const Workload& batch;
  };
  Sample sample{[workload] { return std::make_unique<Source>(*workload); }, &workload->context};
  sample.parents = workload->items.size();
  if constexpr (std::convertible_to<decltype((workload->items)), std::span<const In>>) {
    sample.parents = parents_in<In>(workload->items);
  }
  if constexpr (std::ranges::sized_range<In>) {
    sample.features = features_of(workload->items);
  } else {
    sample.features.count = static_cast<double>(workload->items.size());
  }
  return sample;
}

}  // namespace weft
