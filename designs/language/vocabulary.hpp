// The design language's view of a ParameterTable: values know where they were written, and an error
// becomes a Mistake at that place.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <weft/core/registry.hpp>
#include <weft/strategies/parameter_table.hpp>
#include <weft/strategies/schedule.hpp>
#include <weft_designs/language/place.hpp>
#include <weft_designs/language/syntax.hpp>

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

struct NamedKernel {
  syntax::Word name;
  const KernelEntry& entry;
};

/// The parameters, the ports and the columns of a module. If the module chooses among kernels, it
/// has the parameter `kernel`, the variants that they all have, and the parameters of each.
/// `kernel()` is then the first.
class Vocabulary : public ParameterTable {
 public:
  /// Throws unless each kernel can take the place of the first.
  explicit Vocabulary(std::span<const NamedKernel> kernels);

  const std::string& input_type() const { return input_type_; }
  const std::vector<Port>& channels() const { return channels_; }
  const std::vector<ColumnUse>& columns() const { return columns_; }
  bool sizes_known() const { return sizes_known_; }

  /// As `domain`, but it throws a Mistake at `place`.
  Domain domain_at(std::string_view key, const Place& place) const;

  /// Throws unless the value suits each kernel that has this parameter and that `under` allows.
  void check_in_each_kernel(std::string_view key, const Value& value, const Settings& under) const;

 private:
  void add_choice(std::span<const NamedKernel> kernels);

  std::vector<ParameterTable> choices_;  ///< empty for a module of one kernel
  std::string input_type_;
  std::vector<Port> channels_;
  std::vector<ColumnUse> columns_;
  bool sizes_known_;
};

}  // namespace weft::designs
