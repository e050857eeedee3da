#include "python/bindings/executor.hpp"

#include <nanobind/stl/optional.h>

#include <algorithm>
#include <any>

#include <weft/core/error.hpp>

#include "align/mapping/gpu_back_end.hpp"
#include "process/threads.hpp"
#include "python/bindings/bindings.hpp"

namespace weft::python {
namespace {

int threads_for(int requested) {
  static const int cores = process::default_threads();
  return requested > 0 ? std::min(requested, cores) : cores;
}

void expect_gpu(int number) {
  const GpuBackEnd gpus = gpualign::linked_gpus();  // NOLINT(*-slicing)
  gpus.expect_a_gpu();
  if (number >= gpus.count())
    throw DeviceError("there is no GPU {}: the last one is {}", number, gpus.count() - 1);
}

}  // namespace

Executor::Executor(int threads, std::optional<int> gpu)
    : threads_(threads_for(threads)), gpu_(gpu), state_(std::make_shared<State>(threads_)) {
  if (gpu) expect_gpu(*gpu);
}

std::shared_ptr<cuda::Stream> Executor::stream() const {
  if (!state_->stream) {
    const OpenGpu opened = gpualign::linked_gpus().open(gpu_.value(), std::nullopt);
    state_->stream = std::any_cast<std::shared_ptr<cuda::Stream>>(opened.new_stream());
  }
  return state_->stream;
}

void bind_executor(nb::module_& module) {
  nb::class_<Executor>(module, "Executor")
      .def(nb::init<int, std::optional<int>>(), nb::arg("threads"), nb::arg("gpu").none())
      .def_prop_ro("threads", &Executor::threads);
}

}  // namespace weft::python
