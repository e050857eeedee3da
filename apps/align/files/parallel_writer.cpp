#include "align/files/parallel_writer.hpp"

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>

namespace gpualign {

ParallelWriter::~ParallelWriter() {
  for (const Write& write : writes_) write.task.wait();
}

void ParallelWriter::write(std::string& buffer, std::size_t size) {
  const std::size_t threads = arena_threads();
  if (threads == 1 || !output_.has_positions()) return output_.write({buffer.data(), size});

  // A stream has two batches for each thread, and may hand them all over at once. But a GPU's
  // batches are large.
  constexpr std::size_t kMaxHeldBytes = std::size_t{256} << 20;
  const auto is_full = [&] { return writes_.size() >= 2 * threads || held_bytes_ > kMaxHeldBytes; };
  if (!writes_.empty() && writes_.front().task.is_done()) finish_oldest();
  while (is_full()) finish_oldest();

  held_bytes_ += buffer.size();
  const std::uint64_t position = output_.skip(size);
  Write& write = writes_.emplace_back();
  write.buffer = std::exchange(buffer, take_spare(buffer.size()));
  write.task =
      BackgroundTask([this, position, bytes = std::string_view(write.buffer.data(), size)] {
        output_.write_at(position, bytes);
      });
  write.task.offer();
}

void ParallelWriter::finish() {
  while (!writes_.empty()) finish_oldest();
}

void ParallelWriter::finish_oldest() {
  constexpr std::size_t kMaxSpares = 4;
  writes_.front().task.finish();
  held_bytes_ -= spares_.emplace_back(std::move(writes_.front().buffer)).size();
  writes_.pop_front();
  if (spares_.size() > kMaxSpares) spares_.pop_front();
}

/// Returns a written buffer of about this size, or else an empty one. A small batch must not get
/// the buffer of a large one, which would then allocate another.
std::string ParallelWriter::take_spare(std::size_t size) {
  const auto similar = std::ranges::find_if(spares_, [&](const std::string& spare) {
    return spare.size() <= 2 * size && size <= 2 * spare.size();
  });
  if (similar == spares_.end()) return {};
  std::string spare = std::move(*similar);
  spares_.erase(similar);
  return spare;
}

}  // namespace gpualign
