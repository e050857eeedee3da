#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <weft/core/parameter.hpp>

namespace weft {

/// The two ends of every design. They are linked like modules, and never declared.
inline constexpr std::string_view kInput = "input";
inline constexpr std::string_view kOutput = "output";

/// The name of a module's only channel.
inline constexpr std::string_view kOnlyChannel = "out";

/// The parameter that says how items enter a module, and its two values.
inline constexpr std::string_view kLink = "link";
inline constexpr std::string_view kQueue = "queue";
inline constexpr std::string_view kFused = "fused";

/// The parameter of a module that chooses among several kernels.
inline constexpr std::string_view kKernel = "kernel";

/// One module of a design: its name, its kernel and its settings.
struct ModuleDesign {
  std::string name;
  std::string kernel;
  Settings settings;

  bool operator==(const ModuleDesign&) const = default;
};

/// The limits of a feedback link, which bound the time and the memory that its loop takes for one
/// batch. A batch that exceeds either is an error.
struct Feedback {
  static constexpr std::string_view kName = "feedback";
  static constexpr Parameter kRounds{"rounds", 1, 1e9};
  static constexpr Parameter kItems{"items", 1, 4e9};

  std::size_t rounds = 1024;                 ///< the most rounds in which the link carries items
  std::size_t items = std::size_t{1} << 24;  ///< the most items that it carries in one round

  bool operator==(const Feedback&) const = default;
};

/// Carries what one module emits on one channel to another module.
struct Link {
  static constexpr Parameter kKind = Parameter::one_of(kLink, "queue fused");
  static constexpr Parameter kCapacity{"link.capacity", 1, 1 << 24};
  /// A fused link hands over this many items at a time. That is few enough to stay in the L1 cache,
  /// and enough for the consumer to refill its lanes and to prefetch, which one vector is not.
  static constexpr std::size_t kFusedItems = 256;

  std::string from;
  std::string channel;
  std::string to;
  std::size_t capacity = 1024;  ///< the most items that the queue holds
  bool fused = false;           ///< the consumer runs items as they come, with no plan
  /// Set if the link leads back upstream. It is then never fused.
  std::optional<Feedback> feedback;

  /// As a design file writes it: `from -> to` or `from.channel -> to`.
  std::string text() const;

  bool operator==(const Link&) const = default;
};

/// Whether a setting's key belongs to the links into a module, and not to its kernel.
inline bool is_link_key(std::string_view key) {
  return key == kLink || key == Link::kCapacity.name;
}

/// A graph of modules with one value for each setting: one point of a design space. The settings
/// decide how items are spread over lanes and threads, and never change an answer.
struct Design {
  std::string name;
  std::vector<ModuleDesign> modules;
  std::vector<Link> links;

  /// Links each stop to the next. A stop is `module`, or `module.channel` to name the channel that
  /// the link leaves by.
  Design& chain(const std::vector<std::string_view>& stops);

  /// Adds a feedback link. `from` is `module` or `module.channel`.
  Design& feed_back(std::string_view from, std::string_view to, Feedback limits = {});

  /// Applies `MODULE.PARAMETER=VALUE`. Changing a value removes the parameters nested under the old
  /// one. `kernel` replaces the module's kernel. `link` (queue or fused) and `link.capacity` apply
  /// to the links into MODULE; a feedback link takes only the capacity. MODULE may contain dots:
  /// the longest matching name is used.
  Design& set(std::string_view setting);

  bool operator==(const Design&) const = default;
};

}  // namespace weft
