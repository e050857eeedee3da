#include "align/mapping/presets.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include <weft/core/error.hpp>

#include "align/files/printable.hpp"

namespace gpualign {
namespace {

struct Preset {
  std::string_view name;
  ReadKind kind;
  TwoPieceScores scores;
};

constexpr std::array kPresets{Preset{"sr", ReadKind::short_reads, {}},
                              Preset{"map-ont", ReadKind::nanopore, {}},
                              Preset{"map-hifi", ReadKind::hifi, {1, 4, {6, 2}, {26, 1}}},
                              Preset{"asm5", ReadKind::assembly, {1, 19, {39, 3}, {81, 1}}},
                              Preset{"asm10", ReadKind::assembly, {1, 9, {16, 2}, {41, 1}}},
                              Preset{"asm20", ReadKind::assembly, {1, 4, {6, 2}, {26, 1}}}};

}  // namespace

void apply_preset(std::string_view name, Options& options) {
  const auto preset = std::ranges::find(kPresets, name, &Preset::name);
  if (preset == kPresets.end()) {
    throw weft::Error("-x {}: {}", excerpt(name),
                      name.starts_with("splice")
                          ? "spliced alignment is not supported"
                          : "the presets are sr, map-ont, map-hifi, asm5, asm10 and asm20");
  }
  options.kind = preset->kind;
  options.long_scores = preset->scores;
  options.longest_short_read =
      preset->kind == ReadKind::short_reads ? std::numeric_limits<int>::max() : 0;
}

}  // namespace gpualign
