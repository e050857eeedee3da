// The registry's entry for a lane kernel. The kernel may have these static functions for the tuner:
//
//   generate(std::size_t size, std::uint64_t seed)  a typical batch: a std::vector or a TestBatch
//   load(const std::string& file)                   the same, from a file; by default it is CSV
//   Output reference(Input [, const Context&])      a definition other than the kernel at one lane
//   bool agree(Output got, Output expected)         a tolerance, in place of equal members
#pragma once

#include <any>
#include <array>
#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include <weft/lanes/test_batch.hpp>
#include <weft/pipeline/array_ports.hpp>
#include <weft/pipeline/item_file.hpp>
#include <weft/pipeline/lane_module.hpp>
#include <weft/pipeline/oracle.hpp>

namespace weft::lanes {
namespace detail {

/// Equal members, where one NaN counts as equal to another.
struct SameNumbers {
  template <class T>
  bool operator()(const T& a, const T& b) const {
    if constexpr (HasMembers<T>) {
      return [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
        return ((*this)(std::get<kIndex>(members_of(a)), std::get<kIndex>(members_of(b))) && ...);
      }(MemberIndexes<T>{});
    } else {
      return a == b || (a != a && b != b);  // NOLINT(misc-redundant-expression)
    }
  }
};

template <class K, class T>
std::unique_ptr<Recording> make_recording() {
  const auto agree = [](const T& got, const T& expected) {
    if constexpr (requires { K::agree(got, expected); }) {
      return K::agree(got, expected);
    } else {
      return SameNumbers{}(got, expected);
    }
  };
  return std::make_unique<weft::detail::RecordingOf<T, decltype(agree)>>(agree);
}

template <class K>
void run_one_by_one(const LaneBatch<K>& batch, CpuSink<K>& sink, ItemList items,
                    const Schedule& /*schedule*/, Counters& /*counters*/) {
  for (const ItemIndex item : items) run_one(batch.kernel, batch.inputs, item, sink);
}

/// Calls the kernel's own `reference`.
template <class K>
class ReferenceModule final : public Stage<typename K::Input, Channel<OutputOf<K>>> {
 public:
  explicit ReferenceModule(const std::any& context)
      : context_(weft::detail::context_of<K>(context)) {}

 private:
  void fire(std::span<typename K::Input> inputs) override {
    for (const auto& input : inputs) {
      if constexpr (requires { K::reference(input); }) {
        this->emit(K::reference(input));
      } else {
        this->emit(K::reference(input, context_));
      }
    }
  }

  const K::Context& context_;
};

template <class K>
std::unique_ptr<Module> make_reference(const std::any& context, const Schedule& schedule) {
  if constexpr (requires { K::reference; }) {
    return std::make_unique<ReferenceModule<K>>(context);
  } else {
    return std::make_unique<LaneModule<K>>(context, schedule, run_one_by_one<K>);
  }
}

template <class In>
TestBatch<In> as_test_batch(std::vector<In> items) {
  return {std::move(items)};
}

template <class In, class Context>
TestBatch<In, Context> as_test_batch(TestBatch<In, Context> batch) {
  return batch;
}

template <class K, class Batch>
Sample sample_from(Batch batch) {
  const auto shared = std::make_shared<Batch>(std::move(batch));
  Sample sample = sample_of<typename K::Input>(shared);
  if constexpr (kHasShapes<K>) {
    std::vector<std::size_t> lengths;
    lengths.reserve(shared->items.size());
    for (const auto& item : shared->items) lengths.push_back(shape_of<K>(item).cost());
    sample.features = Features::of(lengths);
  }
  return sample;
}

/// Without the kernel's own `load`, the items come from the file, and the context from `generate`.
template <class K>
Sample load_sample(const std::string& file) {
  if constexpr (requires { K::load; }) {
    return sample_from<K>(as_test_batch(K::load(file)));
  } else if constexpr (std::same_as<typename K::Context, NoContext>) {
    TestBatch<typename K::Input> batch;
    read_items(file, batch);
    return sample_from<K>(std::move(batch));
  } else if constexpr (requires { K::generate; }) {
    auto batch = K::generate(0, 1);
    read_items(file, batch);
    return sample_from<K>(std::move(batch));
  } else {
    throw Error(
        "{} has a context, which a file of items cannot give: it needs `load` or `generate`",
        type_name(typeid(K)));
  }
}

/// What entry_of knows of a kernel's type. The library makes the entry from it, so that this code
/// is not compiled again for each kernel.
struct Description {
  const std::type_info& kernel;
  const std::type_info& input;
  std::vector<Port> (*channels)();
  std::span<std::unique_ptr<Recording> (*const)()> recorders;
  std::span<const Parameter> parameters;
  Demand of_step;
  bool sizes_known;
  std::unique_ptr<Module> (*make)(const std::any&, const Schedule&);
  std::unique_ptr<Module> (*make_reference)(const std::any&, const Schedule&);
  Sample (*load)(const std::string&);
  std::shared_ptr<const ArrayPorts> arrays;
  Sample (*generate)(std::size_t, std::uint64_t) = nullptr;
  std::vector<SampleSpec> (*suite)() = nullptr;
};

KernelEntry entry_from(const Description& description, std::int64_t targets);

template <class K, class... Each>
constexpr auto recorders_of(std::type_identity<std::tuple<Each...>> /*channels*/) {
  static_assert(!(has_leaf<typename Each::Item, IsNotNumber{}>() || ...) &&
                    !(std::same_as<typename Each::Item, bool> || ...),
                "an output is a number other than bool, or a std::array or a struct of numbers");
  return std::array{&make_recording<K, typename Each::Item>...};
}

template <class K, class... Each>
auto array_ports_of(std::type_identity<std::tuple<Each...>> /*channels*/) {
  return arrays::ports_of<K>({arrays::lane_output_port<typename Each::Item>()...});
}

}  // namespace detail

/// `targets` are those that the kernel is compiled for, as a set of Highway's bits.
template <class K>
KernelEntry entry_of(std::int64_t targets) {
  static_assert(
      form_count<K>() >= 1 && form_count<K>() <= 64,
      "a parameter with no member must list its values, as in {\"unroll\", {1, 2, 4}}, and "
      "all such parameters may have at most 64 combinations");
  static constexpr auto kRecorders =
      detail::recorders_of<K>(std::type_identity<typename K::Channels>{});
  static constexpr auto kParameters = parameters_of<K>();
  detail::Description description{
      .kernel = typeid(K),
      .input = typeid(typename K::Input),
      .channels = LaneModule<K>::channels,
      .recorders = kRecorders,
      .parameters = kParameters,
      .of_step = {K::kOperationsPerStep, K::kBytesPerStep},
      .sizes_known = kHasShapes<K>,
      .make = [](const std::any& context, const Schedule& schedule) -> std::unique_ptr<Module> {
        return std::make_unique<LaneModule<K>>(context, schedule, run_on_simd<K>);
      },
      .make_reference = detail::make_reference<K>,
      .load = detail::load_sample<K>,
      .arrays = detail::array_ports_of<K>(std::type_identity<typename K::Channels>{})};
  if constexpr (requires { K::generate; }) {
    description.generate = [](std::size_t size, std::uint64_t seed) {
      return detail::sample_from<K>(detail::as_test_batch(K::generate(size, seed)));
    };
  }
  if constexpr (requires { K::suite; }) description.suite = K::suite;
  return detail::entry_from(description, targets);
}

}  // namespace weft::lanes
