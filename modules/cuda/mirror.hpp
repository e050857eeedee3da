#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <weft/cuda/stream.hpp>

namespace weft::cuda {

/// Copies arrays to the GPU. `download` copies those that are not const back to the host.
class Mirror {
 public:
  explicit Mirror(Stream& stream) : stream_(stream) {}

  /// Uploads each array, and points its span at the copy on the GPU.
  template <class... T>
  void operator()(std::span<T>&... arrays) {
    (add(arrays), ...);
  }

  bool has_outputs() const {
    return std::ranges::any_of(copies_, [](const auto& copy) { return !copy.second.empty(); });
  }

  void download() {
    for (const auto& [copy, host] : copies_) stream_.download(copy.data(), host);
  }

 private:
  template <class T>
  void add(std::span<T>& array) {
    auto& [copy, host] = copies_.emplace_back();
    copy =
        array.empty() ? stream_.zeros<std::byte>(sizeof(T)) : stream_.upload(std::as_bytes(array));
    if constexpr (!std::is_const_v<T>) host = std::as_writable_bytes(array);
    array = {reinterpret_cast<T*>(copy.data()), array.size()};
  }

  Stream& stream_;
  std::vector<std::pair<Array<std::byte>, std::span<std::byte>>> copies_;
};

}  // namespace weft::cuda
