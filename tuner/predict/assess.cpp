#include "tuner/predict/assess.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <weft/core/error.hpp>
#include <weft/select/predictor.hpp>

namespace weft::tuner {
namespace {

std::size_t best_fixed(const Table& table) {
  std::vector<double> sums(table.designs.size());
  for (const Table::Row& row : table.rows) {
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += slowdown_in(row, i);
  }
  return std::ranges::min_element(sums) - sums.begin();
}

}  // namespace

double slowdown_in(const Table::Row& row, std::size_t design) {
  double time = row.times[design];
  if (!std::isfinite(time))
    time =
        std::ranges::max(row.times, {}, [](double each) { return std::isfinite(each) ? each : 0; });
  return std::log(time / row.times[row.winner()]);
}

std::vector<Score> assess(const Table& table) {
  std::set<std::string_view> families;
  for (const Table::Row& row : table.rows) families.insert(row.family());
  if (families.size() < 2)
    throw Error("the store has only one family of inputs; explore with --workload all");

  std::vector<Score> scores{{"k-NN and model", 1}, {"k-NN alone", 1},
                            {"model alone", 1},    {"best fixed", 1},
                            {"default", 1},        {"best fixed in hindsight", 1}};
  const std::size_t in_hindsight = best_fixed(table);
  for (const std::string_view family : families) {
    Table others = table;
    std::erase_if(others.rows, [&](const Table::Row& row) { return row.family() == family; });
    std::set<std::size_t> winners{0};
    for (const Table::Row& row : others.rows) winners.insert(row.winner());
    const std::vector<std::size_t> known(winners.begin(), winners.end());
    others = others.with_designs(known);

    const Predictor with_model(others);
    for (Table::Row& row : others.rows) row.modelled.clear();
    const Predictor alone(others);
    for (const Table::Row& row : table.rows) {
      if (row.family() != family) continue;
      const std::vector modelled = Table{table.designs, {row}}.with_designs(known).rows[0].modelled;
      const std::array picks{
          known[with_model.forecast(row.traits, modelled).best(Forecast::kWorthwhile)],
          known[alone.forecast(row.traits).best(Forecast::kWorthwhile)],
          known[Table::Row{.times = modelled}.winner()],
          known[best_fixed(others)],
          known.front(),
          in_hindsight};
      for (std::size_t i = 0; i < picks.size(); ++i)
        scores[i].share *=
            std::exp(-slowdown_in(row, picks[i]) / static_cast<double>(table.rows.size()));
    }
  }
  return scores;
}

}  // namespace weft::tuner
