// Measures the time that a call with no schedule takes to choose one, on about the smallest batch
// for which it makes a choice.
#include <fmt/core.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <chrono>
#include <complex>
#include <vector>

#include <weft/kernels/fft/fft.hpp>
#include <weft/kernels/gemm/gemm.hpp>
#include <weft/kernels/gemm/workload.hpp>
#include <weft/kernels/segmented/segmented.hpp>
#include <weft/kernels/sort/sort.hpp>
#include <weft/select/workloads.hpp>

namespace weft::bench {
namespace {

/// Each choice follows a batch, so the caches are in the state that they would be in real use.
void weigh_choice(const char* name, const auto& prepare, const auto& choose, const auto& run) {
  using Clock = std::chrono::steady_clock;
  using Microseconds = std::chrono::duration<double, std::micro>;
  std::vector<double> choices;
  std::vector<double> batches;
  while (choices.size() < 201) {
    prepare();
    const Clock::time_point start = Clock::now();
    const Schedule& schedule = choose();
    const Clock::time_point chosen = Clock::now();
    run(schedule);
    batches.push_back(Microseconds(Clock::now() - chosen).count());
    choices.push_back(Microseconds(chosen - start).count());
  }
  std::ranges::sort(choices);
  std::ranges::sort(batches);
  const double choice = choices[choices.size() / 2];
  const double batch = batches[batches.size() / 2];
  fmt::print("a choice for {}\tus\t{}\tits batch\t{}\t{}\t{:.2f}%\n", name, choice, batch,
             batch / choice, 100 * choice / batch);
}

std::size_t threads() { return tbb::this_task_arena::max_concurrency(); }

/// Returns a batch with a little more than `values` values for each thread.
template <class T>
Ragged<T> batch_of(std::size_t values) {
  return random_batch<T>(Lengths{Family::uniform, 1, 64}.draw(values / 32 * threads(), 1), 1);
}

void weigh_choices() {
  const auto nothing = [] {};
  const Ragged<std::uint32_t> keys = batch_of<std::uint32_t>(1 << 21);
  Ragged<std::uint32_t> sorted = keys;
  const RaggedView<std::uint32_t> segments = sorted.view();
  weigh_choice(
      "sort", [&] { std::ranges::copy(keys.values(), sorted.values().begin()); },
      [&]() -> auto& { return sort::schedule_for(segments); },
      [&](const Schedule& schedule) { sort::segments(segments, schedule); });

  const auto signals = batch_of<std::complex<float>>(1 << 20);
  const std::span<const std::size_t> offsets = signals.view().offsets();
  auto spectra = signals;
  fft::Fft<float> fft(fft::schedule_for(offsets));
  weigh_choice(
      "fft", nothing, [&]() -> auto& { return fft::schedule_for(offsets); },
      [&](const Schedule&) { fft.forward(signals.view(), spectra.view()); });

  const gemm::RandomProducts<float> products({Family::uniform, 1, 32}, threads() << 14, 1);
  const std::span<const gemm::Product<float>> items = products.items;
  weigh_choice(
      "gemm", nothing, [&]() -> auto& { return gemm::schedule_for(items); },
      [&](const Schedule& schedule) { gemm::multiply(items, schedule); });

  const Ragged<float> values = batch_of<float>(1 << 23);
  const RaggedView<const float> view = values.view();
  std::vector<float> totals(values.size());
  weigh_choice(
      "reduce", nothing, [&]() -> auto& { return segmented::schedule_for_reduce(view.offsets()); },
      [&](const Schedule& schedule) {
        segmented::reduce(view, std::span(totals), segmented::Sum<float>(), schedule);
      });
}

}  // namespace
}  // namespace weft::bench

int main() { weft::bench::weigh_choices(); }
