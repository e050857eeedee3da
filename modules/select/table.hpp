#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <weft/select/traits.hpp>

namespace weft {

/// What some designs took on some inputs. As CSV it has a row for each input, and a column for each
/// feature and for each design.
struct Table {
  static constexpr std::string_view kNameColumn = "input";

  struct Row {
    std::string input;
    Traits traits;
    std::vector<double> times;     ///< of each design; NaN if it was not run, infinite if it failed
    std::vector<double> modelled;  ///< by the machine model; may be empty, and is not in the CSV

    /// The first word of its name.
    std::string_view family() const { return std::string_view(input).substr(0, input.find(' ')); }

    /// The design that took least.
    std::size_t winner() const;
  };

  std::vector<std::string> designs;  ///< in Weft's own tables, settings, with the default first
  std::vector<Row> rows;

  /// If no `features` are named, they are the columns that are named as traits. Throws at a
  /// mistake.
  static Table parse(std::string_view text, const std::vector<std::string>& features = {});

  /// The rows of a CSV that has these columns, and any others.
  static std::vector<Traits> parse_queries(std::string_view text,
                                           const std::vector<std::string>& features);

  std::string text() const;

  /// All that any row has, in alphabetical order.
  std::vector<std::string> features() const;

  /// Without the features that `known` lacks.
  Table seen_by(const Traits& known) const;

  /// With these of its designs, in this order.
  Table with_designs(const std::vector<std::size_t>& kept) const;
};

}  // namespace weft
