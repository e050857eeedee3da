#include "align/input/backlog.hpp"

#include <fcntl.h>

namespace gpualign {

void Backlog::push(std::string_view bytes) {
  if (file_begin_ == file_end_ && in_memory_ < memory_bytes_) {
    in_memory_ += chunks_.emplace_back(bytes).size();
    return;
  }
  if (!file_) file_.emplace("one pipe of reads is far ahead of the other");
  file_->append(bytes);
  file_end_ += std::ssize(bytes);
}

std::size_t Backlog::pop(std::span<char> buffer) {
  if (!chunks_.empty()) {
    const std::size_t count = chunks_.front().copy(buffer.data(), buffer.size());
    if (chunks_.front().erase(0, count).empty()) chunks_.pop_front();
    in_memory_ -= count;
    return count;
  }
  const ssize_t count = ::pread(file_->descriptor(), buffer.data(), buffer.size(), file_begin_);
  if (count <= 0) file_->fail();
  file_begin_ += count;
  // This frees the disk space of all that has been read.
  ::fallocate(file_->descriptor(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, file_begin_);
  return count;
}

}  // namespace gpualign
