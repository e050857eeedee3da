#include <weft/core/csv.hpp>
#include <weft/core/text.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>

#include <weft/core/error.hpp>

namespace weft::csv {
namespace {

/// Returns a comma, unless the first line has no comma but has a semicolon or a tab.
char separator_of(std::string_view text) {
  const std::string_view rest = text.substr(std::min(text.find_first_not_of("\r\n"), text.size()));
  const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
  for (const char separator : {',', ';', '\t'}) {
    if (line.find(separator) != std::string_view::npos) return separator;
  }
  return ',';
}

class Scanner {
 public:
  explicit Scanner(std::string_view text)
      : rest_(without_byte_order_mark(text)), separator_(1, separator_of(text)) {}

  bool done() const { return rest_.empty(); }

  Record record() {
    Record record{line_};
    do {
      skip_blanks();
      record.cells.push_back(skip("\"") ? quoted() : bare());
    } while (skip(separator_));
    if (!skip("\r\n") && !skip("\n") && !skip("\r") && !done()) {
      throw Error("line {}: a closing quote must end its cell", line_);
    }
    ++line_;
    return record;
  }

 private:
  bool skip(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  std::string_view take_until(std::size_t end) {
    const std::string_view taken = rest_.substr(0, end);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void skip_blanks() { take_until(rest_.find_first_not_of(blanks_)); }

  std::string bare() {
    const std::string_view text = take_until(rest_.find_first_of(separator_ + "\r\n"));
    return std::string(text.substr(0, text.find_last_not_of(blanks_) + 1));
  }

  std::string quoted() {
    std::string text;
    for (;; text += '"') {
      text += take_until(rest_.find('"'));
      if (!skip("\"")) throw Error("line {}: a quote is never closed", line_);
      if (!skip("\"")) break;
    }
    line_ += std::ranges::count(text, '\n');
    skip_blanks();
    return text;
  }

  std::string_view rest_;
  std::string separator_;
  std::string_view blanks_ = separator_ == "\t" ? " " : " \t";
  std::size_t line_ = 1;
};

}  // namespace

std::vector<Record> parse(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) {
    throw Error("it is not UTF-8 text; it may be UTF-16, or compressed");
  }
  std::vector<Record> records;
  for (Scanner scanner(text); !scanner.done();) {
    Record record = scanner.record();
    if (std::ranges::all_of(record.cells, &std::string::empty)) continue;
    if (!records.empty() && record.cells.size() != records.front().cells.size()) {
      throw Error("line {} has {} cells, but line {} has {}", record.line, record.cells.size(),
                  records.front().line, records.front().cells.size());
    }
    records.push_back(std::move(record));
  }
  return records;
}

std::string cell(std::string_view text) {
  const bool formula = text.find_first_of("=+-@\t\r") == 0;
  if (!formula && text.find_first_of(",;\"\t\r\n") == std::string_view::npos) {
    return std::string(text);
  }
  std::string quoted = formula ? "\"'" : "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

double number_in(const Record& record, std::size_t column) {
  const std::string& text = record.cells[column];
  if (text.empty() || text == "NA") return std::nan("");
  double number = 0;
  const char* const end = text.data() + text.size();
  if (const auto read = std::from_chars(text.data() + (text[0] == '+' ? 1 : 0), end, number);
      read.ec != std::errc{} || read.ptr != end) {
    throw Error("line {}, column {}: '{:.40}' is not a number", record.line, column + 1,
                text.substr(0, text.find_first_of("\r\n")));
  }
  return number;
}

}  // namespace weft::csv
