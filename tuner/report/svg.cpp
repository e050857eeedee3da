#include "tuner/report/svg.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <weft/core/text.hpp>
#include <weft_designs/language/text.hpp>

namespace weft::tuner::svg {
namespace {

constexpr double kWidth = 480;
constexpr double kHeight = 280;
constexpr double kLeft = 84;
constexpr double kRight = kWidth - 28;
constexpr double kTop = 12;
constexpr double kBottom = kHeight - 44;

/// Maps the data's values along one axis to coordinates in the picture.
class Scale {
 public:
  Scale(const Scatter& chart, double Mark::* value, double from, double to, bool linear)
      : from_(from), to_(to) {
    for (const std::vector<Mark>* marks : {&chart.dots, &chart.line}) {
      for (const Mark& mark : *marks) {
        min_ = std::min(min_, mark.*value);
        max_ = std::max(max_, mark.*value);
      }
    }
    logarithmic_ = !linear && min_ > 0 && max_ > 8 * min_;
    const double margin =
        logarithmic_ ? 0 : std::max(max_ - min_, 0.1 * std::abs(max_) + 1e-12) / 20;
    min_ = logarithmic_ ? min_ / 1.15 : min_ - margin;
    max_ = logarithmic_ ? max_ * 1.15 : max_ + margin;
  }

  double operator()(double value) const {
    const double share = logarithmic_ ? std::log(value / min_) / std::log(max_ / min_)
                                      : (value - min_) / (max_ - min_);
    return from_ + share * (to_ - from_);
  }

  /// Returns a few round values within the range.
  std::vector<double> ticks() const {
    std::vector<double> ticks;
    if (logarithmic_) {
      const double decades = std::log10(max_ / min_);
      const int stride = static_cast<int>(decades / 5) + 1;
      for (auto power = static_cast<int>(std::floor(std::log10(min_))); power <= std::log10(max_);
           power += stride) {
        ticks.push_back(std::pow(10, power));
        if (decades < 2.5) ticks.push_back(3 * std::pow(10, power));
      }
    } else {
      const double rough = (max_ - min_) / 5;
      const double unit = std::pow(10, std::floor(std::log10(rough)));
      const double step = unit * (rough > 5 * unit ? 10 : rough > 2 * unit ? 5 : 2);
      for (int i = 0; i < 8; ++i) ticks.push_back((std::floor(min_ / step) + i) * step);
    }
    std::erase_if(ticks, [&](double tick) { return tick < min_ || tick > max_; });
    return ticks;
  }

 private:
  double from_;
  double to_;
  double min_ = HUGE_VAL;
  double max_ = -HUGE_VAL;
  bool logarithmic_ = false;
};

std::string text_at(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format(R"(<text x="{:.0f}" y="{:.0f}" text-anchor="{}">{}</text>)", x, y, anchor,
                     escaped(text));
}

std::string label_of(const Dimension& dimension, double value) {
  return dimension.label ? dimension.label(value) : fmt::format("{:g}", value);
}

/// Breaks the text at blanks, into lines that leave room for a note on their right.
std::vector<std::string> wrapped(std::string_view text) {
  constexpr std::size_t kMaxLetters = 60;
  std::vector<std::string> lines;
  for (const std::string_view word : parts_of(text, ' ')) {
    if (lines.empty() || lines.back().size() + word.size() > kMaxLetters) lines.emplace_back();
    lines.back().append(word) += ' ';
  }
  return lines;
}

std::string framed(double height, const std::string& body) {
  return fmt::format(R"(<svg role="img" viewBox="0 0 {} {}">{}</svg>)", kWidth, height, body);
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char letter : designs::printable(text)) {
    if (std::string_view("&<>\"'").find(letter) == std::string_view::npos) {
      safe += letter;
    } else {
      safe += fmt::format("&#{};", static_cast<int>(letter));
    }
  }
  return safe;
}

std::string Scatter::draw() const {
  const Scale across(*this, &Mark::x, kLeft, kRight, x_is_a_count);
  const Scale up(*this, &Mark::y, kBottom, kTop, false);
  std::string body;
  for (const double tick : across.ticks()) {
    body += fmt::format(R"(<path class="grid" d="M{:.0f} {}V{}"/>)", across(tick), kTop, kBottom);
    body += text_at(across(tick), kBottom + 16, "middle", label_of(x, tick));
  }
  for (const double tick : up.ticks()) {
    body += fmt::format(R"(<path class="grid" d="M{} {:.0f}H{}"/>)", kLeft, up(tick), kRight);
    body += text_at(kLeft - 6, up(tick) + 4, "end", label_of(y, tick));
  }
  body += text_at((kLeft + kRight) / 2, kHeight - 6, "middle", x.title);
  body += fmt::format(R"svg(<g transform="rotate(-90)">{}</g>)svg",
                      text_at(-(kTop + kBottom) / 2, 12, "middle", y.title));
  for (const Mark& dot : dots) {
    body += fmt::format(
        R"(<circle class="c{}" cx="{:.1f}" cy="{:.1f}" r="{}"><title>{}</title></circle>)",
        dot.colour, across(dot.x), up(dot.y), dot.colour == 0 ? 2.5 : 4.5, escaped(dot.hint));
  }
  std::string points;
  for (const Mark& mark : line) points += fmt::format("{:.1f},{:.1f} ", across(mark.x), up(mark.y));
  return framed(kHeight, body + fmt::format(R"(<polyline points="{}"/>)", points));
}

std::string bars(const std::vector<Bar>& all) {
  constexpr double kRow = 18;
  constexpr double kStart = 210;
  constexpr double kLongest = 160;
  std::string body;
  double y = 4;
  for (const auto& [label, length, value, colour] : all) {
    const double width = std::max(kLongest * length, 1.0);
    body += fmt::format(
        R"(<g><title>{}</title>{}<rect class="c{}" x="{}" y="{}" width="{:.1f}" height="12"/>{}</g>)",
        escaped(label), text_at(kStart - 6, y + 10, "end", label), colour, kStart, y, width,
        text_at(kStart + width + 6, y + 10, "start", value));
    y += kRow;
  }
  return framed(y, body);
}

std::string error_bars(const std::vector<Interval>& all, std::string_view axis_title) {
  constexpr double kLine = 13;
  Scatter extent{.dots = {{1, 0}}};
  for (const Interval& each : all) {
    extent.dots.push_back({each.value, 0});
    if (std::isfinite(each.high))
      extent.dots.insert(extent.dots.end(), {{each.low, 0}, {each.high, 0}});
  }
  const Scale across(extent, &Mark::x, 12, kWidth - 12, false);
  std::string rows;
  double y = 0;
  for (const auto& [label, value, low, high, note, colour] : all) {
    rows += text_at(kWidth - 2, y + kLine, "end", note);
    for (const std::string& line : wrapped(label)) rows += text_at(2, y += kLine, "start", line);
    y += 19;
    const bool bounded = std::isfinite(high);
    if (bounded) {
      rows += fmt::format(R"(<path class="bar c{}" d="M{:.1f} {}v8m0 -4H{:.1f}m0 -4v8"/>)", colour,
                          across(low), y - 13, across(high));
    }
    rows += fmt::format(R"(<circle class="c{}{}" cx="{:.1f}" cy="{}" r="4"/>)", colour,
                        bounded ? "" : " hollow", across(value), y - 9);
    rows += fmt::format(R"(<path class="grid" d="M0 {}H{}"/>)", y, kWidth);
  }
  std::string axis = fmt::format(R"(<path class="axis" d="M{:.1f} 0V{}"/>)", across(1), y);
  for (const double tick : across.ticks()) {
    axis += fmt::format(R"(<path class="grid" d="M{:.1f} 0V{}"/>)", across(tick), y);
    axis += text_at(across(tick), y + 14, "middle", fmt::format("{:g}", tick));
  }
  return framed(y + 34, axis + rows + text_at(kWidth / 2, y + 29, "middle", axis_title));
}

std::string legend(const std::vector<std::pair<int, std::string>>& meanings) {
  std::string text = R"(<p class="legend">)";
  for (const auto& [colour, meaning] : meanings)
    text += fmt::format(R"(<span><b class="c{}">&#9679;</b> {}</span> )", colour, escaped(meaning));
  return text + "</p>";
}

}  // namespace weft::tuner::svg
