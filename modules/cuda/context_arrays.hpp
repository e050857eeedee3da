// The `memory` of a lane kernel's `bind` on a GPU. lanes/host_arrays.hpp is the CPU's.
#pragma once

#include <cstddef>
#include <cstring>
#include <functional>
#include <map>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include <weft/cuda/stream.hpp>
#include <weft/lanes/host_arrays.hpp>

namespace weft::cuda {

/// Other threads may be writing to the same arrays on the host, so `write_back` changes only the
/// elements that this firing changed.
class ContextArrays {
 public:
  explicit ContextArrays(Stream& stream) : stream_(stream) {}

  template <class Values, class T = std::ranges::range_value_t<Values>>
  lanes::SharedArray<T> read(const Values& values) {
    return lanes::SharedArray<T>(view_of<T>(copies_.emplace_back(upload(values))));
  }

  template <class Values, class T = std::ranges::range_value_t<Values>>
  lanes::SharedArray<T> resident(const Values& values) {
    Array<std::byte>& copy = resident_[{std::data(values), std::size(values) * sizeof(T)}];
    if (copy.data() == nullptr) copy = upload(values);
    return lanes::SharedArray<T>(view_of<T>(copy));
  }

  template <class Values, class T = std::ranges::range_value_t<Values>>
  lanes::ScatterArray<T> update(Values& values) {
    std::vector<T> before(std::begin(values), std::end(values));
    const std::span<T> copy = view_of<T>(copies_.emplace_back(upload(before)));
    writes_.push_back([this, copy, before = std::move(before), host = std::span<T>(values)] {
      for_each_downloaded(copy, [&](std::size_t i, const T& after) {
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): -0 must replace 0
        if (std::memcmp(&after, &before[i], sizeof after) != 0) host[i] = after;
      });
    });
    return {copy};
  }

  template <class Values, class T = std::ranges::range_value_t<Values>>
  lanes::SumArray<T> sums(Values& values) {
    const std::span<T> added =
        view_of<T>(copies_.emplace_back(stream_.zeros<std::byte>(std::size(values) * sizeof(T))));
    writes_.push_back([this, added, host = on_host_.sums(values).values] {
      for_each_downloaded(
          added, [&](std::size_t i, T sum) { host[i] = lanes::OneLane::add(host[i], sum); });
    });
    return {added};
  }

  void write_back() {
    for (const auto& write : writes_) write();
  }

  /// Ends a batch: see HostArrays.
  void commit() { on_host_.commit(); }

  /// Drops all but the resident arrays, with any writes that were not yet copied back.
  void release() {
    writes_.clear();
    copies_.clear();
  }

 private:
  Array<std::byte> upload(const auto& values) {
    return stream_.upload(std::as_bytes(std::span(std::data(values), std::size(values))));
  }

  template <class T>
  static std::span<T> view_of(const Array<std::byte>& bytes) {
    return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
  }

  template <class T>
  void for_each_downloaded(std::span<T> on_gpu, auto visit) {
    if (on_gpu.empty()) return;
    const Download<T> download = stream_.start_download<T>(on_gpu);
    for (std::size_t i = 0; const T& value : download.values()) visit(i++, value);
  }

  Stream& stream_;
  lanes::HostArrays on_host_;
  std::map<std::pair<const void*, std::size_t>, Array<std::byte>> resident_;
  std::vector<Array<std::byte>> copies_;
  std::vector<std::function<void()>> writes_;
};

}  // namespace weft::cuda
