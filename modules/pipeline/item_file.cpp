#include <weft/pipeline/item_file.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <span>

#include <weft/core/csv.hpp>
#include <weft/core/error.hpp>
#include <weft/core/text.hpp>

namespace weft::lanes {
namespace {

template <class T>
std::optional<T> parsed(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  T number{};
  const auto [end, fault] = std::from_chars(text.begin(), text.end(), number);
  return fault == std::errc{} && end == text.end() ? std::optional(number) : std::nullopt;
}

bool is_header(const csv::Record& row, std::span<const bool> is_text) {
  bool any_name = false;
  for (std::size_t column = 0; column < is_text.size(); ++column) {
    if (is_text[column]) continue;
    const std::string& cell = row.cells[column];
    if (cell.empty() || cell.find_first_of("0123456789+-.") == 0 || parsed<double>(cell))
      return false;
    any_name = true;
  }
  return any_name;
}

}  // namespace

ItemCells::ItemCells(const std::string& file, std::span<const bool> is_text)
    : file_(file), columns_(is_text.size()) {
  const std::string text = contents_of(file);
  std::vector<csv::Record> rows;
  try {
    rows = csv::parse(text);
  } catch (const Error& error) {
    throw Error("{}: {}", file, error.what());
  }
  if (!rows.empty() && rows.front().cells.size() != columns_) {
    throw Error("{}: line {} has {} cells, but the kernel's input has {} members", file,
                rows.front().line, rows.front().cells.size(), columns_);
  }
  for (csv::Record& row :
       std::span(rows).subspan(!rows.empty() && is_header(rows[0], is_text) ? 1 : 0)) {
    lines_.push_back(row.line);
    std::ranges::move(row.cells, std::back_inserter(cells_));
  }
  if (cells_.empty()) throw Error("{} holds no items", file);
}

std::string_view ItemCells::take() { return cells_[next_++]; }

std::vector<std::string_view> ItemCells::take_list() {
  std::vector<std::string_view> list = parts_of(take(), ' ');
  std::erase(list, "");
  return list;
}

double ItemCells::real(std::string_view text) const {
  if (const auto number = parsed<double>(text)) return *number;
  refuse(text, "a number");
}

std::int64_t ItemCells::integer(std::string_view text, std::int64_t least,
                                std::int64_t most) const {
  const auto number = parsed<std::int64_t>(text);
  if (number && *number >= least && *number <= most) return *number;
  refuse(text, fmt::format("a whole number from {} to {}", least, most));
}

std::uint64_t ItemCells::natural(std::string_view text, std::uint64_t most) const {
  if (const auto number = parsed<std::uint64_t>(text); number && *number <= most) return *number;
  refuse(text, fmt::format("a whole number from 0 to {}", most));
}

void ItemCells::refuse(std::string_view text, const std::string& wanted) const {
  const std::size_t cell = next_ - 1;
  throw Error("{}: line {}, column {}: '{:.40}' is not {}", file_, lines_[cell / columns_],
              cell % columns_ + 1, text.substr(0, text.find_first_of("\r\n")), wanted);
}

}  // namespace weft::lanes
