#include "align/input/raw_input.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include <weft/core/error.hpp>

#include "align/files/paths.hpp"
#include "align/files/printable.hpp"
#include "align/input/limits.hpp"

namespace gpualign {
namespace {

/// A larger pipe lets its writer go on while a batch is mapped.
constexpr int kPipeBytes = 1 << 20;

weft::Error unreadable(const std::string& name) {
  return weft::Error("{}: cannot read: {}", name, std::generic_category().message(errno));
}

int open_without_waiting(const std::string& path) {
  if (path == "-" || descriptor_named(path) == STDIN_FILENO)
    return ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
  std::error_code absent;
  const int flags = std::filesystem::is_fifo(path, absent) ? O_NONBLOCK : 0;
  return ::open(path.c_str(), O_RDONLY | O_CLOEXEC | flags);
}

}  // namespace

RawInput::RawInput(const std::string& path)
    : name_(path == "-" ? "standard input" : printable_path(path)),
      descriptor_(open_without_waiting(path)) {
  struct stat status{};
  if (!descriptor_.is_open() || ::fstat(descriptor_.number(), &status) != 0)
    throw unreadable(name_);
  if (S_ISDIR(status.st_mode)) throw weft::Error("{}: is a folder, not a file", name_);
  is_regular_ = S_ISREG(status.st_mode);
  if (is_regular_) {
    start_ = std::clamp<off_t>(::lseek(descriptor_.number(), 0, SEEK_CUR), 0, status.st_size);
    size_ = status.st_size - start_;
  }
  if (S_ISFIFO(status.st_mode)) ::fcntl(descriptor_.number(), F_SETPIPE_SZ, kPipeBytes);
}

std::size_t RawInput::read(std::span<char> buffer) {
  std::size_t count = put_back_.copy(buffer.data(), buffer.size());
  put_back_.erase(0, count);
  if (count == 0 && backlog_.size() > 0) count = backlog_.pop(buffer);
  while (count == 0 && !ended_) {
    if (!is_regular_) wait_for_bytes();
    count = read_ready_bytes(buffer);
  }
  position_ += count;
  return count;
}

std::size_t RawInput::fill(std::span<char> buffer) {
  std::size_t filled = 0;
  while (filled < buffer.size()) {
    const std::size_t count = read(buffer.subspan(filled));
    if (count == 0) break;
    filled += count;
  }
  return filled;
}

void RawInput::put_back(std::string_view bytes) {
  put_back_.insert(0, bytes);
  position_ -= bytes.size();
}

bool RawInput::is_ready() const {
  pollfd pipe{descriptor_.number(), POLLIN};
  return is_regular_ || ended_ || backlog_.size() > 0 || ::poll(&pipe, 1, 0) > 0;
}

std::size_t RawInput::fill_from(std::uint64_t position, std::span<char> buffer) const {
  std::size_t filled = 0;
  while (filled < buffer.size()) {
    const ssize_t count = ::pread(descriptor_.number(), &buffer[filled], buffer.size() - filled,
                                  static_cast<off_t>(start_ + position + filled));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) throw unreadable(name_);
    filled += std::max<ssize_t>(count, 0);
  }
  return filled;
}

Descriptor RawInput::rewound() const {
  ::lseek(descriptor_.number(), static_cast<off_t>(start_), SEEK_SET);
  return Descriptor(::fcntl(descriptor_.number(), F_DUPFD_CLOEXEC, 0));
}

void RawInput::seek_to_end() const { ::lseek(descriptor_.number(), 0, SEEK_END); }

// Waits until this pipe is readable, and meanwhile moves the other pipe's data into its backlog.
// The other pipe may have a separate writer that is simply faster, and must then be held back. So
// the backlog has a limit. The limit rises after each second in which this pipe gets no data, since
// a single writer may be blocked on the other pipe.
void RawInput::wait_for_bytes() {
  constexpr int kSecond = 1000;
  const std::shared_ptr<RawInput> other = other_.lock();
  for (;;) {
    const bool has_other = other && !other->is_regular_ && !other->ended_;
    const bool is_held_back = has_other && other->backlog_.size() >= other->max_backlog_;
    std::array<pollfd, 2> pipes{
        {{descriptor_.number(), POLLIN},
         {has_other && !is_held_back ? other->descriptor_.number() : -1, POLLIN}}};
    const int ready = ::poll(pipes.data(), pipes.size(), is_held_back ? kSecond : -1);
    if (ready < 0 && errno != EINTR) throw unreadable(name_);
    if (pipes[0].revents != 0) return;
    if (pipes[1].revents != 0) {
      std::array<char, kStoredBufferBytes> bytes;
      if (const std::size_t count = other->read_ready_bytes(bytes); count > 0)
        other->backlog_.push({bytes.data(), count});
    } else if (ready == 0) {
      other->max_backlog_ += 4 * kLeadBytes;
    }
  }
}

std::size_t RawInput::read_ready_bytes(std::span<char> buffer) {
  const ssize_t count = ::read(descriptor_.number(), buffer.data(), buffer.size());
  if (count < 0 && errno != EINTR && errno != EAGAIN) throw unreadable(name_);
  ended_ = count == 0;
  return std::max<ssize_t>(count, 0);
}

}  // namespace gpualign
