#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "align/input/frames.hpp"
#include "align/input/limits.hpp"

namespace gpualign {

/// A piece of a file's text. `kReadPadding` bytes past its end are readable.
class TextChunk {
 public:
  std::string_view text() const { return {bytes_.get(), size_}; }

  /// Returns the text, for the caller to fill. Growing may discard the contents.
  std::span<char> resize(std::size_t size) {
    if (size + kReadPadding > capacity_) {
      capacity_ = size + size / 4 + kReadPadding;  // BGZF's chunks differ in size
      bytes_ = std::make_unique_for_overwrite<char[]>(capacity_);
    }
    return {bytes_.get(), size_ = size};
  }

  std::vector<Frame> frames;
  std::string packed;            ///< the BGZF blocks that it is inflated from, if any
  std::uint64_t stored_end = 0;  ///< the offset of its end in the file as it is stored
  bool lacks_end_block = false;  ///< see Inflater

 private:
  std::unique_ptr<char[]> bytes_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

/// Reuses the memory of chunks, which may outlive it. All threads may use it at once.
class ChunkPool {
 public:
  std::shared_ptr<TextChunk> take() const {
    std::unique_ptr<TextChunk> chunk;
    if (const std::scoped_lock lock(spare_->mutex); !spare_->chunks.empty()) {
      chunk = std::move(spare_->chunks.back());
      spare_->chunks.pop_back();
    }
    return {chunk ? chunk.release() : new TextChunk, [spare = spare_](TextChunk* used) {
              const std::scoped_lock lock(spare->mutex);
              spare->chunks.emplace_back(used);
            }};
  }

 private:
  struct Spare {
    std::mutex mutex;
    std::vector<std::unique_ptr<TextChunk>> chunks;
  };

  std::shared_ptr<Spare> spare_ = std::make_shared<Spare>();
};

}  // namespace gpualign
