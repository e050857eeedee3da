#include "align/files/parallel_writer.hpp"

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
  std::string spare;
  if (!writes_.empty() && writes_.front().task.is_done()) spare = finish_oldest();
  while (is_full()) spare = finish_oldest();

  held_bytes_ += buffer.size();
  const std::uint64_t position = output_.skip(size);
  Write& write = writes_.emplace_back();
  write.buffer = std::exchange(buffer, std::move(spare));
  write.task =
      BackgroundTask([this, position, bytes = std::string_view(write.buffer.data(), size)] {
        output_.write_at(position, bytes);
      });
  write.task.offer();
}

void ParallelWriter::finish() {
  while (!writes_.empty()) finish_oldest();
}

/// Returns its buffer.
std::string ParallelWriter::finish_oldest() {
  writes_.front().task.finish();
  std::string buffer = std::move(writes_.front().buffer);
  writes_.pop_front();
  held_bytes_ -= buffer.size();
  return buffer;
}

}  // namespace gpualign
