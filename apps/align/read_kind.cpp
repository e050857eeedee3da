#include "align/read_kind.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "align/blueprint.hpp"
#include "align/io/read_block.hpp"
#include "align/long_reads/path.hpp"
#include "align/long_reads/qualities.hpp"
#include "align/mapper.hpp"

namespace gpualign {
namespace {

/// Chaining needs two seeds, so a read of up to this many bases is better off as a short read.
constexpr int kTooShortToChain = 100;

/// The reads of one range of lengths that a sample has, and what the aligned ones among them show.
struct Sample {
  std::vector<Read> reads;
  std::uint64_t bases = 0;  ///< of the whole reads
  std::size_t tried = 0;
  std::vector<ErrorRate> errors;
  std::vector<ErrorRate> gaps;
};

constexpr ErrorRate kMostErrorsOfHifi = 3 * kPercent / 2;

/// The rate that is a half, a quarter or another part of the way from the lowest to the highest.
ErrorRate quantile_of(std::vector<ErrorRate> rates, int parts) {
  const auto wanted = rates.begin() + std::ssize(rates) / parts;
  std::ranges::nth_element(rates, wanted);
  return *wanted;
}

ErrorRate median_of(const std::vector<ErrorRate>& rates) { return quantile_of(rates, 2); }

/// The middle of a read shows its errors, and has no adapter.
Read middle_of(Read read) {
  constexpr std::size_t kMostBases = 2'000;
  const std::size_t begin = (std::max(read.bases.size(), kMostBases) - kMostBases) / 2;
  read.bases = read.bases.substr(begin, kMostBases);
  if (!read.qualities.empty()) read.qualities = read.qualities.substr(begin, kMostBases);
  return read;
}

/// Maps reads as long ones, under the default scores, until enough have aligned.
class Sampler {
 public:
  explicit Sampler(const Database& database)
      : blueprint_(load_blueprint(std::nullopt, {}, false)),
        mapper_({database, options_, blueprint_.kernels, {}}, blueprint_.design_for({})) {}

  void measure(Sample& sample) {
    constexpr std::size_t kEnough = 16;
    while (sample.tried < sample.reads.size() && sample.errors.size() < kEnough) {
      GatheredReads batch;
      const std::size_t end = std::min(sample.tried + kEnough, sample.reads.size());
      for (; sample.tried < end; ++sample.tried) batch.add({.all = sample.reads}, sample.tried);
      const Verdicts& verdicts = mapper_.map(batch.view(), {});
      for (std::span rest = verdicts.all(); !rest.empty();
           rest = rest.subspan(1 + rest.front().parts + rest.front().others)) {
        add(verdicts.context(), rest.front().placement, sample);
      }
    }
  }

 private:
  static void add(const Context& context, const Placement& placement, Sample& sample) {
    if (4 * placement.bases() < 3 * context.length(placement.read)) return;
    Path path(context);
    path.load(placement);
    sample.errors.push_back(path.whole().error_rate());
    const auto gaps = static_cast<int>(placement.runs / 2);
    sample.gaps.push_back(100 * kPercent * gaps / placement.bases());
  }

  const Options options_{.typical_errors = 15 * kPercent, .longest_short_read = 0};
  const Blueprint blueprint_;
  Mapper mapper_;
};

/// Short reads have few gaps, and even those of a diverged genome have far more substitutions. If
/// hardly any align, those that do are chance matches to simple repeats, and the qualities decide.
bool looks_like_nanopore(const Sample& sample) {
  if (20 * sample.errors.size() >= sample.tried) {
    const ErrorRate gaps = median_of(sample.gaps);
    return gaps >= kPercent && 4 * gaps >= median_of(sample.errors);
  }
  constexpr std::size_t kLongestIllumina = 310;
  const auto is_long_and_noisy = [](const Read& read) {
    return read.bases.size() > kLongestIllumina && error_rate_of(read.qualities) >= 3 * kPercent;
  };
  return 2 * std::ranges::count_if(sample.reads, is_long_and_noisy) > std::ssize(sample.reads);
}

/// If few reads align, many of those lie on other copies of repeats. The best of them can still
/// show that the reads are accurate.
std::optional<ErrorRate> typical_errors_of(const Sample& sample) {
  if (sample.errors.empty()) return std::nullopt;
  if (2 * sample.errors.size() >= sample.tried) return median_of(sample.errors);
  const ErrorRate best = quantile_of(sample.errors, 4);
  return best <= kMostErrorsOfHifi ? std::optional(best) : std::nullopt;
}

ReadKind kind_of_long(const Sample& sample) {
  std::vector<ErrorRate> claimed;
  for (const Read& read : sample.reads)
    claimed.push_back(read.qualities.empty() ? 100 * kPercent : error_rate_of(read.qualities));
  const ErrorRate errors = typical_errors_of(sample).value_or(median_of(claimed));
  return errors <= kMostErrorsOfHifi ? ReadKind::hifi : ReadKind::nanopore;
}

}  // namespace

std::string_view name_of(ReadKind kind) {
  constexpr std::array<std::string_view, 4> kNames{"short", "HiFi", "nanopore", "assembly"};
  return kNames[static_cast<std::size_t>(kind)];
}

Options with_kind_of_reads(Options options, const Database& database, const Reads& prefix) {
  // The first block of the input holds this many bases, whatever its format.
  constexpr std::uint64_t kMostBases = 1'000'000;
  constexpr std::size_t kMostReads = 512;
  if (options.exhaustive || prefix.all.empty() || options.kind == ReadKind::assembly)
    return options;

  Sample shorter;
  Sample longer;
  std::uint64_t others = 0;  // bases of pairs, and of reads that are too short to chain
  for (std::size_t i = 0; i < prefix.all.size() && shorter.bases + longer.bases < kMostBases; ++i) {
    const Read& read = prefix.all[i];
    const bool is_long = std::ssize(read.bases) > options.longest_short_read;
    const bool has_mate = prefix.paired && !prefix.all[i ^ 1].is_absent();
    if (read.bases.size() <= kTooShortToChain || (!is_long && (has_mate || options.kind))) {
      others += read.bases.size();
      continue;
    }
    Sample& sample = is_long ? longer : shorter;
    sample.bases += read.bases.size();
    if (sample.reads.size() < kMostReads) sample.reads.push_back(middle_of(read));
  }
  if (shorter.reads.empty() && longer.reads.empty()) {
    options.kind = options.kind.value_or(ReadKind::short_reads);
    return options;
  }

  Sampler sampler(database);
  sampler.measure(shorter);
  sampler.measure(longer);
  options.typical_errors = typical_errors_of(longer);
  if (options.kind) return options;

  options.kind =
      longer.bases > shorter.bases + others ? kind_of_long(longer) : ReadKind::short_reads;
  const bool follows_long_reads = options.kind == ReadKind::nanopore && shorter.errors.empty();
  if (follows_long_reads || (!shorter.reads.empty() && looks_like_nanopore(shorter))) {
    options.longest_short_read = std::min(options.longest_short_read, kTooShortToChain);
    options.typical_errors = std::max(options.typical_errors, typical_errors_of(shorter));
    if (options.kind == ReadKind::short_reads) options.kind = ReadKind::nanopore;
  }
  return options;
}

}  // namespace gpualign
