#include "python/bindings/interruption.hpp"

#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <future>
#include <thread>
#include <vector>

#include "python/bindings/bindings.hpp"
#include "python/bindings/fork_safety.hpp"

namespace weft::python {
namespace {

constexpr std::chrono::milliseconds kBetweenChecks{50};

/// The threads of interrupted calls. A normal exit waits for them, since it goes on to destroy
/// static objects that they may use. The GIL guards the list.
class InterruptedCalls {
 public:
  ~InterruptedCalls() {
    for (const Call& call : calls_) {
      if (call.process == ::getpid()) call.done.wait();  // a forked child has no such thread
    }
  }

  void add(std::future<void> done) {
    std::erase_if(calls_, [](const Call& call) {
      return call.done.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    calls_.push_back({::getpid(), std::move(done)});
  }

 private:
  struct Call {
    pid_t process;
    std::future<void> done;
  };

  std::vector<Call> calls_;
};

bool ends_soon(const std::future<void>& done) {
  const nb::gil_scoped_release released;
  return done.wait_for(kBetweenChecks) == std::future_status::ready;
}

}  // namespace

void run_interruptibly(std::function<void(const std::stop_token&)> work) {
  const std::stop_source stop;
  // The work's data is freed before the task counts as done.
  std::packaged_task<void()> task([work = std::move(work), token = stop.get_token()]() mutable {
    const ThreadedCall call;
    std::exchange(work, nullptr)(token);
  });
  std::future<void> done = task.get_future();
  std::thread(std::move(task)).detach();
  while (!ends_soon(done)) {
    if (PyErr_CheckSignals() == 0) continue;
    static InterruptedCalls interrupted;
    stop.request_stop();
    interrupted.add(std::move(done));
    throw nb::python_error();
  }
  done.get();
}

}  // namespace weft::python
