// Lets Ctrl-C end a call that cannot return to Python between its steps.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <type_traits>
#include <utility>

namespace weft::python {

/// Runs `work` on a thread of its own, and waits for it without the GIL. If one of Python's signal
/// handlers raises meanwhile, this requests a stop and throws at once, and the thread ends by
/// itself. So `work` must own all that it uses, and hold no Python object.
void run_interruptibly(std::function<void(const std::stop_token&)> work);

/// The same for work that returns a result.
template <class Work>
auto interruptible_result(Work work) {
  using Result = std::invoke_result_t<Work&, const std::stop_token&>;
  const auto result = std::make_shared<std::optional<Result>>();
  run_interruptibly([result, work = std::move(work)](const std::stop_token& stop) mutable {
    result->emplace(work(stop));
  });
  return std::move(**result);
}

}  // namespace weft::python
