#pragma once

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <cstddef>

namespace weft {

/// Runs `task(number)` for each number below `tasks`. The tasks are isolated: a thread that waits
/// for them steals no unrelated task, which might overwrite the thread's buffers while they are in
/// use. They all run even if the caller's task group is cancelled, since the caller goes on to use
/// their results.
template <class Task>
void for_each_task(std::size_t tasks, const Task& task) {
  if (tasks == 1) return task(std::size_t{0});
  tbb::task_group_context own_group(tbb::task_group_context::isolated);
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(std::size_t{0}, tasks, task, tbb::simple_partitioner{}, own_group);
  });
}

/// Calls `visit(begin, end)` for consecutive ranges of at most `size` items, each as one task.
template <class Visit>
void for_each_range(std::size_t items, std::size_t size, const Visit& visit) {
  for_each_task((items + size - 1) / size, [&](std::size_t range) {
    visit(range * size, std::min(items, (range + 1) * size));
  });
}

/// Calls `visit(item)` for each item below `items`. It is meant for a few nanoseconds of work on
/// each item, so only a large batch is shared among threads.
template <class Visit>
void for_each_item(std::size_t items, const Visit& visit) {
  for_each_range(items, 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t item = begin; item < end; ++item) visit(item);
  });
}

}  // namespace weft
