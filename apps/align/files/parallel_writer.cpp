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
  if (!is_parallel()) return output_.write({buffer.data(), size});
  Write& write = add_write(buffer.size());
  write.buffer = std::exchange(buffer, take_spare(buffer.size()));
  start(write, {write.buffer.data(), size});
}

void ParallelWriter::write(std::string_view bytes, std::shared_ptr<const void> owner) {
  if (!is_parallel()) return output_.write(bytes);
  Write& write = add_write(bytes.size());
  write.owner = std::move(owner);
  start(write, bytes);
}

bool ParallelWriter::is_parallel() const { return arena_threads() > 1 && output_.has_positions(); }

/// First finishes earlier writes, if there are too many.
ParallelWriter::Write& ParallelWriter::add_write(std::size_t held_bytes) {
  // A stream has two batches for each thread, and may hand them all over at once. But a GPU's
  // batches are large.
  constexpr std::size_t kMaxHeldBytes = std::size_t{256} << 20;
  if (!writes_.empty() && writes_.front().task.is_done()) finish_oldest();
  while (writes_.size() >= 2 * arena_threads() || held_bytes_ > kMaxHeldBytes) finish_oldest();
  Write& write = writes_.emplace_back();
  write.held_bytes = held_bytes;
  held_bytes_ += held_bytes;
  return write;
}

void ParallelWriter::start(Write& write, std::string_view bytes) {
  write.task = BackgroundTask(
      [this, position = output_.skip(bytes.size()), bytes] { output_.write_at(position, bytes); });
  write.task.offer();
}

void ParallelWriter::finish() {
  while (!writes_.empty()) finish_oldest();
}

void ParallelWriter::finish_oldest() {
  constexpr std::size_t kMaxSpares = 4;
  Write& oldest = writes_.front();
  oldest.task.finish();
  held_bytes_ -= oldest.held_bytes;
  if (!oldest.owner) spares_.push_back(std::move(oldest.buffer));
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
