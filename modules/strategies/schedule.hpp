#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include <weft/core/kernel.hpp>
#include <weft/core/parameter.hpp>
#include <weft/strategies/balancing/equal_cost.hpp>
#include <weft/strategies/balancing/merge_path.hpp>
#include <weft/strategies/balancing/static.hpp>
#include <weft/strategies/balancing/stealing.hpp>
#include <weft/strategies/binning/exact.hpp>
#include <weft/strategies/binning/geometric.hpp>
#include <weft/strategies/binning/none.hpp>
#include <weft/strategies/binning/sorted.hpp>
#include <weft/strategies/binning/windowed.hpp>
#include <weft/strategies/compaction/none.hpp>
#include <weft/strategies/compaction/refill.hpp>
#include <weft/strategies/compaction/repack.hpp>

namespace weft {

// The alternates of each kind of strategy, with the default first. To add a strategy, give it a
// file of its own and list it here.
using Binning = std::variant<binning::Sorted, binning::None, binning::Geometric, binning::Exact,
                             binning::Windowed>;
using Balancing = std::variant<balancing::Stealing, balancing::Static, balancing::EqualCost,
                               balancing::MergePath>;
using Compaction = std::variant<compaction::Refill, compaction::None, compaction::Repack>;

/// Returns every alternate of a kind, each with its default parameters.
template <class Kind>
std::vector<Kind> alternates() {
  return []<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
    return std::vector<Kind>{Kind(std::in_place_index<kIndex>)...};
  }(std::make_index_sequence<std::variant_size_v<Kind>>{});
}

template <class Kind>
std::string_view name_of(const Kind& alternate) {
  return std::visit([](const auto& strategy) { return strategy.kName; }, alternate);
}

/// Calls `visit(Parameter, field)` for each parameter that is nested under an alternate.
template <class Kind, class Visit>
void for_each_parameter(Kind& alternate, Visit visit) {
  std::visit(
      [&](auto& strategy) {
        if constexpr (requires { strategy.parameters(visit); }) strategy.parameters(visit);
      },
      alternate);
}

inline constexpr std::string_view kVariantFrom = "variant.from_";
inline constexpr Parameter kVariantThreshold{"the N of variant.from_N", 0, 1e15};

/// `both` lets a Split send some of the batches to a GPU. Within one graph it means the GPU, if the
/// kernel can run there.
enum class Device { cpu, gpu, both };

inline constexpr std::string_view kDevice = "device";
inline constexpr std::array<std::string_view, 3> kDeviceNames{"cpu", "gpu", "both"};

inline std::string_view name_of(Device device) {
  return kDeviceNames[static_cast<std::size_t>(device)];
}

/// Throws at an unknown name.
Device device_named(std::string_view name);

struct ShapeLog;

/// The strategies that one kernel runs under.
struct Schedule {
  static constexpr Parameter kGrain{"grain", 1, 1e15};
  static constexpr Parameter kBlock{"block", 32, 256};

  std::string variant;  ///< empty for the kernel's first
  /// Items of at least this cost get bins of their own, and this variant.
  std::map<std::uint64_t, std::string> variant_from;
  Binning binning;
  Balancing balancing;
  Compaction compaction;
  std::optional<std::uint64_t> grain;                     ///< overrides the kernel's kGrain
  std::map<std::string, double, std::less<>> parameters;  ///< the variants' numeric parameters
  Settings choices;  ///< the variants' parameters whose values are words
  Device device = Device::cpu;
  std::optional<unsigned> block;  ///< threads in a GPU's block, rounded down to whole warps
  /// Set by `parse` for the consumer of a fused link. It says that the schedule has been checked,
  /// and that the items run in the order they came, on the calling thread.
  bool fused = false;
  ShapeLog* shape_log = nullptr;  ///< if set, `execute` records each batch in it

  /// Reads settings such as `variant.from_4096=per_vector` and `binning.ratio=2`. Throws if
  /// ParameterTable::check refuses them. `fused_input` is for the consumer of a fused link.
  static Schedule parse(const Settings& settings, std::span<const Variant> variants,
                        bool fused_input = false);

  /// Returns settings from which `parse` makes this schedule again.
  Settings settings() const;

  /// Throws unless the kernel has every variant named here, and each value is in its domain.
  void check(std::span<const Variant> variants) const;

  /// The variant for an item of this cost.
  std::string_view variant_at(std::uint64_t cost) const {
    const auto after = variant_from.upper_bound(cost);
    return after == variant_from.begin() ? variant : std::prev(after)->second;
  }

  double value_or(const Parameter& parameter, double fallback) const {
    const auto found = parameters.find(parameter.name);
    return found == parameters.end() ? fallback : found->second;
  }

  template <std::integral T>
  T whole_or(const Parameter& parameter, T fallback) const {
    return static_cast<T>(value_or(parameter, static_cast<double>(fallback)));
  }

  /// Enum's enumerators must be in the order of the parameter's words.
  template <class Enum>
  Enum choice_or(const Parameter& parameter, Enum fallback) const {
    const auto found = choices.find(parameter.name);
    if (found == choices.end()) return fallback;
    return static_cast<Enum>(static_cast<int>(parameter.parse(found->second)));
  }
};

}  // namespace weft
