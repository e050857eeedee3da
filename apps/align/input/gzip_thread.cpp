#include "align/input/gzip_thread.hpp"

#include <array>
#include <utility>

namespace gpualign {

GzipThread::GzipThread(GzipStream& stream, ChunkPool pool, std::size_t chunk_bytes)
    : thread_(&GzipThread::inflate_all, this, std::ref(stream), std::move(pool), chunk_bytes) {}

GzipThread::~GzipThread() {
  {
    const std::scoped_lock lock(mutex_);
    stopped_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

bool GzipThread::is_ready() {
  const std::scoped_lock lock(mutex_);
  return !chunks_.empty() || fault_;
}

std::shared_ptr<TextChunk> GzipThread::next(RawInput& input) {
  std::unique_lock lock(mutex_);
  for (;;) {
    const bool has_result = !chunks_.empty() || fault_;
    // A pipe is waited for only if nothing else can bring the next chunk.
    const bool must_read = !has_result && is_starved_ && stored_.size() == 0;
    if (!file_ended_ && (must_read || (stored_.size() < kMaxStoredBytes && input.is_ready()))) {
      lock.unlock();
      std::array<char, kStoredBufferBytes> bytes;
      const std::size_t count = input.read(bytes);
      lock.lock();
      file_ended_ = count == 0;
      if (!file_ended_) stored_.push({bytes.data(), count});
      changed_.notify_one();
    } else if (has_result) {
      break;
    } else {
      changed_.wait(lock);
    }
  }
  if (chunks_.empty()) std::rethrow_exception(fault_);
  std::shared_ptr<TextChunk> chunk = std::move(chunks_.front());
  chunks_.pop_front();
  changed_.notify_one();
  return chunk;
}

void GzipThread::inflate_all(GzipStream& stream, const ChunkPool& pool,
                             std::size_t chunk_bytes) try {
  for (bool has_more = true; has_more;) {
    std::shared_ptr<TextChunk> chunk = pool.take();
    stream.fill(*chunk, chunk_bytes, std::bind_front(&GzipThread::take_stored, this));
    has_more = chunk->text().size() == chunk_bytes;
    std::unique_lock lock(mutex_);
    chunks_.push_back(std::move(chunk));
    changed_.notify_one();
    changed_.wait(lock, [&] { return stopped_ || chunks_.size() < kMaxChunks; });
    if (stopped_) return;
  }
} catch (...) {
  const std::scoped_lock lock(mutex_);
  fault_ = std::current_exception();
  changed_.notify_one();
}

/// Once the thread is stopped, the file appears to end.
std::size_t GzipThread::take_stored(std::span<char> buffer) {
  std::unique_lock lock(mutex_);
  std::size_t filled = 0;
  while (filled < buffer.size()) {
    is_starved_ = stored_.size() == 0;
    if (is_starved_) changed_.notify_one();
    changed_.wait(lock, [&] { return stopped_ || file_ended_ || stored_.size() > 0; });
    is_starved_ = false;
    if (stored_.size() == 0) break;
    filled += stored_.pop(buffer.subspan(filled));
  }
  return filled;
}

}  // namespace gpualign
