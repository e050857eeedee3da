#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <string>
#include <string_view>

#include "align/files/background_task.hpp"
#include "align/files/output_file.hpp"

namespace gpualign {

/// Appends large buffers to an output. If the output has positions, the caller only assigns each
/// buffer its place, and the other threads of its oneTBB arena write it there. Any other output is
/// written at once. One thread at a time may use this object.
class ParallelWriter {
 public:
  /// `output` must outlive this object.
  explicit ParallelWriter(OutputFile& output) : output_(output) {}
  ParallelWriter(const ParallelWriter&) = delete;
  ParallelWriter& operator=(const ParallelWriter&) = delete;

  /// Finishes the writes, which use its buffers.
  ~ParallelWriter();

  /// Appends the first `size` bytes of the buffer. It may exchange the buffer for one that it has
  /// written before. It may throw the error of an earlier write.
  void write(std::string& buffer, std::size_t size);

  /// The same for bytes that stay valid for as long as `owner` is held.
  void write(std::string_view bytes, std::shared_ptr<const void> owner);

  /// Returns once everything is written. Throws if a write has failed.
  void finish();

 private:
  struct Write {
    std::size_t held_bytes = 0;
    std::string buffer;
    std::shared_ptr<const void> owner;  ///< of the bytes, if they are not in `buffer`
    BackgroundTask task;
  };

  bool is_parallel() const;
  Write& add_write(std::size_t held_bytes);
  void start(Write& write, std::string_view bytes);
  void finish_oldest();
  std::string take_spare(std::size_t size);

  OutputFile& output_;
  std::deque<Write> writes_;        ///< the oldest first
  std::size_t held_bytes_ = 0;      ///< in their buffers
  std::deque<std::string> spares_;  ///< buffers that have been written
};

}  // namespace gpualign
