// Comma-separated values, as RFC 4180 has them. Semicolons or tabs may stand for the commas.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace weft::csv {

struct Record {
  std::size_t line = 0;  ///< where it starts, from 1
  std::vector<std::string> cells;
};

/// Blank lines, a byte-order mark and the spaces around a cell are dropped. Throws unless all
/// records have as many cells.
std::vector<Record> parse(std::string_view text);

/// Text as a cell, which a spreadsheet will not take for a formula.
std::string cell(std::string_view text);

/// Throws, naming the line, unless the cell holds a number. An empty one, and NA, give NaN.
double number_in(const Record& record, std::size_t column);

}  // namespace weft::csv
