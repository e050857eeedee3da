#pragma once

#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include <weft_designs/solver/axes.hpp>
#include <weft_designs/solver/diagrams.hpp>

namespace weft::designs {

/// The points at which statements about a design's parameters hold.
class Facts {
 public:
  using Test = std::function<bool(const Value&)>;

  Facts(const Outline& outline, const Axes& axes, Diagrams& sets)
      : outline_(outline), axes_(axes), sets_(sets) {}

  /// The axis has a value, and it passes.
  Set listed(const Axes::Entry& axis, const Test& passes);

  /// The parameter has this value, be it listed or its fallback.
  Set is(std::size_t module, std::string_view key, std::string_view value);

  /// The points that have all the alternates which the listing is nested in.
  Set under(std::size_t module, const Listing& listing);

  /// The kernel has this parameter, given the module's other ones.
  Set exists(std::size_t module, const Domain& domain);

  /// No variant in use can run under this setting.
  Set excluded(std::size_t module, std::string_view key, std::string_view value);

  /// A comparison that names an unknown feature, or a parameter that does not exist, is neither
  /// true nor false. A clause is broken only where its condition is true and its body false.
  Set keeps(const Clause& clause, const Features& features);

 private:
  struct Truth {
    Set yes = kNoPoints;
    Set no = kNoPoints;
  };

  /// Where something gets its value: from an axis, and at some points from none.
  struct Values {
    const Axes::Entry* axis = nullptr;
    std::vector<std::pair<Value, Set>> unlisted;
  };

  Values values_of(std::size_t module, const Domain& domain);
  Values values_of(const Operand& operand, const Features& features);
  Set takes(const Values& values, const Test& passes);
  Set uses(std::size_t module, std::string_view variant);
  Truth compare(const Condition& comparison, const Features& features);
  Truth truth(const Condition& condition, const Features& features);

  const Outline& outline_;
  const Axes& axes_;
  Diagrams& sets_;
};

}  // namespace weft::designs
