#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <limits>
#include <memory>
#include <mutex>
#include <span>
#include <thread>

#include "align/input/backlog.hpp"
#include "align/input/gzip_stream.hpp"
#include "align/input/raw_input.hpp"

namespace gpualign {

/// Runs a GzipStream on a thread that does nothing else, since inflation cannot be divided. Even
/// the file is read by the caller of `next`, so the thread never waits in a pipe, and can be
/// stopped at any time.
class GzipThread {
 public:
  /// The stream must outlive this object, and be used by nothing else.
  GzipThread(GzipStream& stream, ChunkPool pool, std::size_t chunk_bytes);
  ~GzipThread();

  /// Whether `next` has a chunk to return, or an error to throw, with no wait for the thread.
  bool is_ready();

  /// The last chunk is the first that is short. Do not call it after that one.
  std::shared_ptr<TextChunk> next(RawInput& input);

 private:
  /// How far the thread may get ahead of `next`: some milliseconds of its work.
  static constexpr std::size_t kMaxChunks = 8;
  static constexpr std::size_t kMaxStoredBytes = std::size_t{2} << 20;

  void inflate_all(GzipStream& stream, const ChunkPool& pool, std::size_t chunk_bytes);
  std::size_t take_stored(std::span<char> buffer);

  std::mutex mutex_;
  std::condition_variable changed_;
  Backlog stored_{std::numeric_limits<std::size_t>::max()};  ///< read, but not yet inflated
  bool file_ended_ = false;
  bool is_starved_ = false;  ///< the thread is waiting for `stored_`
  bool stopped_ = false;
  std::deque<std::shared_ptr<TextChunk>> chunks_;
  std::exception_ptr fault_;  ///< the error to throw once `chunks_` is empty
  std::thread thread_;
};

}  // namespace gpualign
