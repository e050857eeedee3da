// Runs a kernel that derives from Items on the caller's inputs and outputs.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

#include <weft/core/error.hpp>
#include <weft/core/items.hpp>
#include <weft/cpu/execute.hpp>

namespace weft {
namespace detail {

template <class K>
concept RaggedKernel = requires { typename K::Value; };

/// A ragged kernel for which an item can be cut in two anywhere, and `combine` of the two parts'
/// outputs gives the output of the whole.
template <class K>
concept Combinable = RaggedKernel<K> && requires(typename K::Output output) {
  { K::combine(output, output) } -> std::same_as<typename K::Output>;
};

inline void cut_evenly(Extent whole, std::uint64_t count, std::vector<Extent>& pieces) {
  const auto edge = [&](std::uint64_t piece) {
    return whole.begin + static_cast<std::uint32_t>(piece * whole.size() / count);
  };
  for (std::uint64_t i = 0; i < count; ++i) pieces.push_back({edge(i), edge(i + 1)});
}

/// Adds a `per_vector` variant and the DivisibleKernel interface to a combinable kernel. A piece of
/// a ragged item is itself an item, so the kernel's own code can spread one item across a vector,
/// and merge_path can spread it across threads.
template <Combinable K>
struct Divided : K {
  using Part = typename K::Output;

  static std::vector<Variant> variants() {
    std::vector<Variant> both = K::variants();
    both.push_back(both.front());
    both.back().name = kPerVector;
    return both;
  }

  Shape shape(ItemIndex item) const { return {this->inputs[item].size(), K::shape(item).width}; }

  void run(ItemList items, const Schedule& schedule, Counters& counters) const {
    if (schedule.variant != kPerVector) return K::run(items, schedule, counters);
    std::vector<Extent> pieces;
    for (const ItemIndex item : items) cut(this->inputs[item], pieces);
    const std::vector<Part> parts = run_pieces(pieces, schedule, counters);
    std::span<const Part> rest = parts;
    for (const ItemIndex item : items) {
      const std::size_t count = pieces_of(this->inputs[item]);
      join(item, rest.first(count));
      rest = rest.subspan(count);
    }
  }

  Part run_part(ItemIndex item, std::uint32_t begin, std::uint32_t end,
                const Schedule& /*schedule*/, Counters& counters) const {
    std::vector<Extent> pieces;
    cut({this->inputs[item].begin + begin, this->inputs[item].begin + end}, pieces);
    return fold(run_pieces(pieces, {}, counters));
  }

  void join(ItemIndex item, std::span<const Part> parts) const {
    this->outputs[item] = fold(parts);
  }

 private:
  /// An item is cut into at most 16 pieces, the lanes of the widest vector. The number is the same
  /// on every SIMD target, so that floating-point results are rounded the same way.
  static std::uint64_t pieces_of(Extent whole) { return std::clamp(whole.size(), 1U, 16U); }

  static void cut(Extent whole, std::vector<Extent>& pieces) {
    cut_evenly(whole, pieces_of(whole), pieces);
  }

  std::vector<Part> run_pieces(std::span<const Extent> pieces, const Schedule& schedule,
                               Counters& counters) const {
    std::vector<Part> parts(pieces.size());
    K kernel = *this;
    kernel.inputs = pieces;
    kernel.outputs = parts;
    kernel.run(binning::one_bin(pieces.size()).order, schedule, counters);
    return parts;
  }

  static Part fold(std::span<const Part> parts) {
    return std::accumulate(parts.begin() + 1, parts.end(), parts.front(), K::combine);
  }
};

template <class K>
struct Scheduled {
  using Type = K;
};

template <Combinable K>
struct Scheduled<K> {
  using Type = Divided<K>;
};

/// Points a kernel at a batch of inputs. Items that are plain values are always read in place.
template <class In>
struct Layout {
  void present(std::span<const In> items, Inputs<In>& kernel) { kernel.inputs = items; }
};

/// Ragged items are read in place if they are contiguous, and are otherwise copied into one array.
template <class T>
class Layout<std::span<const T>> {
 public:
  using Item = std::span<const T>;

  void present(std::span<const Item> items, Inputs<Item>& kernel) {
    extents_.resize(items.size());
    std::size_t total = 0;
    const T* next = items.empty() ? nullptr : items.front().data();
    bool in_place = true;
    for (std::size_t i = 0; i < items.size(); ++i) {
      in_place &= items[i].data() == next;
      next = items[i].data() + items[i].size();
      extents_[i].begin = static_cast<std::uint32_t>(total);
      extents_[i].end = static_cast<std::uint32_t>(total += items[i].size());
    }
    if (total > kMaxValues) {
      throw Error("a kernel takes at most {} values at a time, and its queue holds {}", kMaxValues,
                  total);
    }
    kernel.inputs = extents_;
    kernel.values = in_place && total > 0 ? items.front().data() : packed(items, total);
  }

 private:
  /// The maximum number of values in a batch: a gather's index is signed, and counts 32-bit words.
  static constexpr std::size_t kMaxValues =
      std::numeric_limits<std::int32_t>::max() / std::max<std::size_t>(sizeof(T) / 4, 1);

  const T* packed(std::span<const Item> items, std::size_t total) {
    copies_.resize(total + 1);
    auto next = copies_.begin();
    for (const Item item : items) next = std::ranges::copy(item, next).out;
    return copies_.data();
  }

  std::vector<Extent> extents_;
  std::vector<T> copies_;
};

}  // namespace detail

/// Runs the kernel K on one batch at a time, and reuses its working memory from batch to batch.
template <class K>
class ItemRunner {
 public:
  static std::vector<Variant> variants() { return Scheduled::variants(); }

  Counters operator()(std::span<const typename K::Input> inputs,
                      std::span<typename K::Output> outputs, const typename K::Context& context,
                      const Schedule& schedule) {
    if (inputs.size() != outputs.size()) {
      throw Error("there are {} inputs, but room for {} outputs", inputs.size(), outputs.size());
    }
    Scheduled kernel;
    layout_.present(inputs, kernel);
    kernel.outputs = outputs;
    kernel.context = context;
    return execute(kernel, schedule);
  }

 private:
  using Scheduled = typename detail::Scheduled<K>::Type;

  detail::Layout<typename K::Input> layout_;
};

}  // namespace weft
