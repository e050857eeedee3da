#pragma once

#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <memory>
#include <optional>
#include <type_traits>
#include <vector>

namespace weft {

/// Runs a stream of batches on the threads of the current oneTBB arena, and returns the workers.
///
///   read(Batch&) -> bool   fills the next batch, or returns false at the end; one call at a time
///   make_worker()          returns a unique_ptr to one thread's state, such as a Graph
///   (*worker)(Batch&)      does a batch's work
///   write(Batch&)          takes each batch in the order in which it was read; one call at a time
///
/// A fixed ring of batches is reused, so memory does not grow with the stream. An exception is
/// thrown only after all earlier batches are written. So it is always that of the first fault in
/// the input, however many threads there are. Cancelling the caller's task group does not cut the
/// stream short. `max_batches` limits the size of the ring.
template <class Batch, class Read, class MakeWorker, class Write>
auto stream(Read read, MakeWorker make_worker, Write write,
            std::optional<std::size_t> max_batches = {}) {
  using Worker = std::invoke_result_t<MakeWorker>;
  struct Slot {
    Batch batch;
    std::exception_ptr fault;
  };
  // Two for each thread, so that one slow batch does not leave the others idle.
  const std::size_t usual_batches = 2 * tbb::this_task_arena::max_concurrency();
  std::vector<Slot> ring(std::min(usual_batches, max_batches.value_or(usual_batches)));
  tbb::enumerable_thread_specific<Worker> workers;
  std::size_t batches_read = 0;
  // Set as soon as any batch has thrown. No more batches are then read, but those before the faulty
  // one are still worked on and written.
  std::atomic<bool> faulted = false;
  // Set when the first faulty batch, in the order of the input, has had its turn to be written. All
  // the batches that are left come after it, so they are neither worked on nor written.
  std::atomic<bool> ended = false;
  std::exception_ptr first_fault;

  const auto attempt = [&](Slot& slot, const auto& action) {
    try {
      action();
    } catch (...) {
      slot.fault = std::current_exception();
      faulted = true;
    }
  };
  const auto read_next = [&](tbb::flow_control& control) {
    Slot& slot = ring[batches_read++ % ring.size()];
    attempt(slot, [&] {
      if (faulted || !read(slot.batch)) control.stop();
    });
    return &slot;
  };
  const auto work = [&](Slot* slot) {
    if (slot->fault || ended) return slot;
    Worker& worker = workers.local();
    attempt(*slot, [&] {
      // A thread that waits within this batch must not bring a second one to the same worker.
      tbb::this_task_arena::isolate([&] {
        if (!worker) worker = make_worker();
        (*worker)(slot->batch);
      });
    });
    if (slot->fault) worker.reset();
    return slot;
  };
  // An exception that left the pipeline would cancel the parallel loops of batches that are still
  // running, which would then go on with results that were never computed.
  const auto write_next = [&](Slot* slot) {
    if (ended) return;
    if (!slot->fault) attempt(*slot, [&] { write(slot->batch); });
    first_fault = slot->fault;
    ended = first_fault != nullptr;
  };
  tbb::task_group_context own_group(tbb::task_group_context::isolated);
  tbb::parallel_pipeline(
      ring.size(),
      tbb::make_filter<void, Slot*>(tbb::filter_mode::serial_in_order, read_next) &
          tbb::make_filter<Slot*, Slot*>(tbb::filter_mode::parallel, work) &
          tbb::make_filter<Slot*, void>(tbb::filter_mode::serial_in_order, write_next),
      own_group);
  if (first_fault) std::rethrow_exception(first_fault);

  return std::vector<Worker>(std::make_move_iterator(workers.begin()),
                             std::make_move_iterator(workers.end()));
}

}  // namespace weft
