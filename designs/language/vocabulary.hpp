// The design language's view of a ParameterTable: values know where they were written, and an error
// becomes a Mistake at that place.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <weft/core/registry.hpp>
#include <weft/strategies/parameter_table.hpp>
#include <weft/strategies/schedule.hpp>
#include <weft_designs/language/place.hpp>

namespace weft::designs {

using Domain = ParameterDomain;

/// A word or a number. Equal numbers have equal text, however they were written.
struct Value {
  std::string text;
  std::optional<double> number;
  Place place;

  bool operator==(const Value& other) const { return text == other.text; }

  static Value of(double number, const Place& place = {});
};

/// Throws unless `text` is a value of the domain.
Value value_in(const Domain& domain, std::string_view text, const Place& place = {});

/// The parameters, the ports and the columns of a module of one kernel.
class Vocabulary : public ParameterTable {
 public:
  Vocabulary(std::string name, const KernelEntry& entry);

  const std::string& input_type() const { return input_type_; }
  const std::vector<Port>& channels() const { return channels_; }
  const std::vector<ColumnUse>& columns() const { return columns_; }
  bool sizes_known() const { return sizes_known_; }

  /// As `domain`, but it throws a Mistake at `place`.
  Domain domain_at(std::string_view key, const Place& place) const;

 private:
  std::string input_type_;
  std::vector<Port> channels_;
  std::vector<ColumnUse> columns_;
  bool sizes_known_;
};

}  // namespace weft::designs
