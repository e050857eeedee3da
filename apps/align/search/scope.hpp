// What the modules of a database search know, apart from their items.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include <weft/kernels/smith_waterman/smith_waterman.hpp>

#include "align/search/criteria.hpp"
#include "align/search/database/target_store.hpp"
#include "align/search/tiling.hpp"

namespace weft {
class CpuArrays;
namespace cuda {
class Gpu;
class GpuArrays;
}  // namespace cuda
}  // namespace weft

namespace gpualign::search {

/// Decides once for each GPU whether the database stays in its memory, or is copied to it a volume
/// at a time.
class GpuResidence {
 public:
  explicit GpuResidence(bool may_stay) : may_stay_(may_stay) {}

  /// The answer for a GPU is that of the first call: whether the database `fits` then.
  bool stays_on(const weft::cuda::Gpu& gpu, bool fits) {
    const std::scoped_lock lock(mutex_);
    return stays_.try_emplace(&gpu, may_stay_ && fits).first->second;
  }

 private:
  const bool may_stay_;
  std::mutex mutex_;
  std::map<const weft::cuda::Gpu*, bool> stays_;
};

/// All that the threads of a search share.
struct Search {
  const Request request;
  const TargetStore store;
  const MemoryBudget budget{};
  const bool outlives_gpus = false;
  mutable GpuResidence residence{outlives_gpus && store.is_whole()};
  const Criteria criteria{request, store.size()};
  const Tiling tiling{request.scoring, criteria.significance()};
  mutable weft::sw::Workspace workspace{};
};

/// The context of one graph, which searches one part of the database at a time.
struct Scope {
  const Search& search;
  std::shared_ptr<const Targets> targets;

  /// For each query that has all the targets it wants from earlier parts, the rank of its last.
  std::map<std::uint32_t, TargetRank> last_ranks;

  const Request& request = search.request;
  const Criteria& criteria = search.criteria;
  const Tiling& tiling = search.tiling;
};

}  // namespace gpualign::search
