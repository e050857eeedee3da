// The two kinds of chart in a report. All text that is given to them stays text.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace weft::tuner::svg {

/// Fit for HTML, in an element or in an attribute.
std::string escaped(std::string_view text);

struct Dimension {
  std::string title;
  std::function<std::string(double)> label;  ///< of a tick; a plain number by default
};

struct Mark {
  double x;
  double y;
  int colour = 0;  ///< 0 is grey, and 1 to kColours are not
  std::string hint;
};

inline constexpr int kColours = 5;

/// An axis is logarithmic if its values are positive and spread widely, unless `x_is_a_count`.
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

}  // namespace weft::tuner::svg
