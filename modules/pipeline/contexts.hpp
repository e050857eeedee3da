#pragma once

#include <any>
#include <map>
#include <string>
#include <string_view>

#include <weft/core/design.hpp>

namespace weft {

/// A context for each module, to give to a Graph in place of one pointer for them all:
///
///   Graph<In, Out> graph(design, kernels, Contexts().set("coarse", &small).set("fine", &large));
class Contexts {
 public:
  /// Sets the pointer for the modules that are given none of their own.
  Contexts& set_default(std::any pointer);

  /// The name of an inner design stands for all its modules.
  Contexts& set(std::string module, std::any pointer);

  /// A graph's context as Contexts. It may be Contexts, their address, or one pointer for all the
  /// modules. Throws if they name a module that the design lacks.
  static Contexts from(const std::any& given, const Design& design);

  const std::any& of(std::string_view module) const;

 private:
  std::any shared_;
  std::map<std::string, std::any, std::less<>> own_;
};

}  // namespace weft
