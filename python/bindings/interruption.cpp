#include "python/bindings/interruption.hpp"

#include <chrono>
#include <future>
#include <thread>

#include "python/bindings/bindings.hpp"

namespace weft::python {
namespace {

constexpr std::chrono::milliseconds kBetweenChecks{50};

bool ends_soon(const std::future<void>& done) {
  const ReleasedGil released;
  return done.wait_for(kBetweenChecks) == std::future_status::ready;
}

}  // namespace

void run_interruptibly(std::function<void(const std::stop_token&)> work) {
  std::stop_source stop;
  std::packaged_task<void()> task([work = std::move(work), stop]() mutable {
    const std::stop_callback on_exit(process_exit(), [&] { stop.request_stop(); });
    std::exchange(work, nullptr)(stop.get_token());  // its data is freed on this thread
  });
  std::future<void> done = task.get_future();
  std::thread([task = std::move(task), call = std::make_unique<RunningCall>()]() mutable {
    task();
  }).detach();
  while (!ends_soon(done)) {
    if (PyErr_CheckSignals() == 0) continue;
    stop.request_stop();
    throw nb::python_error();
  }
  done.get();
}

}  // namespace weft::python
