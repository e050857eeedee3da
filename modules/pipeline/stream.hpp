#pragma once

#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <exception>
#include <memory>
#include <type_traits>
#include <vector>

namespace weft {

/// Runs a stream of batches on the threads of the current oneTBB arena, and returns the workers.
///
///   read(Batch&) -> bool   fills the next batch, or says that there is none; one at a time
///   make_worker()          gives a unique_ptr to one thread's state, such as a Graph
///   (*worker)(Batch&)      does a batch's work
///   write(Batch&)          takes each batch in the order it was read; one at a time
///
/// A fixed ring of batches is reused, so memory does not grow with the stream. An exception waits
/// for its batch's turn: all that came before is written, and the first fault in the input is the
/// one that is thrown, however many threads there are.
template <class Batch, class Read, class MakeWorker, class Write>
auto stream(Read read, MakeWorker make_worker, Write write) {
  using Worker = std::invoke_result_t<MakeWorker>;
  struct Slot {
    Batch batch;
    std::exception_ptr fault;
  };
  // Two for each thread, so that one slow batch does not leave the others idle.
  std::vector<Slot> ring(2 * tbb::this_task_arena::max_concurrency());
  tbb::enumerable_thread_specific<Worker> workers;
  std::size_t batches_read = 0;
  std::atomic<bool> faulted = false;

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
    if (slot->fault) return slot;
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
  const auto write_next = [&](Slot* slot) {
    if (slot->fault) std::rethrow_exception(slot->fault);
    write(slot->batch);
  };
  tbb::parallel_pipeline(
      ring.size(),
      tbb::make_filter<void, Slot*>(tbb::filter_mode::serial_in_order, read_next) &
          tbb::make_filter<Slot*, Slot*>(tbb::filter_mode::parallel, work) &
          tbb::make_filter<Slot*, void>(tbb::filter_mode::serial_in_order, write_next));

  return std::vector<Worker>(std::make_move_iterator(workers.begin()),
                             std::make_move_iterator(workers.end()));
}

}  // namespace weft
