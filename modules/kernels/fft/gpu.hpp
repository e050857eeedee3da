// The transforms of fft.hpp, on a GPU.
#pragma once

#include <weft/cuda/ragged.hpp>
#include <weft/kernels/fft/fft.hpp>

namespace weft::fft::gpu {

/// Describes one transform to the GPU: the offsets and sizes of its data, steps and constants.
struct Job {
  std::uint64_t input;
  std::uint64_t output;
  std::uint32_t numbers_in;
  std::uint32_t numbers_out;
  std::uint32_t first_step;
  std::uint32_t steps;
  std::uint64_t constants;
  std::uint32_t room;
};

/// The plans for `count` consecutive items of a batch, uploaded to the GPU. They can be reused for
/// any batch with the same lengths.
template <class T>
class Program {
 public:
  Program(cuda::Stream& stream, const Transforms<T>& batch, std::size_t first, std::size_t count,
          const Schedule& schedule);

  /// Both arrays are on the GPU, and start with the data of item `first`. Waits for the stream.
  Counters run(const T* input, T* output) const;

 private:
  /// The transforms that are computed by teams of the same number of threads.
  struct Group {
    unsigned width;  ///< the threads in a team, or 0 for a whole block
    std::uint32_t room;
    cuda::Array<Job> jobs;
    cuda::Array<Shape> shapes;
  };

  cuda::Stream& stream_;
  Schedule schedule_;
  cuda::Array<Step<T>> steps_;
  cuda::Array<Complex<T>> constants_;
  std::vector<Group> groups_;
  std::vector<Job> long_jobs_;  ///< too long for shared memory
  std::size_t count_;
};

template <class T>
Counters execute(cuda::Stream& stream, const Transforms<T>& batch, const Schedule& schedule) {
  const auto numbers = [](const auto& side, std::size_t first, std::size_t count) {
    return std::span(side.at(first), side.at(first + count));
  };
  return cuda::in_portions(
      stream, batch.size(),
      [&](std::size_t item) { return numbers(batch.in, item, 1).size_bytes() + sizeof(Job); },
      [&](std::size_t first, std::size_t count) {
        const std::span<T> destination = numbers(batch.out, first, count);
        const cuda::Array<T> input = stream.upload(numbers(batch.in, first, count));
        const cuda::Array<T> output = stream.allocate<T>(destination.size());
        const Counters counters =
            Program<T>(stream, batch, first, count, schedule).run(input.data(), output.data());
        stream.download(output.data(), destination);
        return counters;
      });
}

/// Only the thread that owns the stream may use this object, and the stream must outlive it.
template <std::floating_point T>
class Fft final : public fft::Fft<T> {
 public:
  explicit Fft(cuda::Stream& stream, Schedule schedule = default_schedule())
      : fft::Fft<T>(std::move(schedule)), stream_(stream) {}

 private:
  Counters run(const Transforms<T>& batch, const Schedule& schedule) override {
    return gpu::execute(stream_, batch, schedule);
  }

  cuda::Stream& stream_;
};

}  // namespace weft::fft::gpu
