#include <weft/kernels/smith_waterman/gpu/scan_layout.hpp>

#include <functional>
#include <limits>
#include <numeric>
#include <span>

#include <weft/kernels/smith_waterman/gpu/tiling.hpp>

namespace weft::sw::gpu {
namespace {

/// The queries are dealt to the groups in this order, so no group has more strips than the one
/// before it.
std::vector<std::uint32_t> longest_first(RaggedView<const Symbol> queries) {
  std::vector<std::uint32_t> order(queries.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](auto i) { return queries[i].size(); });
  return order;
}

std::vector<unsigned> count_panels(RaggedView<const Symbol> queries,
                                   std::span<const std::uint32_t> order, ScanShape shape) {
  std::vector<std::size_t> strips_in_group(shape.groups);
  for (std::size_t i = 0; i < order.size(); ++i)
    strips_in_group[i % shape.groups] += parts_of(queries[order[i]].size(), shape.rows);
  std::vector<unsigned> panels_in_pass(parts_of(strips_in_group.front(), shape.strips_in_panel()));
  for (const std::size_t strips : strips_in_group) {
    for (std::size_t pass = 0; pass * shape.strips_in_panel() < strips; ++pass)
      ++panels_in_pass[pass];
  }
  return panels_in_pass;
}

}  // namespace

ScanShape fastest_shape(RaggedView<const Symbol> queries, const ScanConditions& conditions) {
  // Apart from its cells, a column costs a lane about as many instructions as this many rows do.
  constexpr unsigned kOverheadRows = 3;
  // Narrower teams would move too many bytes between passes for each cell.
  constexpr unsigned kMinLanesForPasses = 8;
  const auto longest = static_cast<double>(conditions.longest_target);

  const std::vector<std::uint32_t> order = longest_first(queries);
  ScanShape fastest{kStripRows.front(), kMinLanesForPasses, 1};
  double least_time = std::numeric_limits<double>::infinity();
  for (unsigned lanes = 32; lanes > 0; lanes /= 2) {
    const double columns_for_team =
        static_cast<double>(conditions.columns * lanes) / static_cast<double>(conditions.threads);
    for (const unsigned rows : kStripRows) {
      ScanShape shape{rows, lanes, 1};
      if (rows > max_strip_rows(conditions.kind)) break;
      if (shape.profile_bytes(conditions.symbols) > conditions.max_profile_bytes) break;
      for (; shape.groups <= queries.size(); shape.groups *= 2) {
        const std::vector<unsigned> passes = count_panels(queries, order, shape);
        double time = 0;
        for (const unsigned panels : passes) {
          // If the longest target outlasts the other work, its warp then runs about twice as fast.
          const double columns = panels * columns_for_team;
          time += (rows + kOverheadRows) * (columns + std::max(longest - columns, 0.0) / 2);
        }
        if (time < least_time && (passes.size() == 1 || lanes >= kMinLanesForPasses)) {
          least_time = time;
          fastest = shape;
        }
        if (shape.groups * columns_for_team >= longest) break;  // more would only take memory
      }
    }
  }
  return fastest;
}

ScanLayout::ScanLayout(RaggedView<const Symbol> queries, ScanShape shape, Symbol padding) {
  const std::vector<std::uint32_t> order = longest_first(queries);
  panels_in_pass = count_panels(queries, order, shape);
  std::vector<std::size_t> first_panel{0};
  for (const unsigned panels : panels_in_pass) first_panel.push_back(first_panel.back() + panels);
  strips.resize(first_panel.back() * shape.strips_in_panel());
  rows.resize(strips.size() * shape.rows, padding);

  std::vector<std::size_t> strips_in_group(shape.groups);
  for (std::size_t i = 0; i < order.size(); ++i) {
    const std::span<const Symbol> query = queries[order[i]];
    const std::size_t group = i % shape.groups;
    for (std::size_t row = 0; row < query.size(); row += shape.rows) {
      const std::size_t place = strips_in_group[group]++;
      const std::size_t panel = first_panel[place / shape.strips_in_panel()] + group;
      const std::size_t strip = panel * shape.strips_in_panel() + place % shape.strips_in_panel();
      strips[strip] = {.query = order[i], .continues = row > 0};
      std::copy_n(&query[row], std::min<std::size_t>(shape.rows, query.size() - row),
                  &rows[strip * shape.rows]);
    }
  }
}

}  // namespace weft::sw::gpu
