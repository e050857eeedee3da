// Modes are found one at a time. The densest run of sorted lengths is grown until it holds all the
// lengths within 3.5 deviations of its mean. Those are set aside, and the rest are searched again.
#include "align/pairing/library_fit.hpp"

#include <algorithm>
#include <tuple>
#include <vector>

#include <weft/core/portable.hpp>

namespace gpualign {
namespace {

using Samples = std::span<const InsertSample>;

constexpr std::size_t kFewestSamples = 10;  ///< of a mode; it also needs a hundredth of all

/// Amplicons all have one length, yet an indel between the mates must not make a pair improper.
constexpr Position kLeastDeviation = 10;

Position length_of(const InsertSample& sample) { return sample.insert.length; }

auto fragment_of(const InsertSample& sample) {
  return std::tuple(sample.insert.orientation, sample.insert.length, sample.begin);
}

/// The samples here and below are of one orientation, and are sorted by length.
Samples between(Samples samples, Position shortest, Position longest) {
  return {std::ranges::lower_bound(samples, shortest, {}, length_of),
          std::ranges::upper_bound(samples, longest, {}, length_of)};
}

InsertMode mode_of(Samples samples) {
  const Position count = std::ssize(samples);
  Position sum = 0;
  for (const InsertSample& sample : samples) sum += length_of(sample);
  const Position mean = (sum + count / 2) / count;
  Position squares = 0;
  for (const InsertSample& sample : samples)
    squares += (length_of(sample) - mean) * (length_of(sample) - mean);
  const Position deviation = weft::first_where(kLeastDeviation, Position{1} << 20, [&](Position x) {
    return x * (x + 1) * count >= squares;
  });
  InsertMode mode{.orientation = samples.front().insert.orientation,
                  .samples = static_cast<std::int32_t>(count),
                  .mean = mean,
                  .deviation = deviation,
                  .shortest = std::max<Position>(mean - 5 * deviation, 0),
                  .longest = mean + 5 * deviation};
  // Paired-end libraries always have some very short fragments.
  const bool paired_end =
      mode.orientation == Orientation::inward && mode.shortest <= InsertMode().longest;
  mode.shortest_proper = paired_end ? 0 : mode.shortest;
  return mode;
}

Samples densest_peak(Samples samples, std::size_t fewest) {
  constexpr int kMostRounds = 32;
  const std::size_t run = std::max(fewest, samples.size() / 8);
  const auto width = [](Samples some) { return length_of(some.back()) - length_of(some.front()); };
  Samples peak = samples.first(run);
  for (std::size_t first = 1; first + run <= samples.size(); ++first) {
    if (width(samples.subspan(first, run)) < width(peak)) peak = samples.subspan(first, run);
  }
  for (int round = 0; round < kMostRounds; ++round) {
    const InsertMode mode = mode_of(peak);
    const Position reach = mode.deviation * 7 / 2;
    const Samples next = between(samples, mode.mean - reach, mode.mean + reach);
    if (next.size() <= peak.size()) break;
    peak = next;
  }
  return peak;
}

/// Pairs that span a structural variant also share a length, but they all lie in one place.
bool lie_in_many_places(Samples peak) {
  constexpr int kFewestPlaces = 4;
  Position reached = 0;
  for (int places = 0; places < kFewestPlaces; ++places) {
    std::optional<Position> first_end;
    for (const auto& [insert, begin] : peak) {
      if (begin >= reached && (!first_end || begin + insert.length < *first_end))
        first_end = begin + insert.length;
    }
    if (!first_end) return false;
    reached = *first_end;
  }
  return true;
}

/// Chimeric pairs have any length, and so a deviation of over half their mean.
bool is_narrow(const InsertMode& mode) {
  return mode.deviation <= std::max<Position>(mode.mean / 4, 200);
}

/// Whether a quarter of the pairs are of fragments that occur four times or more.
bool are_amplicons(Samples samples) {
  constexpr std::size_t kCopies = 4;
  std::vector<InsertSample> sorted(samples.begin(), samples.end());
  std::ranges::sort(sorted, {}, fragment_of);
  std::size_t repeated = 0;
  for (auto first = sorted.begin(); first != sorted.end();) {
    const auto end =
        std::ranges::upper_bound(first, sorted.end(), fragment_of(*first), {}, fragment_of);
    if (const auto copies = static_cast<std::size_t>(end - first); copies >= kCopies)
      repeated += copies;
    first = end;
  }
  return 4 * repeated >= samples.size();
}

struct Peak {
  InsertMode mode;
  bool plausible;  ///< as a minor mode
};

/// Takes the samples that it explains out of `left`.
void add_peaks(std::vector<InsertSample>& left, std::size_t fewest, std::vector<Peak>& peaks) {
  for (std::size_t found = 0; found < 2 * Library::kMostModes && left.size() >= fewest; ++found) {
    const Samples peak = densest_peak(left, fewest);
    const InsertMode mode = mode_of(peak);
    peaks.push_back({mode, is_narrow(mode) && lie_in_many_places(peak)});
    std::erase_if(left, [&](const InsertSample& sample) {
      return mode.shortest <= length_of(sample) && length_of(sample) <= mode.longest;
    });
  }
}

}  // namespace

std::optional<InsertSample> InsertSample::of(const Verdict& first, const Verdict& second) {
  constexpr int kConfident = 20;
  constexpr Position kLongest = 50'000;
  const std::optional<Insert> insert = Insert::between(first.placement, second.placement);
  if (!insert || insert->length > kLongest || std::min(first.quality, second.quality) < kConfident)
    return std::nullopt;
  return InsertSample{*insert,
                      std::min(five_prime_end(first.placement), five_prime_end(second.placement))};
}

Library fit_library(Samples samples) {
  using enum Orientation;
  const std::size_t fewest = std::max(kFewestSamples, samples.size() / 100);
  std::vector<Peak> peaks;
  for (const Orientation orientation : {inward, outward, second_ahead, first_ahead}) {
    std::vector<InsertSample> left;
    for (const InsertSample& sample : samples)
      if (sample.insert.orientation == orientation) left.push_back(sample);
    std::ranges::sort(left, {}, fragment_of);
    add_peaks(left, fewest, peaks);
  }
  if (peaks.empty()) return {};
  std::ranges::stable_sort(peaks, std::greater(),
                           [](const Peak& peak) { return peak.mode.samples; });

  Library library{.mode_count = 0};
  const Phred main_weight = phred_of(peaks.front().mode.samples);
  for (auto [mode, plausible] : peaks) {
    if (library.mode_count == Library::kMostModes - 1) break;
    mode.weight = phred_of(mode.samples) - main_weight;
    if (plausible || library.mode_count == 0) library.all_modes[library.mode_count++] = mode;
  }
  // The lengths of some amplicons say little about that of the next, so the default mode stays.
  constexpr std::size_t kLatest = 128;
  if (are_amplicons(samples) || are_amplicons(samples.last(std::min(samples.size(), kLatest))))
    library.all_modes[library.mode_count++] = {.weight = -10 * kPhred};
  return library;
}

}  // namespace gpualign
