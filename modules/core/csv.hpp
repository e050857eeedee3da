// Reads and writes comma-separated values (RFC 4180). On input, the separator may also be a
// semicolon or a tab.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace weft::csv {

struct Record {
  std::size_t line = 0;  ///< the line on which the record starts, counted from 1
  std::vector<std::string> cells;
};

/// Splits the text into records, dropping blank lines, a byte-order mark and the spaces around each
/// cell. Throws unless all records have the same number of cells.
std::vector<Record> parse(std::string_view text);

/// Formats `text` as one cell, quoted if need be, and escaped so that a spreadsheet will not take
/// it for a formula.
std::string cell(std::string_view text);

/// Returns the number in a cell, or NaN if the cell is empty or `NA`. Otherwise throws an error
/// that names the line.
double number_in(const Record& record, std::size_t column);

}  // namespace weft::csv
