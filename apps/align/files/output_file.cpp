#include "align/files/output_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <weft/core/error.hpp>

#include "align/files/paths.hpp"
#include "align/files/printable.hpp"

namespace gpualign {
namespace {

std::string output_name(const std::string& path) {
  return path == "-" ? "standard output" : printable_path(path);
}

}  // namespace

void refuse_to_overwrite(const std::string& output, std::span<const std::string> inputs) {
  const std::optional<FileIdentity> identity = FileIdentity::of(output, STDOUT_FILENO);
  if (!identity || identity->is_socket) return;  // What is written to a socket is not read back.
  for (const std::string& input : inputs) {
    if (identity == FileIdentity::of(input, STDIN_FILENO)) {
      throw weft::Error("{}: the output would overwrite the input {}", output_name(output),
                        printable_path(input));
    }
  }
}

OutputFile::OutputFile(const std::string& path, std::span<const std::string> inputs)
    : name_(output_name(path)) {
  refuse_to_overwrite(path, inputs);
  struct stat status{};
  if (const auto number = path == "-" ? STDOUT_FILENO : descriptor_named(path)) {
    descriptor_ = Descriptor(::fcntl(*number, F_DUPFD_CLOEXEC, 0));
  } else if (::stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
    descriptor_ = Descriptor(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
  } else {
    // Renaming would replace even a file that is protected against writing.
    if (::access(path.c_str(), W_OK) != 0 && (errno != ENOENT || path.empty())) fail();
    descriptor_ = Descriptor(temporary_.emplace(follow_links(path)).create());
  }
  if (!descriptor_.is_open()) fail();
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_.number(), bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno == EAGAIN) {  // Whoever made the pipe has set O_NONBLOCK.
      pollfd pipe{descriptor_.number(), POLLOUT};
      ::poll(&pipe, 1, -1);
    } else if (errno != EINTR) {
      fail();
    }
  }
}

std::uint64_t OutputFile::skip(std::size_t bytes) {
  const off_t end = ::lseek(descriptor_.number(), static_cast<off_t>(bytes), SEEK_CUR);
  if (end < 0) fail();
  return end - bytes;
}

void OutputFile::write_at(std::uint64_t position, std::string_view bytes) {
  for (std::size_t written = 0; written < bytes.size();) {
    const ssize_t count = ::pwrite(descriptor_.number(), &bytes[written], bytes.size() - written,
                                   static_cast<off_t>(position + written));
    if (count < 0 && errno != EINTR) fail();
    written += std::max<ssize_t>(count, 0);
  }
}

void OutputFile::commit() {
  // Output with a hole in it must never be committed.
  errno = error_;
  if (errno != 0) fail();
  // A network file system may report a full disk only when the file is closed.
  if (::close(descriptor_.release()) != 0 || (temporary_ && !temporary_->rename())) fail();
}

void OutputFile::fail() {
  const int error = errno;
  error_ = error;
  if (error == EPIPE) throw ClosedPipe();
  throw weft::Error("{}: cannot write: {}", name_, std::generic_category().message(error));
}

}  // namespace gpualign
