// Wraps sort, FFT, scan, reduce and GEMM as modules of a graph. `Device` is the function object
// that does the work: on the CPU, on a GPU, or by the scalar reference. The outputs point into the
// module's memory, and are valid until its next batch.
#pragma once

#include <complex>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include <weft/core/items.hpp>
#include <weft/kernels/gemm/matrix.hpp>
#include <weft/kernels/stock.hpp>
#include <weft/strategies/schedule.hpp>

namespace weft::detail {

/// Owns a module's outputs: one ragged buffer for each time that the module runs during a batch.
/// The buffers are reused for the next batch.
template <class T>
class OutputBuffers {
 public:
  void end_batch() { used_ = 0; }

 protected:
  Ragged<T>& next() {
    if (used_ == batches_.size()) batches_.emplace_back();
    batches_[used_].clear();
    return batches_[used_++];
  }

  Ragged<T>& copy_of(std::span<const std::span<const T>> items) {
    Ragged<T>& batch = next();
    for (const std::span<const T> item : items) batch.push_back(item);
    return batch;
  }

  static void hand_out(const Ragged<T>& batch, std::span<std::span<const T>> outputs) {
    for (std::size_t i = 0; i < outputs.size(); ++i) outputs[i] = batch[i];
  }

 private:
  std::deque<Ragged<T>> batches_;
  std::size_t used_ = 0;
};

template <class T>
std::size_t bytes_of(std::span<const T> item) {
  return item.size_bytes() + sizeof item;
}

inline std::size_t bytes_of(const Factors& item) {
  return sizeof(float) * (item.a.extent() + item.b.extent()) + sizeof item;
}

/// `Device::operator()(RaggedView<T>, Schedule)` changes each item in place.
template <class T, class Device>
struct InPlaceRunner : OutputBuffers<T> {
  using Input = std::span<const T>;
  using Output = Input;

  Device device;

  Counters operator()(std::span<const Input> inputs, std::span<Output> outputs, NoContext /*none*/,
                      const Schedule& schedule) {
    Ragged<T>& batch = this->copy_of(inputs);
    this->hand_out(batch, outputs);
    return device(batch.view(), schedule);
  }
};

template <class T, class Device>
struct ReduceRunner : OutputBuffers<T> {
  using Input = std::span<const T>;
  using Output = T;

  Device device;

  Counters operator()(std::span<const Input> inputs, std::span<Output> outputs, NoContext /*none*/,
                      const Schedule& schedule) {
    this->end_batch();  // no output points into the copy
    return device(this->copy_of(inputs).view(), outputs, schedule);
  }
};

template <class Device>
struct GemmRunner : OutputBuffers<float> {
  using Input = Factors;
  using Output = std::span<const float>;

  Device device;

  Counters operator()(std::span<const Input> inputs, std::span<Output> outputs, NoContext /*none*/,
                      const Schedule& schedule) {
    Ragged<float>& results = next();
    for (const auto& [a, b] : inputs) results.add(std::size_t{a.rows()} * b.columns());
    std::vector<gemm::Product<float>> products;
    products.reserve(inputs.size());
    for (const auto& [a, b] : inputs) {
      const std::span<float> c = results[products.size()];
      products.push_back({a, b, gemm::Matrix<float>::row_major(c, a.rows(), b.columns())});
    }
    hand_out(results, outputs);
    return device(products, schedule);
  }
};

void add_ragged_kernels(Registry& registry);

}  // namespace weft::detail
