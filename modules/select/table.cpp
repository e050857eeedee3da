#include <weft/select/table.hpp>

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <ranges>
#include <set>
#include <span>
#include <tuple>

#include <weft/core/csv.hpp>
#include <weft/core/error.hpp>

namespace weft {
namespace {

using Columns = std::map<std::size_t, std::string>;

std::vector<csv::Record> with_header(std::string_view text) {
  std::vector<csv::Record> records = csv::parse(text);
  if (records.empty()) throw Error("it is empty");
  std::set<std::string_view> seen;
  for (const std::string& name : records.front().cells) {
    if (!name.empty() && !seen.insert(name).second) throw Error("two columns are named '{}'", name);
  }
  return records;
}

Columns columns_named(const std::vector<std::string>& names,
                      const std::vector<std::string>& header) {
  Columns columns;
  for (const std::string& name : names) {
    auto found = std::ranges::find(header, name);
    if (found == header.end()) {
      found = std::ranges::find_if(header, [&](const std::string& title) {
        return strcasecmp(title.c_str(), name.c_str()) == 0;
      });
    }
    if (found == header.end()) {
      throw Error("it has no column '{}'; it has {:.400}", name,
                  fmt::to_string(fmt::join(header, ", ")));
    }
    columns[found - header.begin()] = name;
  }
  return columns;
}

Traits traits_in(const csv::Record& record, const Columns& columns) {
  Traits traits;
  for (const auto& [column, name] : columns) {
    const double value = csv::number_in(record, column);
    if (std::isinf(value)) throw Error("line {}: the feature {} is infinite", record.line, name);
    if (!std::isnan(value)) traits[name] = value;
  }
  return traits;
}

/// Whether a column holds only text, such as the names of the inputs.
bool has_no_numbers(std::span<const csv::Record> rows, std::size_t column) {
  return std::ranges::none_of(rows, [&](const csv::Record& row) {
    const char* const text = row.cells[column].c_str();
    char* end = nullptr;
    std::ignore = std::strtod(text, &end);
    return end != text && (*end == '\0' || *end == ',');
  });
}

bool names_a_trait(const std::string& name) {
  return name.find('=') == std::string::npos &&
         (name.starts_with(kOfInput) || name.starts_with(kOfMachine) ||
          name.starts_with(kSurvival));
}

}  // namespace

std::size_t Table::Row::winner() const {
  const auto measured = [](double time) { return std::isnan(time) ? HUGE_VAL : time; };
  return std::ranges::min_element(times, {}, measured) - times.begin();
}

Table Table::parse(std::string_view text, const std::vector<std::string>& features) {
  const std::vector<csv::Record> records = with_header(text);
  const std::vector<std::string>& header = records.front().cells;
  std::vector<std::string> names = features;
  if (names.empty()) std::ranges::copy_if(header, std::back_inserter(names), names_a_trait);
  if (names.empty()) throw Error("none of its columns is named as a feature");
  const Columns of_traits = columns_named(names, header);

  // A column with no name holds the row numbers of a data frame, and is skipped.
  Table table;
  std::vector<std::size_t> of_designs;
  for (std::size_t column = 0; column < header.size(); ++column) {
    const std::string& name = header[column];
    if (of_traits.contains(column) || name.empty() || name == kNameColumn) continue;
    if (records.size() > 1 && has_no_numbers(std::span(records).subspan(1), column)) continue;
    of_designs.push_back(column);
    table.designs.push_back(name);
  }
  if (of_designs.empty()) throw Error("it has no column of times");

  const std::size_t of_names = std::ranges::find(header, kNameColumn) - header.begin();
  for (const csv::Record& record : records | std::views::drop(1)) {
    Row row{of_names < header.size() ? record.cells[of_names] : fmt::format("line {}", record.line),
            traits_in(record, of_traits)};
    for (const std::size_t column : of_designs) {
      const double time = row.times.emplace_back(csv::number_in(record, column));
      if (time <= 0) throw Error("line {}: a time must be above 0, not {}", record.line, time);
    }
    if (std::ranges::any_of(row.times, [](double time) { return std::isfinite(time); })) {
      table.rows.push_back(std::move(row));
    }
  }
  if (table.rows.empty()) throw Error("it has no row of times");
  return table;
}

std::vector<Traits> Table::parse_queries(std::string_view text,
                                         const std::vector<std::string>& features) {
  const std::vector<csv::Record> records = with_header(text);
  const Columns columns = columns_named(features, records.front().cells);
  std::vector<Traits> queries;
  for (const csv::Record& record : records | std::views::drop(1))
    queries.push_back(traits_in(record, columns));
  return queries;
}

std::string Table::text() const {
  const std::vector<std::string> names = features();
  std::string text(kNameColumn);
  for (const std::string& name : names) text += ',' + csv::cell(name);
  for (const std::string& design : designs) text += ',' + csv::cell(design);
  for (const Row& row : rows) {
    text += '\n' + csv::cell(row.input);
    for (const std::string& name : names)
      text += row.traits.contains(name) ? fmt::format(",{:.4g}", row.traits.at(name)) : ",";
    for (const double time : row.times) text += fmt::format(",{:.4g}", time);
  }
  return text + '\n';
}

std::vector<std::string> Table::features() const {
  std::set<std::string> names;
  for (const Row& row : rows) {
    for (const auto& [name, value] : row.traits) names.insert(name);
  }
  return {names.begin(), names.end()};
}

Table Table::seen_by(const Traits& known) const {
  Table table = *this;
  for (Row& row : table.rows)
    std::erase_if(row.traits, [&](const auto& trait) { return !known.contains(trait.first); });
  return table;
}

Table Table::with_designs(const std::vector<std::size_t>& kept) const {
  const auto pick = [&]<class T>(const std::vector<T>& all) {
    std::vector<T> some(all.empty() ? 0 : kept.size());
    for (std::size_t i = 0; i < some.size(); ++i) some[i] = all[kept[i]];
    return some;
  };
  Table table{pick(designs)};
  for (const Row& row : rows)
    table.rows.push_back({row.input, row.traits, pick(row.times), pick(row.modelled)});
  return table;
}

}  // namespace weft
