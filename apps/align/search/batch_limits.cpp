#include "align/search/batch_limits.hpp"

#include <algorithm>

#include "align/search/filters/stages.hpp"

namespace gpualign::search {
namespace {

constexpr std::size_t kMaxBatchBytes = std::size_t{4} << 20;

/// The designs give their first queue this capacity, so that the filter gets a whole batch at once.
constexpr std::size_t kMaxFramesInABatch = 65'536;

/// What one reported target takes, as a hit and as text, apart from its letters and for each one.
constexpr std::size_t kBytesForATarget = 640;
constexpr std::size_t kBytesForAnAlignedLetter = 4;

/// A batch that is compared with every target takes a fraction of a second with this many cells.
constexpr std::size_t kCellsOnTheCpu = 2'000'000'000;
constexpr std::size_t kCellsOnAGpu = 200 * kCellsOnTheCpu;

/// A fast search makes every seed of the database for each batch. That costs as much as the rest of
/// the search does for this many residues of queries.
constexpr std::size_t kResiduesToRepaySeeds = std::size_t{1} << 16;

std::size_t bytes_worth_a_pass(const Search& search, weft::Device device,
                               std::optional<std::size_t> input_bytes) {
  const Request& request = search.request;
  if (request.sensitivity == Sensitivity::fast) {
    if (request.scoring.is_dna()) return kResiduesToRepaySeeds;
    if (!input_bytes) return kMaxBatchBytes;
    return std::max(*input_bytes / search.budget.threads() + 1, kResiduesToRepaySeeds);
  }
  const std::size_t cells = device == weft::Device::gpu ? kCellsOnAGpu : kCellsOnTheCpu;
  const std::size_t bytes = cells / search.store.size().letters;
  if (request.scoring.is_dna()) return bytes;
  const auto kind = request.sensitivity == Sensitivity::exact ? weft::sw::ScanKind::gapped
                                                              : weft::sw::ScanKind::gapless;
  return std::max(bytes, limits_of_a_scan(kind).letters * 3 / 4);
}

}  // namespace

BatchLimits batch_limits(const Search& search, weft::Device device,
                         std::optional<std::size_t> input_bytes) {
  const Request& request = search.request;
  const std::size_t targets = std::min<std::size_t>(request.top, search.store.size().targets);
  const std::size_t for_each_target = search.budget.for_hits() / 2 / targets;
  const std::size_t letters = for_each_target / kBytesForAnAlignedLetter;
  const std::size_t max_queries =
      request.sensitivity == Sensitivity::fast ? kMaxFramesInABatch / request.frames() : 1024;
  return {std::clamp<std::size_t>(for_each_target / kBytesForATarget, 1, max_queries),
          std::min({bytes_worth_a_pass(search, device, input_bytes),
                    letters * (request.translation ? 3 : 1), kMaxBatchBytes})};
}

}  // namespace gpualign::search
