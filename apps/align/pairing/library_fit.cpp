// Modes are found one at a time. The densest run of sorted lengths is grown until it holds all the
// lengths within 3.5 deviations of its mean. Those are set aside, and the rest are searched again.
#include "align/pairing/library_fit.hpp"

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

#include <weft/core/portable.hpp>

namespace gpualign {
namespace {

using Samples = std::span<const InsertSample>;

constexpr std::size_t kMinSamples = 10;  ///< in a mode, which also needs 1% of all samples

/// Amplicons all have one length, yet an indel between the mates must not make a pair improper.
constexpr Position kMinDeviation = 10;

Position length_of(const InsertSample& sample) { return sample.insert.length; }

auto fragment_of(const InsertSample& sample) {
  return std::tuple(sample.insert.orientation, sample.insert.length, sample.begin);
}

/// The samples with lengths from `shortest` to `longest`. Here and in the functions below,
/// `samples` are of one orientation and sorted by length.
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
  const Position deviation = weft::first_where(
      kMinDeviation, Position{1} << 20, [&](Position x) { return x * (x + 1) * count >= squares; });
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

Samples densest_peak(Samples samples, std::size_t min_samples) {
  constexpr int kMaxRounds = 32;
  const std::size_t run = std::max(min_samples, samples.size() / 8);
  const auto width = [](Samples some) { return length_of(some.back()) - length_of(some.front()); };
  Samples peak = samples.first(run);
  for (std::size_t first = 1; first + run <= samples.size(); ++first) {
    if (width(samples.subspan(first, run)) < width(peak)) peak = samples.subspan(first, run);
  }
  for (int round = 0; round < kMaxRounds; ++round) {
    const InsertMode mode = mode_of(peak);
    // A few samples of a wide mode may lie close together by chance.
    const Position reach = std::max(mode.deviation * 7 / 2, mode.mean / 8);
    const Samples next = between(samples, mode.mean - reach, mode.mean + reach);
    if (next.size() <= peak.size()) break;
    peak = next;
  }
  return peak;
}

std::vector<Position> begins_of(Samples samples, std::size_t step = 1) {
  std::vector<Position> begins;
  for (std::size_t i = 0; i < samples.size(); i += step) begins.push_back(samples[i].begin);
  std::ranges::sort(begins);
  return begins;
}

/// The minimum number of intervals of this width that cover all the sorted positions.
std::size_t places_among(std::span<const Position> positions, Position width) {
  std::size_t places = 0;
  for (Position end = 0; const Position position : positions) {
    if (position < end) continue;
    end = position + width;
    ++places;
  }
  return places;
}

/// The fragments of an amplicon panel start at a few places, give or take a trimmed primer. Those
/// of a shotgun library start anywhere, even in a genome so small that many share each place.
bool are_amplicons(Samples samples, Position insert) {
  constexpr Position kPrimer = 32;
  const std::vector<Position> begins = begins_of(samples);
  const std::size_t starts = places_among(begins, kPrimer);
  return 8 * starts <= begins.size() && starts <= 3 * places_among(begins, insert);
}

struct Peak {
  InsertMode mode;
  std::vector<InsertSample> samples;
};

/// Whether a mode is too narrow to be chimeras. Chimeric pairs have any length, and so a deviation
/// of over half their mean. A small set of them may have less by chance, so its limit is stricter.
bool is_narrow(const InsertMode& mode, std::size_t all_samples) {
  const bool many = std::cmp_greater_equal(20 * mode.samples, all_samples);
  return mode.deviation <= std::max<Position>(many ? mode.mean * 2 / 5 : mode.mean / 4, 200);
}

/// Pairs that span a structural variant also share a length, but they lie in far fewer places than
/// as many pairs of the main mode do.
bool is_widespread(const Peak& minor, const Peak& main) {
  const std::vector<Position> some_of_main =
      begins_of(main.samples, main.samples.size() / minor.samples.size());
  const std::size_t expected =
      std::min(places_among(some_of_main, minor.mode.longest), minor.samples.size());
  return 2 * places_among(begins_of(minor.samples), minor.mode.longest) >= expected;
}

/// Finds the peaks of one orientation, and removes from `left` the samples that they cover.
void add_peaks(std::vector<InsertSample>& left, std::size_t min_samples, std::vector<Peak>& peaks) {
  for (std::size_t found = 0; found < 2 * Library::kMaxModes && left.size() >= min_samples;
       ++found) {
    const Samples peak = densest_peak(left, min_samples);
    const InsertMode mode = mode_of(peak);
    peaks.push_back({mode, {peak.begin(), peak.end()}});
    std::erase_if(left, [&](const InsertSample& sample) {
      return mode.shortest <= length_of(sample) && length_of(sample) <= mode.longest;
    });
  }
}

}  // namespace

std::optional<InsertSample> InsertSample::of(const AlignmentRecord& first,
                                             const AlignmentRecord& second) {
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
  const std::size_t min_samples = std::max(kMinSamples, samples.size() / 100);
  std::vector<Peak> peaks;
  for (const Orientation orientation : {inward, outward, second_ahead, first_ahead}) {
    std::vector<InsertSample> left;
    for (const InsertSample& sample : samples)
      if (sample.insert.orientation == orientation) left.push_back(sample);
    std::ranges::sort(left, {}, fragment_of);
    add_peaks(left, min_samples, peaks);
  }
  if (peaks.empty()) return {};
  std::ranges::iter_swap(peaks.begin(), std::ranges::max_element(peaks, {}, [](const Peak& peak) {
                           return peak.mode.samples;
                         }));
  const Peak& main = peaks.front();
  // If there are too many minor modes, those with the longest inserts are kept: they make the
  // shorter pairs proper too.
  const std::span minors = std::span(peaks).subspan(1);
  std::ranges::stable_sort(minors, std::greater(), [](const Peak& peak) { return peak.mode.mean; });

  const bool panel = are_amplicons(samples, main.mode.mean);
  Library library{{main.mode}};
  for (Peak& minor : minors) {
    if (library.mode_count == Library::kMaxModes) break;
    // An amplicon among shotgun pairs must be frequent, or it could be PCR duplicates of one pair.
    const bool amplicon = panel || (32 * minor.samples.size() >= samples.size() &&
                                    are_amplicons(minor.samples, minor.mode.mean));
    if (!is_narrow(minor.mode, samples.size()) || !(amplicon || is_widespread(minor, main)))
      continue;
    minor.mode.weight = phred_of(minor.mode.samples) - phred_of(main.mode.samples);
    library.all_modes[library.mode_count++] = minor.mode;
  }
  return library;
}

}  // namespace gpualign
