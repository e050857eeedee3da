#include "align/output/sorting/duplicate_metrics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <weft/core/portable.hpp>

namespace gpualign {
namespace {

/// The number of molecules X in a library from which N draws are expected to give C distinct ones:
/// C = X (1 - exp(-N / X)). Optical duplicates are not draws. It is blank if there is no estimate.
std::string library_size(const DuplicateCounts& counts) {
  const std::uint64_t draws = (counts.paired - counts.paired_optical) / 2;
  const std::uint64_t distinct = (counts.paired - counts.paired_duplicates) / 2;
  if (distinct == 0 || distinct >= draws) return "";
  const auto gives_more = [&](std::uint64_t molecules) {
    const auto size = static_cast<double>(molecules);
    return -size * std::expm1(-static_cast<double>(draws) / size) > static_cast<double>(distinct);
  };
  return std::to_string(weft::first_where(distinct, std::uint64_t{1} << 62, gives_more) - 1);
}

}  // namespace

std::string duplicate_metrics(std::span<const DuplicateCounts> libraries, std::string_view file) {
  std::string text = fmt::format(
      "## htsjdk.samtools.metrics.StringHeader\n"
      "# gpualign, in the format of MarkDuplicates INPUT=[{}]\n\n"
      "## METRICS CLASS\tpicard.sam.DuplicationMetrics\n"
      "LIBRARY\tUNPAIRED_READS_EXAMINED\tREAD_PAIRS_EXAMINED\tSECONDARY_OR_SUPPLEMENTARY_RDS\t"
      "UNMAPPED_READS\tUNPAIRED_READ_DUPLICATES\tREAD_PAIR_DUPLICATES\t"
      "READ_PAIR_OPTICAL_DUPLICATES\tPERCENT_DUPLICATION\tESTIMATED_LIBRARY_SIZE\n",
      file);
  for (const DuplicateCounts& each : libraries) {
    const std::uint64_t mapped = each.single + each.paired;
    if (mapped + each.unmapped == 0) continue;
    const double share = static_cast<double>(each.single_duplicates + each.paired_duplicates) /
                         static_cast<double>(std::max<std::uint64_t>(mapped, 1));
    text +=
        fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{:.6f}\t{}\n", each.library, each.single,
                    each.paired / 2, each.not_primary, each.unmapped, each.single_duplicates,
                    each.paired_duplicates / 2, each.paired_optical / 2, share, library_size(each));
  }
  return text + '\n';
}

}  // namespace gpualign
