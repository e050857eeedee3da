#pragma once

#include <memory>
#include <span>
#include <utility>

#include <weft/cuda/mirror.hpp>

namespace weft::cuda {

/// Gives a stage copies of its context's arrays on a GPU, for one firing. HostMemory, in
/// stage_shapes.hpp, documents the members that a stage calls.
class GpuMemory {
 public:
  explicit GpuMemory(std::shared_ptr<Stream> stream)
      : stream_(std::move(stream)), mirror_(*stream_) {}

  const std::shared_ptr<Stream>& stream() const { return stream_; }

  template <class T>
  std::span<const T> resident(std::span<const T> array) {
    return stream_->gpu().resident(array);
  }

  template <class T>
  std::span<const T> read(std::span<const T> array) {
    mirror_(array);
    return array;
  }

  template <class T>
  std::span<T> update(std::span<T> array) {
    mirror_(array);
    return array;
  }

  /// Copies the arrays of `update` back to the host.
  void download() { mirror_.download(); }

 private:
  std::shared_ptr<Stream> stream_;
  Mirror mirror_;
};

}  // namespace weft::cuda
