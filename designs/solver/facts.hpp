#pragma once

#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include <weft_designs/solver/axes.hpp>
#include <weft_designs/solver/diagrams.hpp>

namespace weft::designs {

/// Turns statements about a design's parameters into the sets of points at which they hold.
class Facts {
 public:
  using Test = std::function<bool(const Value&)>;

  Facts(const Outline& outline, const Axes& axes, Diagrams& sets)
      : outline_(outline), axes_(axes), sets_(sets) {}

  /// The points at which the axis has a value that passes the test.
  Set listed(const Axes::Entry& axis, const Test& passes);

  /// The points at which the parameter has this value, whether listed or by default.
  Set is(std::size_t module, std::string_view key, std::string_view value);

  /// The points that have all the alternates which the listing is nested in.
  Set under(std::size_t module, const Listing& listing);

  /// The points at which the parameter exists, given the module's other parameters.
  Set exists(std::size_t module, const Domain& domain);

  /// The points at which no variant in use can run with this setting.
  Set excluded(std::size_t module, std::string_view key, std::string_view value);

  /// The points that do not break the clause. A comparison that names an unknown feature, or a
  /// parameter that does not exist, is neither true nor false. A clause is broken only where its
  /// condition is true and its body false.
  Set keeps(const Clause& clause, const Features& features);

 private:
  struct Truth {
    Set yes = kNoPoints;
    Set no = kNoPoints;
  };

  /// An operand's values: those of its axis, if it has one, and those that it has at the points
  /// where no axis gives it one.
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
