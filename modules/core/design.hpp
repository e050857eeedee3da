#pragma once

#include <cstddef>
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

/// A kernel under a name, with its strategies.
struct ModuleDesign {
  std::string name;
  std::string kernel;
  Settings settings;

  bool operator==(const ModuleDesign&) const = default;
};

/// Carries what one module emits on one channel to another module.
struct Link {
  static constexpr Parameter kCapacity{"link.capacity", 1, 1 << 24};

  std::string from;
  std::string channel;
  std::string to;
  std::size_t capacity = 1024;  ///< of the queue, in items
  bool fused = false;           ///< hand each vector straight on, in place of a queue

  bool operator==(const Link&) const = default;
};

/// How items meet lanes and threads: one point of a design space. It never changes an answer.
struct Design {
  std::string name;
  std::vector<ModuleDesign> modules;
  std::vector<Link> links;

  /// Links each stop to the next. A stop is `module`, or `module.channel` to name the way out.
  Design& chain(const std::vector<std::string_view>& stops);

  /// Applies `MODULE.PARAMETER=VALUE`. Choosing an alternate forgets the parameters nested under
  /// the one before. `link` (queue or fused) and `link.capacity` apply to the links into MODULE.
  /// MODULE may itself hold dots: the longest name that fits is meant.
  Design& set(std::string_view setting);

  bool operator==(const Design&) const = default;
};

}  // namespace weft
