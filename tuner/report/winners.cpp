#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tuner/predict/assess.hpp"
#include "tuner/report/figures.hpp"
#include "tuner/report/svg.hpp"

namespace weft::tuner {
namespace {

/// Returns a few designs that together are nearly the best on every row, since many winners differ
/// only by noise. It greedily adds the design that helps most, while that gains at least 1% on
/// average.
std::vector<std::size_t> few_that_suffice(const Table& table) {
  std::vector<std::size_t> chosen;
  std::vector<double> losses(table.rows.size(), 1e3);
  while (chosen.size() < svg::kColours) {
    std::vector<double> gains(table.designs.size());
    for (std::size_t row = 0; row < losses.size(); ++row) {
      for (std::size_t i = 0; i < gains.size(); ++i)
        gains[i] += std::max(losses[row] - slowdown_in(table.rows[row], i), 0.0);
    }
    const auto best = std::ranges::max_element(gains);
    if (*best < 0.01 * static_cast<double>(losses.size())) break;
    chosen.push_back(best - gains.begin());
    for (std::size_t row = 0; row < losses.size(); ++row)
      losses[row] = std::min(losses[row], slowdown_in(table.rows[row], chosen.back()));
  }
  return chosen;
}

/// A rule that chooses the design `below` if the feature is less than the threshold, and otherwise
/// the design `above`.
struct Rule {
  std::string feature;
  double threshold = 0;
  std::size_t below = 0;
  std::size_t above = 0;
  double gain = 1;  ///< its speed-up over the best single design
};

double value_in(const Table::Row& row, const std::string& feature) {
  return row.traits.contains(feature) ? row.traits.at(feature) : 0;
}

Rule best_rule(const Table& table, const std::string& feature) {
  Rule best{feature};
  for (const Table::Row& pivot : table.rows) {
    const double threshold = value_in(pivot, feature);
    std::vector<double> below(table.designs.size());
    std::vector<double> above = below;
    std::vector<double> all = below;
    for (const Table::Row& row : table.rows) {
      for (std::size_t i = 0; i < all.size(); ++i) {
        (value_in(row, feature) < threshold ? below : above)[i] += slowdown_in(row, i);
        all[i] += slowdown_in(row, i);
      }
    }
    const auto low = std::ranges::min_element(below);
    const auto high = std::ranges::min_element(above);
    const double gain =
        std::exp((std::ranges::min(all) - *low - *high) / static_cast<double>(table.rows.size()));
    if (gain > best.gain) {
      best = {feature, threshold, static_cast<std::size_t>(low - below.begin()),
              static_cast<std::size_t>(high - above.begin()), gain};
    }
  }
  return best;
}

char letter_of(std::size_t design) { return static_cast<char>('A' + design); }

}  // namespace

std::string winners_figures(const Table& table) {
  const Table few = table.with_designs(few_that_suffice(table));
  std::vector<Rule> rules;
  for (const std::string& feature : few.features()) rules.push_back(best_rule(few, feature));
  std::ranges::stable_sort(rules, std::greater(), &Rule::gain);

  std::string legend = "<ul>";
  for (std::size_t i = 0; i < few.designs.size(); ++i) {
    const std::string changes =
        changes_of(settings_in(few.designs[i]), settings_in(table.designs.front()));
    legend += fmt::format(R"(<li><b class="c{}">{}</b> <code>{}</code>)", i + 1, letter_of(i),
                          svg::escaped(changes.empty() ? "the default" : changes));
  }
  legend += "</ul>";
  const char* const title = "Which design wins where";
  if (rules.size() < 2 || few.designs.size() < 2)
    return figure(title, legend, "One design serves all the inputs in the store.");

  svg::Scatter chart{{rules[0].feature}, {rules[1].feature}};
  for (const Table::Row& row : few.rows) {
    chart.dots.push_back({value_in(row, rules[0].feature), value_in(row, rules[1].feature),
                          static_cast<int>(row.winner()) + 1, row.input});
  }
  std::vector<svg::Bar> bars;
  for (const auto& [feature, threshold, below, above, gain] : rules) {
    if (gain < 1.005) break;
    bars.push_back({fmt::format("{} < {:.4g}", feature, threshold),
                    (gain - 1) / (rules[0].gain - 1),
                    fmt::format("{}, else {}: +{:.0f}%", letter_of(below), letter_of(above),
                                100 * (gain - 1))});
  }
  return figure(title, chart.draw() + legend,
                "Each dot is an input, in the colour of its best design.") +
         figure("The features that decide it", svg::bars(bars),
                "The speed that one test of a feature gains, on these inputs, over the best single "
                "design.");
}

}  // namespace weft::tuner
