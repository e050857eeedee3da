// Draws the report's scatter plots and bar charts as SVG. All text is escaped, so it cannot be read
// as markup.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace weft::tuner::svg {

/// Returns the text escaped for HTML, for use in an element or an attribute.
std::string escaped(std::string_view text);

struct Dimension {
  std::string title;
  std::function<std::string(double)> label;  ///< formats a tick; a plain number by default
};

/// The first few colours. The page's style sheet defines them all.
enum Colour { kGrey, kBlue, kOrange, kGreen };

struct Mark {
  double x;
  double y;
  int colour = 0;  ///< 0 for grey, or a colour from 1 to kColours
  std::string hint;
};

inline constexpr int kColours = 5;

/// A scatter plot with an optional line. An axis is logarithmic if its values are positive and span
/// a wide range, except that x is always linear if `x_is_a_count`.
struct Scatter {
  Dimension x;
  Dimension y;
  std::vector<Mark> dots;
  std::vector<Mark> line;
  bool x_is_a_count = false;

  std::string draw() const;
};

struct Bar {
  std::string label;
  double length;  ///< from 0 to 1
  std::string value;
  int colour = 1;
};

std::string bars(const std::vector<Bar>& all);

/// A ratio with its confidence interval. `high` is infinite if it has none.
struct Interval {
  std::string label;
  double value;
  double low;
  double high;
  std::string note;
  int colour;
};

/// Draws a row for each interval, on an axis that is marked at 1.
std::string error_bars(const std::vector<Interval>& all, std::string_view axis_title);

/// Returns HTML that says what each colour means.
std::string legend(const std::vector<std::pair<int, std::string>>& meanings);

}  // namespace weft::tuner::svg
