#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <weft_designs/language/outline.hpp>

namespace weft::designs {

/// The parameters and clauses of a program, with their names looked up. They are written as in a
/// design, but a parameter belongs to no module, and may have any name and any values.
class ParameterList {
 public:
  /// The alternate that a nested parameter is listed in.
  struct Parent {
    std::size_t parameter;
    std::size_t value;
  };

  struct Entry {
    std::string name;
    std::vector<Value> values;  ///< either all are numbers, or none is
    std::optional<Parent> parent;
  };

  /// Adds the parameters, and then the clauses. Throws at a name that is listed twice or is
  /// unknown, or at a comparison of things that cannot be compared.
  void add(const syntax::Parameters& parameters);

  /// Parses and adds `text`. Errors in it are reported as being in the file `origin`.
  void add(std::string origin, std::string text);

  /// Adds the clause `require NAME RELATION VALUE` for each `NAME=VALUE` in `settings`.
  void require(std::string origin, std::string settings, std::string_view relation);

  const std::vector<Entry>& entries() const { return entries_; }

  /// Returns the list in the solver's form: one module, whose parameters' keys are their indexes.
  /// The solver gives names such as `block` and `device` a meaning that they lack here.
  Outline outline() const;

 private:
  void list(const syntax::Assignment& assignment, std::optional<Parent> parent);
  Condition resolve(const syntax::Expression& expression) const;
  const Entry* find(std::string_view name) const;
  const Entry& entry_at(const syntax::Word& name) const;
  Operand operand_at(const syntax::Word& word, const Entry& subject) const;

  std::vector<Entry> entries_;
  std::vector<Clause> clauses_;
};

}  // namespace weft::designs
