#include <weft/pipeline/gpu_transaction.hpp>

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include <weft/core/error.hpp>

namespace weft::cuda::detail {
namespace {

/// A display's watchdog allows a launch 2 s. Its blocks may have to wait for other streams'.
constexpr std::uint64_t kNanosecondsUnderWatchdog = 400'000'000;

/// The usual size of the pools for queues and for scratch memory: a megabyte for each item, which
/// is ample even for a long read, but no more than leaves room for several streams. Batches of
/// about the same size get exactly the same, and so reuse the same part of the GPU's heap.
std::size_t usual_pool_bytes(const Gpu& gpu, std::size_t items) {
  return BytePool::aligned(std::min(std::bit_ceil(items + 16) << 20, gpu.working_memory() / 16));
}

/// Whether no family has elements in two of the tiles, and the families are in order.
bool has_whole_families(std::span<const Tile> tiles) {
  std::uint64_t next_parent = 0;
  for (const Tile& tile : tiles) {
    if (tile.size == 0) continue;
    if (parent_in(tile.first_key) < next_parent) return false;
    next_parent = std::uint64_t{parent_in(tile.last_key)} + 1;
  }
  return true;
}

std::size_t items_in(std::span<const SharedQueue> queues) {
  std::size_t items = 0;
  for (const SharedQueue& queue : queues) items += queue->size;
  return items;
}

}  // namespace

struct Transaction::Attempt {
  struct Step {
    Firing firing;
    std::size_t first_of_launch;   ///< the index of its launch's first step
    std::uint64_t earlier_blocks;  ///< those of the launches before its own
    unsigned blocks;
    bool fused;
    bool needs_families;
    std::optional<Download<Tile>> input_tiles;  ///< if it is fused and needs families
  };

  /// It outlives the attempt if a later one reads its queues.
  struct QueueMemory {
    Array<std::byte> items;
    std::vector<Array<Tile>> tiles;
  };

  Attempt(const std::shared_ptr<Stream>& stream, ColumnStore& store, PoolSizes pool_sizes)
      : sizes(pool_sizes),
        memory(stream, store, sizes.arenas),
        queues(
            std::make_shared<QueueMemory>(QueueMemory{stream->allocate<std::byte>(sizes.queues)})),
        scratch(stream->allocate<std::byte>(sizes.scratch)) {
    Totals initial{pool_in(queues->items.span(), 0)};
    for (StepTotals& step : initial.steps) step.scratch = pool_in(scratch.span(), 0);
    totals = stream->upload(std::span(&initial, 1));
  }

  /// The host may compute this address, but not read from it.
  StepTotals* totals_of(std::size_t step) const { return totals.data()->steps.data() + step; }

  PoolSizes sizes;
  GpuFiringMemory memory;
  std::shared_ptr<QueueMemory> queues;
  Array<std::byte> scratch;  ///< each launch reuses it
  Array<Totals> totals;
  std::vector<Step> steps;
  std::unique_ptr<Launch> open_launch;  ///< that of the last step, until it is started
  std::uint64_t blocks_started = 0;
};

Transaction& Transaction::of(ColumnStore& store, const std::shared_ptr<Stream>& stream) {
  if (!store.gpu_work) store.gpu_work = std::make_unique<Transaction>(store, stream);
  return static_cast<Transaction&>(*store.gpu_work);
}

Transaction::Transaction(ColumnStore& store, std::shared_ptr<Stream> stream)
    : store_(store), stream_(std::move(stream)) {}

Transaction::~Transaction() = default;

Launch* Transaction::open_launch_of(const DeviceQueue& queue) const {
  if (!attempt_ || attempt_->steps.size() == Totals::kMaxSteps) return nullptr;
  const std::span steps(attempt_->steps);
  for (const Attempt::Step& step : steps.subspan(steps.back().first_of_launch)) {
    if (std::ranges::count(step.firing.outputs, &queue, &SharedQueue::get) > 0)
      return attempt_->open_launch.get();
  }
  return nullptr;
}

StepSetup Transaction::add(Firing firing, std::unique_ptr<Launch> launch, bool needs_families) {
  if (attempt_ && attempt_->steps.size() == Totals::kMaxSteps) finish();
  if (!attempt_) {
    const std::size_t bytes = usual_pool_bytes(stream_->gpu(), items_in(firing.inputs));
    const PoolSizes sizes{std::max(bytes, min_sizes_.queues), std::max(bytes, min_sizes_.scratch),
                          std::max(bytes / 8 + 1, min_sizes_.arenas)};
    attempt_ = std::make_unique<Attempt>(stream_, store_, sizes);
  }
  std::vector<Attempt::Step>& steps = attempt_->steps;
  const bool fused = launch == nullptr;
  if (!fused) {
    start_open_launch();
    attempt_->open_launch = std::move(launch);
  }

  const unsigned blocks = attempt_->open_launch->blocks();
  const std::span tiles =
      attempt_->queues->tiles.emplace_back(stream_->allocate<Tile>(blocks * firing.outputs.size()))
          .span();
  for (std::size_t channel = 0; channel < firing.outputs.size(); ++channel)
    firing.outputs[channel]->tiles = tiles.subspan(channel * blocks, blocks);

  StepSetup setup{.outputs = tiles.data(),
                  .totals = attempt_->totals_of(steps.size()),
                  .input_count = static_cast<std::uint32_t>(firing.inputs.size()),
                  .fused = fused,
                  .whole_families = needs_families};
  std::ranges::transform(firing.inputs, setup.inputs.begin(), &DeviceQueue::tiles);
  const std::size_t first_of_launch = fused ? steps.back().first_of_launch : steps.size();
  steps.push_back({std::move(firing), first_of_launch, attempt_->blocks_started, blocks, fused,
                   needs_families});
  return setup;
}

GpuFiringMemory& Transaction::memory() { return attempt_->memory; }

void Transaction::start_open_launch() {
  const std::unique_ptr<Launch> launch = std::move(attempt_->open_launch);
  if (!launch) return;
  launch->start(*stream_,
                {.totals = attempt_->totals.data(),
                 .scratch = &attempt_->totals_of(attempt_->steps.back().first_of_launch)->scratch,
                 .earlier_blocks = attempt_->blocks_started,
                 .max_nanoseconds = stream_->gpu().has_watchdog() ? kNanosecondsUnderWatchdog : 0});
  attempt_->blocks_started += launch->blocks();
}

void Transaction::finish() {
  while (attempt_) {
    const bool committed = try_to_commit();
    std::vector<Attempt::Step> steps = std::move(attempt_->steps);
    attempt_.reset();
    if (committed) return;
    for (Attempt::Step& step : steps) step.firing.module->enqueue(std::move(step.firing));
  }
}

/// Returns false if the steps must be repeated.
bool Transaction::try_to_commit() {
  start_open_launch();
  std::vector<Attempt::Step>& steps = attempt_->steps;
  for (Attempt::Step& step : steps) {
    if (step.fused && step.needs_families)
      step.input_tiles = stream_->start_download(step.firing.inputs.front()->tiles);
  }
  attempt_->memory.start_reading_arena_sizes();
  const Totals totals = stream_->fetch(attempt_->totals.data());

  if (enlarge_full_pools(totals) || drop_wrong_assumptions(totals)) return false;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const auto fault = static_cast<StepFault>(totals.steps[i].fault);
    if (fault == kTooSlow)
      throw DeviceMemoryError("the work takes too long for a GPU that drives a display");
    if (fault != kNoFault) steps[i].firing.module->throw_fault(fault);
  }
  if (totals.blocks_done != attempt_->blocks_started)
    throw DeviceError("the GPU did not finish its work, and reports no cause");

  attempt_->memory.commit();
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const auto& [module, inputs, outputs, counted] = steps[i].firing;
    const StepTotals& own = totals.steps[i];
    for (std::size_t channel = 0; channel < outputs.size(); ++channel) {
      outputs[channel]->size = own.emitted[channel];
      outputs[channel]->memory = attempt_->queues;
    }
    module->count_step({items_in(inputs) - counted, own.useful_lane_steps, own.total_lane_steps},
                       1e-9 * static_cast<double>(own.nanoseconds) / steps[i].blocks);
  }
  return true;
}

/// Returns false if no pool was full.
bool Transaction::enlarge_full_pools(const Totals& totals) {
  const auto is_full = [](const BytePool& pool) { return pool.used > pool.capacity; };
  const bool queues = is_full(totals.queues);
  const bool scratch = std::ranges::any_of(totals.steps, is_full, &StepTotals::scratch);
  const bool arenas = attempt_->memory.has_full_arena();
  if (queues) min_sizes_.queues = 2 * attempt_->sizes.queues;
  if (scratch) min_sizes_.scratch = 2 * attempt_->sizes.scratch;
  if (arenas) min_sizes_.arenas = 2 * attempt_->sizes.arenas;
  return queues || scratch || arenas;
}

/// Returns false if every step that needs whole families is known to have had them. A stage may
/// fail because fusion divided a family, so a fused launch that has failed is repeated unfused
/// before its fault is reported.
bool Transaction::drop_wrong_assumptions(const Totals& totals) {
  bool dropped = false;
  for (std::size_t i = 0; const Attempt::Step& step : attempt_->steps) {
    if (totals.blocks_done < step.earlier_blocks) break;  // its launch did nothing
    const bool succeeded = totals.blocks_done >= step.earlier_blocks + step.blocks;
    const bool out_of_order = totals.steps[i++].fault == kOutOfOrder;
    if (step.input_tiles && !(succeeded && has_whole_families(step.input_tiles->values()))) {
      step.firing.module->may_fuse = false;
      dropped = true;
    } else if (out_of_order && step.needs_families) {
      step.firing.module->expects_order = false;
      dropped = true;
    }
  }
  return dropped;
}

}  // namespace weft::cuda::detail
