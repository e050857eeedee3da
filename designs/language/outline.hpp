// A design with its names looked up and its inner designs flattened: all its alternates and
// clauses, before any is solved.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <weft/core/design.hpp>
#include <weft/core/features.hpp>
#include <weft_designs/language/syntax.hpp>
#include <weft_designs/language/vocabulary.hpp>

namespace weft::designs {

/// The alternates that are listed for a parameter at one place.
struct Listing {
  Settings under;  ///< the alternates that it is nested in
  std::vector<Value> values;
};

struct ParameterOutline {
  enum class Origin {
    written,    ///< in this design: each alternate must occur in some point
    inherited,  ///< from a checked inner design: the outer one may rule some alternates out
    pinned,     ///< by a setting: the parameter must exist
  };

  Domain domain;
  std::vector<Listing> listings;  ///< at most one applies at any point
  Origin origin = Origin::written;
};

struct ModuleOutline {
  std::string name;
  std::shared_ptr<const Vocabulary> vocabulary;
  std::vector<ParameterOutline> parameters;
  std::string alias;  ///< its name in a file that was migrated, which settings may use too
  Place place;        ///< where it is declared, or the outermost inner design that holds it

  const ParameterOutline* find(std::string_view key) const;

  /// Adds the parameter, replacing any with the same key.
  void replace(ParameterOutline parameter);

  /// Marks the module's parameters as inherited, and returns the number of their alternates.
  std::size_t inherit();
};

/// A parameter, a feature, or else a value.
struct Operand {
  std::size_t module = 0;
  std::optional<Domain> parameter;
  const Feature* feature = nullptr;
  Value value;
};

struct Condition {
  syntax::Connective connective = syntax::Connective::none;
  std::vector<Condition> operands;
  Operand left;
  std::string relation;
  Operand right;
};

struct Clause {
  Place place;
  bool required = true;
  Condition body;
  std::optional<Condition> condition;
};

/// A module that reads a column or an arena which no module upstream of it writes.
struct UnwrittenRead {
  Place place;
  std::string message;
};

struct Outline {
  std::string name;
  Place place;
  std::vector<ModuleOutline> modules;
  std::vector<Link> links;  ///< one into a named output goes to `output.NAME`
  std::vector<Clause> clauses;
  std::string input_type;
  std::vector<Port> outputs;
  std::size_t nesting = 0;              ///< how deep other designs are nested in this one
  std::shared_ptr<const Outline> base;  ///< the design that it gives new settings to, if any
  /// If set, the design runs only inside another design, whose modules supply the writer.
  std::optional<UnwrittenRead> unwritten_read;

  /// Splits `MODULE.PARAMETER`. Throws if there is no such module, or no such parameter.
  std::pair<std::size_t, Domain> parameter_at(std::string_view path, const Place& where) const;

  /// Whether `other` is this design's base, directly or through other bases.
  bool derives_from(const Outline& other) const;

  /// The index of the module that the input is linked to.
  std::size_t entry() const;
};

/// The designs that another design may use as modules, by name.
using Library = std::map<std::string, std::shared_ptr<const Outline>, std::less<>>;

}  // namespace weft::designs
