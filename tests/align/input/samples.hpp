#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <optional>
#include <ostream>
#include <random>
#include <string>
#include <string_view>
#include <vector>
#include <weft/core/error.hpp>

#include "align/input/read_source.hpp"

namespace gpualign::testing {

struct Record {
  std::string name;
  std::string bases;
  std::string qualities;

  bool operator==(const Record&) const = default;
  friend std::ostream& operator<<(std::ostream& out, const Record& record) {
    return out << record.name << ' ' << record.bases << ' ' << record.qualities;
  }
};
using Records = std::vector<Record>;

inline constexpr std::size_t kUnlimited = ~std::size_t{0};

inline Records read_all(ReadSource source, std::size_t max_fragments = kUnlimited,
                        std::size_t max_bytes = kUnlimited) {
  Records records;
  for (ReadBatch batch; source.next(batch, max_fragments, max_bytes);) {
    batch.parse();
    for (const Read& read : batch.reads()) {
      records.push_back(
          {std::string(read.name), std::string(read.bases), std::string(read.qualities)});
    }
  }
  return records;
}

inline Records read_all(const std::string& path) { return read_all({path, std::nullopt}); }

/// The message with which `action` is refused, or an empty string if it is not.
template <class Action>
std::string refusal(Action action) {
  try {
    action();
  } catch (const weft::Error& error) {
    return error.what();
  }
  return {};
}

inline ::testing::AssertionResult says(std::string_view message, std::string_view part) {
  if (message.find(part) != std::string_view::npos) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << '"' << message << "\" lacks \"" << part << '"';
}

/// Draws random records, and writes them in any of the ways that leave their meaning alone.
class Sampler {
 public:
  explicit Sampler(unsigned seed) : random_(seed), tidy_(one_in(3)) {}

  std::size_t between(std::size_t least, std::size_t most) {
    return std::uniform_int_distribution(least, most)(random_);
  }
  bool one_in(std::size_t odds) { return between(1, odds) == 1; }

  Record record(std::size_t number, std::size_t min_bases, bool fastq) {
    const std::size_t length = between(min_bases, one_in(4) ? min_bases + 2 : 200);
    return {'n' + draw("abXY09:;,=|._-", between(0, 20)) + "#" + std::to_string(number),
            draw(one_in(2) ? "ACGT" : "ACGTNRYSWKMBDHV", length),
            draw("!+@>5I~", fastq ? length : 0)};
  }

  std::string file(const Records& records, bool fastq, std::string_view name_suffix = "") {
    std::string text = dressed() ? "\xEF\xBB\xBF" : "";
    if (dressed()) text += line_end();
    for (const Record& record : records) {
      std::string title = record.name + std::string(name_suffix);
      if (one_in(3)) title += one_in(2) ? " a comment/1" : "\tBC:Z:ACGT \xC3\xA9";
      text += (fastq ? "@" : ">") + title + line_end();
      text += wrapped(respelled(record.bases));
      if (!fastq) continue;
      text += '+' + (dressed() ? title : "") + line_end();
      text += wrapped(record.qualities);
    }
    if (text.ends_with('\n') && one_in(2)) text.pop_back();
    return text;
  }

 private:
  bool dressed() { return !tidy_ && one_in(4); }

  std::string draw(std::string_view letters, std::size_t length) {
    std::string text(length, ' ');
    for (char& letter : text) letter = letters[between(0, letters.size() - 1)];
    return text;
  }

  std::string line_end() {
    std::string end = dressed() ? draw(" \t", between(1, 3)) : "";
    end += dressed() ? "\r\n" : "\n";
    return dressed() ? end + line_end() : end;
  }

  std::string respelled(std::string bases) {
    for (char& base : bases) {
      if (base == 'T' && dressed()) base = 'U';
      if (dressed()) base = static_cast<char>(base - 'A' + 'a');
      if (base == 'N' && dressed()) base = '.';
    }
    return bases;
  }

  std::string wrapped(const std::string& text) {
    if (text.empty() || !dressed()) return text + line_end();
    const std::size_t width = between(1, text.size());
    std::string lines;
    for (std::size_t start = 0; start < text.size(); start += width) {
      lines += text.substr(start, width) + line_end();
    }
    return lines;
  }

  std::mt19937 random_;
  bool tidy_;
};

}  // namespace gpualign::testing
