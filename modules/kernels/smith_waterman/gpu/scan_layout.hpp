// Lays a scan's queries out over the lanes of a team.
//
// Each query is cut into strips of equally many rows, and a lane holds two strips. The queries'
// strips follow one another, so that short queries share a team. A panel is as many strips as a
// team holds, and a pass sweeps one panel over the targets. With teams of two lanes:
//
//            lane 0              lane 1
//   pass 0   [ A 0 ][ A 1 ]      [ A 2 ][ B 0 ]      query A has three strips, and B has two
//   pass 1   [ B 1 ][ C 0 ]      [     ][     ]      B 1 continues from the pass before
//
// A pass must follow the one before it. If one panel gives the GPU too little work, the queries are
// dealt into groups, and each pass sweeps a panel of every group.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <weft/core/ragged.hpp>
#include <weft/kernels/smith_waterman/scan.hpp>

namespace weft::sw::gpu {

/// The heights of strip for which there is a kernel, up to `max_strip_rows`.
inline constexpr std::array<unsigned, 9> kStripRows{8, 12, 16, 20, 24, 28, 32, 40, 52};

/// A lane has 128 registers. A row takes two of them with gaps, and one without.
constexpr unsigned max_strip_rows(ScanKind kind) { return kind == ScanKind::gapped ? 24 : 52; }

/// Shared memory serves 16-byte loads to this many lanes at once. A narrower team's profile is
/// repeated to this width, so that no two of those lanes read the same bank.
inline constexpr unsigned kProfileLanes = 8;

struct ScanShape {
  unsigned rows;    ///< in a strip: one of kStripRows
  unsigned lanes;   ///< in a team: a power of two up to 32
  unsigned groups;  ///< of queries

  constexpr unsigned strips_in_panel() const { return 2 * lanes; }
  constexpr unsigned rows_in_panel() const { return strips_in_panel() * rows; }

  /// A panel's profile has a 16-bit score for each row and symbol, the padding symbol included.
  constexpr std::size_t profile_bytes(unsigned symbols) const {
    return std::size_t{std::max(lanes, +kProfileLanes)} * 2 * rows * (symbols + 1) * 2;
  }
};

/// What the best shape depends on, apart from the queries.
struct ScanConditions {
  ScanKind kind;
  unsigned symbols;
  std::size_t columns;  ///< of all the targets
  std::size_t longest_target;
  std::size_t threads;  ///< that the GPU runs at once
  std::size_t max_profile_bytes;
};

/// Returns the shape with the least estimated time.
ScanShape fastest_shape(RaggedView<const Symbol> queries, const ScanConditions& conditions);

struct Strip {
  std::uint32_t query = 0;
  bool continues = false;  ///< whether the strip before it in its group has the same query
};

/// The panels, in the order of their passes, and within a pass in the order of their groups.
struct ScanLayout {
  /// Rows that no query fills hold `padding`.
  ScanLayout(RaggedView<const Symbol> queries, ScanShape shape, Symbol padding);

  /// A pass with n panels has those of the first n groups. A pass after the last has none.
  unsigned panels_in(std::size_t pass) const {
    return pass < panels_in_pass.size() ? panels_in_pass[pass] : 0;
  }

  std::vector<unsigned> panels_in_pass;
  std::vector<Strip> strips;
  std::vector<Symbol> rows;
};

}  // namespace weft::sw::gpu
