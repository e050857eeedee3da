#include "align/mapping/read_kind.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "align/chaining/path.hpp"
#include "align/chaining/qualities.hpp"
#include "align/input/reads.hpp"
#include "align/mapping/design_space.hpp"
#include "align/mapping/mapper.hpp"

namespace gpualign {
namespace {

/// Chaining needs two seeds, so a read of up to this many bases is better off as a short read.
constexpr int kTooShortToChain = 100;

/// The reads in one range of lengths, and statistics of those that have been mapped so far.
struct LengthClass {
  std::vector<Read> reads;
  std::uint64_t bases = 0;  ///< the reads' total length, before middle_of shortens them
  std::size_t tried = 0;
  // For each read that aligned:
  std::vector<ErrorRate> errors;
  std::vector<int> gaps;
  std::vector<ErrorRate> gap_rates;
};

constexpr ErrorRate kMaxHifiErrorRate = 3 * kPercent / 2;

/// The 1/`parts` quantile: the median for 2, and the lower quartile for 4.
int quantile_of(std::vector<int> values, int parts) {
  const auto wanted = values.begin() + std::ssize(values) / parts;
  std::ranges::nth_element(values, wanted);
  return *wanted;
}

int median_of(const std::vector<int>& values) { return quantile_of(values, 2); }

/// The median error rate that base qualities predict, or nullopt if no read has qualities.
std::optional<ErrorRate> error_rate_from_qualities(const LengthClass& length_class) {
  std::vector<ErrorRate> rates;
  for (const Read& read : length_class.reads)
    if (!read.qualities.empty()) rates.push_back(error_rate_of(read.qualities));
  return rates.empty() ? std::nullopt : std::optional(median_of(rates));
}

/// To save time, only the middle 2,000 bases of a longer read are mapped.
Read middle_of(Read read) {
  constexpr std::size_t kMaxBases = 2'000;
  const std::size_t begin = (std::max(read.bases.size(), kMaxBases) - kMaxBases) / 2;
  read.bases = read.bases.substr(begin, kMaxBases);
  if (!read.qualities.empty()) read.qualities = read.qualities.substr(begin, kMaxBases);
  return read;
}

/// Maps a sample as long reads, under the default scores, until enough reads have aligned.
class Sampler {
 public:
  explicit Sampler(const Database& database)
      : design_space_(load_design_space(std::nullopt, {}, false)),
        mapper_({database, options_, design_space_.kernels, {}}, design_space_.design_for({})) {}

  /// Steps through the reads by a large prime, so as to take them from all over the sample.
  void measure(LengthClass& length_class) {
    constexpr std::size_t kEnough = 24;
    constexpr std::size_t kStep = 1'000'003;
    const std::size_t max_tried = std::min<std::size_t>(length_class.reads.size(), 512);
    while (length_class.tried < max_tried && length_class.errors.size() < kEnough) {
      GatheredReads batch;
      for (const std::size_t end = std::min(length_class.tried + kEnough, max_tried);
           length_class.tried < end; ++length_class.tried)
        batch.add({.all = length_class.reads},
                  length_class.tried * kStep % length_class.reads.size());
      const BatchRecords& records = mapper_.run({batch.view()}, {});
      for (std::span rest = records.all(); !rest.empty();
           rest = rest.subspan(1 + rest.front().parts + rest.front().others)) {
        add(records.context(), rest.front().placement, length_class);
      }
    }
  }

 private:
  /// Adds a placement's statistics to the sample, if it covers most of the read apart from what may
  /// be adapters and barcodes.
  static void add(const Context& context, const Placement& placement, LengthClass& length_class) {
    constexpr int kAdapters = 250;
    const int length = context.length(placement.read);
    const int without_adapters = std::max(length - kAdapters, kTooShortToChain);
    if (placement.bases() < std::min(3 * length / 4, without_adapters)) return;
    weft::HostScratch scratch;
    Path path(context, scratch.cleared());
    path.load(placement);
    length_class.errors.push_back(path.whole().error_rate());
    const auto gaps = static_cast<int>(placement.runs / 2);
    length_class.gaps.push_back(gaps);
    length_class.gap_rates.push_back(100 * kPercent * gaps / placement.bases());
  }

  const Options options_{.typical_errors = 15 * kPercent, .longest_short_read = 0};
  const DesignSpace design_space_;
  Mapper mapper_;
};

/// Short reads have few gaps, even in an amplicon with an indel or two, and those of a diverged
/// genome have far more substitutions. If hardly any reads align, those that do are chance matches
/// to simple repeats, and the qualities decide.
bool looks_like_nanopore(const LengthClass& length_class) {
  constexpr int kMinGaps = 3;
  if (20 * length_class.errors.size() >= length_class.tried) {
    const bool claims_few =
        error_rate_from_qualities(length_class).value_or(kPercent) < kPercent / 2;
    const ErrorRate rate = median_of(length_class.gap_rates);
    return median_of(length_class.gaps) >= kMinGaps &&
           rate >= (claims_few ? 3 : 1) * kPercent / 2 &&
           8 * rate >= median_of(length_class.errors);
  }
  constexpr std::size_t kLongestIllumina = 310;
  const auto is_long_and_noisy = [](const Read& read) {
    return read.bases.size() > kLongestIllumina && error_rate_of(read.qualities) >= 3 * kPercent;
  };
  return 2 * std::ranges::count_if(length_class.reads, is_long_and_noisy) >
         std::ssize(length_class.reads);
}

/// If few reads align, many of the alignments are to the wrong copy of a repeat, which inflates the
/// median. The lower quartile is then used, but only if it shows that the reads are accurate.
std::optional<ErrorRate> typical_errors_of(const LengthClass& length_class) {
  if (length_class.errors.empty()) return std::nullopt;
  if (2 * length_class.errors.size() >= length_class.tried) return median_of(length_class.errors);
  const ErrorRate best = quantile_of(length_class.errors, 4);
  return best <= kMaxHifiErrorRate ? std::optional(best) : std::nullopt;
}

ReadKind kind_of_long(const LengthClass& length_class) {
  std::optional<ErrorRate> errors = typical_errors_of(length_class);
  if (!errors) errors = error_rate_from_qualities(length_class);
  return errors && *errors <= kMaxHifiErrorRate ? ReadKind::hifi : ReadKind::nanopore;
}

}  // namespace

std::string_view name_of(ReadKind kind) {
  constexpr std::array<std::string_view, 4> kNames{"short", "HiFi", "nanopore", "assembly"};
  return kNames[static_cast<std::size_t>(kind)];
}

Options with_kind_of_reads(Options options, const Database& database, const Reads& prefix) {
  // A full first block has more bases than this, with or without qualities and tags.
  constexpr std::uint64_t kMaxBases = 1'000'000;
  if (options.exhaustive || prefix.all.empty() || options.kind == ReadKind::assembly)
    return options;

  LengthClass shorter;
  LengthClass longer;
  std::uint64_t others = 0;  // bases of pairs, and of reads that are too short to chain
  for (std::size_t i = 0; i < prefix.all.size() && shorter.bases + longer.bases < kMaxBases; ++i) {
    const Read& read = prefix.all[i];
    const bool is_long = std::ssize(read.bases) > options.longest_short_read;
    const bool has_mate = prefix.paired && !prefix.all[i ^ 1].is_absent();
    if (read.bases.size() <= kTooShortToChain || (!is_long && (has_mate || options.kind))) {
      others += read.bases.size();
      continue;
    }
    LengthClass& length_class = is_long ? longer : shorter;
    length_class.bases += read.bases.size();
    length_class.reads.push_back(middle_of(read));
  }
  if (shorter.reads.empty() && longer.reads.empty()) {
    options.kind = options.kind.value_or(ReadKind::short_reads);
    return options;
  }

  Sampler sampler(database);
  sampler.measure(shorter);
  sampler.measure(longer);
  options.typical_errors = typical_errors_of(longer).value_or(kUnknownErrors);
  if (options.kind) return options;

  options.kind =
      longer.bases > shorter.bases + others ? kind_of_long(longer) : ReadKind::short_reads;
  const bool follows_long_reads = options.kind == ReadKind::nanopore && shorter.errors.empty();
  if (follows_long_reads || (!shorter.reads.empty() && looks_like_nanopore(shorter))) {
    options.longest_short_read = std::min(options.longest_short_read, kTooShortToChain);
    options.typical_errors =
        std::max(options.typical_errors, typical_errors_of(shorter).value_or(kUnknownErrors));
    options.kind = ReadKind::nanopore;
  }
  return options;
}

}  // namespace gpualign
