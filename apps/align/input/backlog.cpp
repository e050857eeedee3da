#include "align/input/backlog.hpp"

#include <fcntl.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include <weft/core/error.hpp>

namespace gpualign {
namespace {

void expect_of_backlog(bool succeeded) {
  if (succeeded) return;
  throw weft::Error("one pipe of reads is far ahead of the other, and $TMPDIR cannot hold it: {}",
                    std::generic_category().message(errno));
}

Descriptor nameless_file() {
  const char* const folder = std::getenv("TMPDIR");
  std::string name = std::string(folder != nullptr ? folder : "/tmp") + "/gpualign.XXXXXX";
  Descriptor file(::mkostemp(name.data(), O_CLOEXEC));
  expect_of_backlog(file.is_open() && ::unlink(name.c_str()) == 0);
  return file;
}

}  // namespace

void Backlog::push(std::string_view bytes) {
  if (file_begin_ == file_end_ && in_memory_ < memory_bytes_) {
    in_memory_ += chunks_.emplace_back(bytes).size();
    return;
  }
  if (!file_.is_open()) file_ = nameless_file();
  while (!bytes.empty()) {
    const ssize_t count = ::write(file_.number(), bytes.data(), bytes.size());
    expect_of_backlog(count > 0);
    bytes.remove_prefix(count);
    file_end_ += count;
  }
}

std::size_t Backlog::pop(std::span<char> buffer) {
  if (!chunks_.empty()) {
    const std::size_t count = chunks_.front().copy(buffer.data(), buffer.size());
    if (chunks_.front().erase(0, count).empty()) chunks_.pop_front();
    in_memory_ -= count;
    return count;
  }
  const ssize_t count = ::pread(file_.number(), buffer.data(), buffer.size(), file_begin_);
  expect_of_backlog(count > 0);
  file_begin_ += count;
  // This frees the disk space of all that has been read.
  ::fallocate(file_.number(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, file_begin_);
  return count;
}

}  // namespace gpualign
