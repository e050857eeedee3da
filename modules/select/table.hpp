#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <weft/select/traits.hpp>

namespace weft {

/// The run times of several designs on several inputs. As CSV it has a row for each input, and a
/// column for each feature and for each design.
struct Table {
  static constexpr std::string_view kNameColumn = "input";

  struct Row {
    std::string input;
    Traits traits;
    std::vector<double> times;     ///< of each design; NaN if it was not run, infinite if it failed
    std::vector<double> modelled;  ///< by the machine model; may be empty, and is not in the CSV

    /// The first word of the input's name. Inputs of one family are similar in kind.
    std::string_view family() const { return std::string_view(input).substr(0, input.find(' ')); }

    /// Returns the index of the fastest design.
    std::size_t winner() const;
  };

  /// The designs' names; in Weft's own tables, each is a list of settings, and the default is
  /// first.
  std::vector<std::string> designs;
  std::vector<Row> rows;

  /// Parses CSV. `features` names the feature columns; if it is empty, they are the columns whose
  /// names start with a prefix from traits.hpp. Throws if the text is malformed.
  static Table parse(std::string_view text, const std::vector<std::string>& features = {});

  /// Reads the columns named in `features` from each row of a CSV, and ignores its other columns.
  static std::vector<Traits> parse_queries(std::string_view text,
                                           const std::vector<std::string>& features);

  std::string text() const;

  /// Returns the names of the features that occur in any row, in alphabetical order.
  std::vector<std::string> features() const;

  /// Returns a copy without the features that `known` lacks.
  Table seen_by(const Traits& known) const;

  /// Returns a copy with only the designs at the indexes `kept`, in that order.
  Table with_designs(const std::vector<std::size_t>& kept) const;
};

}  // namespace weft
