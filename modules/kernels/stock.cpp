#include <weft/kernels/stock.hpp>

#include <random>
#include <ranges>

#include <weft/kernels/ragged_modules.hpp>
#include <weft/kernels/ragged_workloads.hpp>
#include <weft/kernels/smith_waterman/reference.hpp>
#include <weft/kernels/smith_waterman/smith_waterman.hpp>
#include <weft/pipeline/kernel_module.hpp>

namespace weft {
namespace {

struct SmithWatermanModule {
  using Input = sw::Pair;
  using Output = sw::Alignment;
  using Context = sw::Options;
  static constexpr bool kContextIsOptional = true;

  struct Workload {
    Ragged<sw::Symbol> sequences;
    std::vector<sw::Pair> items;
    sw::Options context{.output = sw::Output::ends};
  };

  static std::vector<Variant> variants() { return sw::SmithWaterman::variants(); }

  Counters operator()(std::span<const Input> pairs, std::span<Output> alignments,
                      const sw::Options& options, const Schedule& schedule) {
    return execute(sw::SmithWaterman(options, pairs, alignments, workspace), schedule);
  }

  static Output reference(const Input& pair, const sw::Options& options) {
    return sw::align_reference(pair, options);
  }

  static Features features_of(const Workload& workload) {
    return weft::features_of(workload.items | std::views::transform(&sw::Pair::query));
  }

  /// Queries of 30 to 250 bases, each against a copy with flanks, substitutions and deletions.
  static Workload generate(std::size_t size, std::uint64_t seed) {
    std::mt19937_64 random(seed);
    const auto base = [&] { return static_cast<sw::Symbol>(random() % 4); };
    Workload workload;
    for (std::size_t i = 0; i < size; ++i) {
      std::vector<sw::Symbol> target(70 + random() % 221);
      std::ranges::generate(target, base);
      std::vector<sw::Symbol> query;
      for (const sw::Symbol symbol : std::span(target).subspan(20, target.size() - 40)) {
        if (random() % 100 != 0) query.push_back(random() % 25 == 0 ? base() : symbol);
      }
      workload.sequences.push_back(query);
      workload.sequences.push_back(target);
    }
    return paired(std::move(workload));
  }

  /// Each line of the file has the lengths of a query and of its target. Both are random, and the
  /// query copies the target as far as that goes, with substitutions.
  static Workload load(const std::string& file) {
    const auto lengths = detail::LengthDistributions{.dimensions = 2, .work = 1 << 24}.read(file);
    std::mt19937_64 random(1);
    const auto base = [&] { return static_cast<sw::Symbol>(random() % 4); };
    Workload workload;
    for (std::size_t i = 0; i < lengths[0].size(); ++i) {
      std::vector<sw::Symbol> target(lengths[1][i]);
      std::ranges::generate(target, base);
      std::vector<sw::Symbol> query(lengths[0][i]);
      for (std::size_t j = 0; j < query.size(); ++j)
        query[j] = j < target.size() && random() % 25 != 0 ? target[j] : base();
      workload.sequences.push_back(query);
      workload.sequences.push_back(target);
    }
    return paired(std::move(workload));
  }

  /// Makes an item of each two consecutive sequences.
  static Workload paired(Workload workload) {
    for (std::size_t i = 0; i < workload.sequences.size(); i += 2)
      workload.items.push_back({workload.sequences[i], workload.sequences[i + 1]});
    return workload;
  }

  sw::Workspace workspace;
};

}  // namespace

void add_stock_kernels(Registry& registry) {
  for_each_write_once_kernel(
      [&]<class K>(const K& /*kernel*/) { registry.add(K::kName, kernel_entry<K>()); });
  registry.add("smith_waterman", kernel_entry<SmithWatermanModule, SmithWatermanModule>());
  detail::add_ragged_kernels(registry);
}

}  // namespace weft
