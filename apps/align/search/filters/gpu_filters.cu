// The filters on a GPU. Only the pairs that pass come back to the host.
#include <iterator>
#include <memory>

#include <weft/kernels/smith_waterman/gpu/scan.hpp>
#include <weft/pipeline/gpu_arrays.hpp>

#include "align/search/filters/query_seeds.hpp"
#include "align/search/filters/scanned_queries.hpp"
#include "align/search/filters/stages.hpp"

namespace gpualign::search {
namespace {

using weft::cuda::Array;
using weft::cuda::Emit;
using weft::cuda::Stream;

/// Copies arrays to the GPU, and keeps the copies for as long as it lasts.
class Uploads {
 public:
  explicit Uploads(Stream& stream) : stream_(stream) {}

  template <class T>
  std::span<const T> operator()(std::span<const T> array) {
    const auto copy = std::make_shared<Array<T>>(stream_.upload(array));
    copies_.push_back(copy);
    return copy->view();
  }

  PaddedView operator()(const PaddedView& view) {
    Uploads& copy = *this;
    return {copy(view.symbols), copy(view.groups), copy(view.starts), copy(view.owners)};
  }

 private:
  Stream& stream_;
  std::vector<std::shared_ptr<void>> copies_;
};

void copy_offsets(Stream& stream, std::span<const std::size_t> from, std::size_t added,
                  std::size_t* to) {
  weft::cuda::for_each(stream, from.size(),
                       [=] __device__(std::size_t i) { to[i] = from[i] + added; });
}

/// Consecutive volumes in one array on the GPU. A scan cannot end before its longest target does,
/// so it needs far more than one volume to keep a GPU busy meanwhile.
class JoinedVolumes {
 public:
  /// Takes as many of the volumes as an eighth of the GPU's memory holds, and at least one.
  JoinedVolumes(Stream& stream, const Search& search, std::span<const Volume> volumes) {
    constexpr std::size_t kMaxSymbols = std::size_t{1} << 29;
    weft::cuda::Gpu& gpu = stream.gpu();
    const DatabaseSize& database = search.store.size();
    const bool stays = search.residence.stays_on(
        gpu, database.letters + sizeof(std::size_t) * database.targets <= gpu.working_memory() / 2);
    std::size_t symbols = 0;
    for (const Volume& volume : volumes) {
      const std::size_t more = volume.by_length().values().size();
      if (symbols > 0 && symbols + more > std::min(gpu.working_memory() / 8, kMaxSymbols)) break;
      symbols += more;
      first_places_.push_back(first_places_.back() + volume.by_length().size());
    }
    volumes_ = volumes.first(first_places_.size() - 1);
    symbols_ = stream.allocate<weft::sw::Symbol>(symbols);
    offsets_ = stream.allocate<std::size_t>(first_places_.back() + 1);
    for (std::size_t i = 0, start = 0; i < volumes_.size(); ++i) {
      Uploads upload(stream);
      const auto on_device = [&](auto array) {
        return stays ? gpu.resident(array) : upload(array);
      };
      const std::span values = on_device(volumes_[i].by_length().values());
      stream.copy(values.data(), symbols_.data() + start, values.size());
      copy_offsets(stream, on_device(volumes_[i].by_length().offsets()), start,
                   offsets_.data() + first_places_[i]);
      start += values.size();
    }
  }

  std::size_t volumes() const { return volumes_.size(); }
  weft::sw::gpu::DeviceTargets targets() const { return {symbols_.view(), offsets_.view()}; }

  std::uint32_t number_at(std::size_t place) const {
    const auto first = std::prev(std::ranges::upper_bound(first_places_, place));
    return volumes_[first - first_places_.begin()].number_at(place - *first);
  }

 private:
  std::span<const Volume> volumes_;
  std::vector<std::size_t> first_places_{0};
  Array<weft::sw::Symbol> symbols_;
  Array<std::size_t> offsets_;
};

Array<Match> that_score_enough(Stream& stream, std::span<const weft::sw::ScanScore> scores,
                               std::span<const weft::sw::ScanScore> min_scores) {
  const std::size_t targets = scores.size() / min_scores.size();
  return weft::cuda::expand<Match>(
      stream, scores.size(), [=] __device__(std::size_t i, Emit<Match>& emit) {
        if (scores[i] < min_scores[i / targets]) return;
        emit({static_cast<std::uint32_t>(i / targets), static_cast<std::uint32_t>(i % targets)});
      });
}

/// A thread takes one block of positions, whose residues all belong to one target.
Array<Match> seed_matches(Stream& stream, const SeedTests& tests, const SeedBuckets& buckets) {
  return weft::cuda::expand<Match>(
      stream, tests.targets.owners.size(), [=] __device__(std::size_t block, Emit<Match>& emit) {
        const PaddedView& targets = tests.targets;
        const std::uint32_t target = targets.owners[block];
        const auto first = static_cast<std::uint32_t>(block * PaddedView::kPadding);
        const std::uint32_t begin = std::max(first, targets.starts[target]);
        const std::uint32_t end = std::min(first + PaddedView::kPadding, targets.end_of(target));
        const std::uint32_t min_equal = tests.min_equal_in(target);
        std::uint32_t last_match = UINT32_MAX;
        GroupWord word = targets.word_at(begin - 1);
        for (std::uint32_t at = begin; at < end; ++at) {
          word = word << 4 | targets.groups[at];
          const std::uint32_t slot = buckets.slot_of(word);
          if (!buckets.is_used(slot)) continue;
          for (const QuerySeed seed : buckets.near(slot)) {
            if (!tests.has_like_surroundings(seed, at, min_equal)) continue;
            const std::uint32_t query = tests.queries.owner_of(seed.position());
            if (query != last_match && tests.extends(buckets.mask, seed.position(), at))
              emit({last_match = query, target});
          }
        }
      });
}

Array<Match> distinct(Stream& stream, const Array<Match>& matches) {
  const auto key = [] __device__(Match match) {
    return std::uint64_t{match.query} << 32 | match.target;
  };
  const Array<Match> sorted = weft::cuda::sorted_by(stream, matches, key, 64);
  const std::span<const Match> all = sorted.view();
  return weft::cuda::expand<Match>(stream, all.size(),
                                   [=] __device__(std::size_t i, Emit<Match>& emit) {
                                     if (i == 0 || all[i] != all[i - 1]) emit(all[i]);
                                   });
}

/// The seeds of a group of queries, on the GPU.
class DeviceSeeds {
 public:
  DeviceSeeds(Stream& stream, const QuerySeeds& seeds)
      : stream_(stream), upload_(stream), tests_(seeds.tests_against({})) {
    tests_.queries = upload_(tests_.queries);
    tests_.min_scores = upload_(tests_.min_scores);
    tests_.scores = upload_(tests_.scores);
    for (std::size_t shape = 0; shape < seeds.shapes(); ++shape) {
      const auto [mask, slot_shift, used_slots, starts, in_buckets] = seeds.buckets(shape);
      shapes_.push_back(
          {mask, slot_shift, upload_(used_slots), upload_(starts), upload_(in_buckets)});
    }
  }

  std::vector<Match> join(const PaddedView& targets, std::size_t max_matches) const {
    Uploads upload(stream_);
    SeedTests tests = tests_;
    tests.targets = upload(targets);
    std::vector<Match> matches;
    for (const SeedBuckets& buckets : shapes_) {
      const Array<Match> found = seed_matches(stream_, tests, buckets);
      if (found.empty()) continue;
      std::ranges::copy(stream_.download(distinct(stream_, found)), std::back_inserter(matches));
      keep_distinct(matches);
      if (matches.size() > max_matches) break;
    }
    return matches;
  }

 private:
  Stream& stream_;
  Uploads upload_;
  SeedTests tests_;
  std::vector<SeedBuckets> shapes_;
};

}  // namespace

Filter scan_on(weft::cuda::GpuArrays& arrays, const Scope& scope, weft::sw::ScanKind kind) {
  return [&, kind](std::span<const NumberedQuery> group, std::size_t max_matches) {
    Stream& stream = arrays.stream;
    const ScannedQueries queries(group);
    const Array<weft::sw::ScanScore> min_scores = stream.upload(std::span(queries.min_scores));
    std::vector<Match> matches;
    for (std::span rest = scope.targets->volumes();
         !rest.empty() && matches.size() <= max_matches;) {
      const JoinedVolumes joined(stream, scope.search, rest);
      const Array<weft::sw::ScanScore> scores =
          weft::sw::gpu::scan(stream, scope.request.scoring, kind, queries.symbols.view(),
                              joined.targets(), arrays.schedule, arrays.counters);
      for (const auto [query, place] :
           stream.download(that_score_enough(stream, scores.view(), min_scores.view())))
        matches.push_back({query, joined.number_at(place)});
      rest = rest.subspan(joined.volumes());
    }
    return matches;
  };
}

Filter join_on(weft::cuda::GpuArrays& arrays, const Scope& scope) {
  return [&](std::span<const NumberedQuery> group, std::size_t max_matches) {
    const DeviceSeeds seeds(arrays.stream, QuerySeeds(group, scope));
    return matches_by_volume(
        *scope.targets, max_matches, [&](const Volume& volume, std::size_t limit) {
          const Range all{0, static_cast<std::uint32_t>(volume.by_length().size())};
          return seeds.join(padded_targets(volume, all, scope.request.scoring).view(), limit);
        });
  };
}

}  // namespace gpualign::search
