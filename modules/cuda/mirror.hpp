#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <weft/cuda/runtime.hpp>

namespace weft::cuda {

/// Copies arrays to the device, and brings back those that are not const.
class Mirror {
 public:
  explicit Mirror(Stream& stream) : stream_(stream) {}

  /// Points each span at its copy.
  template <class... T>
  void operator()(std::span<T>&... arrays) {
    (add(arrays), ...);
  }

  /// Waits for the stream's work, and for its results.
  void bring_back() {
    for (const auto& [buffer, home] : copies_) stream_.download(buffer, home);
    stream_.wait();
  }

 private:
  template <class T>
  void add(std::span<T>& array) {
    auto& [buffer, home] = copies_.emplace_back(Buffer(array.size_bytes()), std::span<std::byte>());
    if constexpr (!std::is_const_v<T>) home = std::as_writable_bytes(array);
    stream_.upload(std::as_bytes(array), buffer);
    array = buffer.template as<T>();
  }

  Stream& stream_;
  std::vector<std::pair<Buffer, std::span<std::byte>>> copies_;
};

}  // namespace weft::cuda
