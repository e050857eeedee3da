#include "align/io/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <cstdio>
#include <optional>
#include <random>
#include <system_error>
#include <weft/core/error.hpp>

#include "align/io/printable.hpp"

namespace gpualign {
namespace {

namespace fs = std::filesystem;

/// As many as Linux follows before it reports a loop.
constexpr int kMaxLinks = 40;

/// Leaves room for a suffix within the usual 255 bytes of a file name.
constexpr std::size_t kMaxStemBytes = 200;

/// The status of `path`, or for "-" of `standard_stream`. Sets errno if there is none.
std::optional<struct stat> status_of(const std::string& path, int standard_stream) {
  struct stat status{};
  const int result =
      path == "-" ? ::fstat(standard_stream, &status) : ::stat(path.c_str(), &status);
  return result == 0 ? std::optional(status) : std::nullopt;
}

/// Terminals, sockets and /dev/null are exempt: what is written to them is not read back.
bool overwrites(const struct stat& output, const std::string& input) {
  if (S_ISCHR(output.st_mode) || S_ISSOCK(output.st_mode)) return false;
  const auto status = status_of(input, STDIN_FILENO);
  return status && status->st_dev == output.st_dev && status->st_ino == output.st_ino;
}

/// The descriptor that a path such as /dev/fd/1 stands for.
std::optional<int> descriptor_named(const fs::path& path) {
  std::error_code ignored;
  if (!fs::equivalent(path.parent_path(), "/dev/fd", ignored)) return std::nullopt;
  const std::string name = path.filename();
  int number = -1;
  std::from_chars(name.data(), name.data() + name.size(), number);
  return number;
}

/// Follows links to a file that need not exist yet. It stops at a descriptor, because the file
/// behind /dev/stdout belongs to whoever redirected it.
fs::path follow_links(fs::path path) {
  for (int links = 0; links < kMaxLinks && !descriptor_named(path); ++links) {
    std::error_code not_a_link;
    const fs::path target = fs::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / target;
  }
  return path;
}

}  // namespace

OutputFile::OutputFile(const std::string& path, std::span<const std::string> inputs)
    : name_(path == "-" ? "standard output" : printable_path(path)) {
  const auto status = status_of(path, STDOUT_FILENO);
  if (!status && (errno != ENOENT || path.empty())) fail();
  for (const std::string& input : inputs) {
    if (status && overwrites(*status, input)) {
      throw weft::Error("{}: the output would overwrite the input {}", name_,
                        printable_path(input));
    }
  }

  const fs::path target = follow_links(path);
  if (const auto number = path == "-" ? STDOUT_FILENO : descriptor_named(target)) {
    descriptor_ = Descriptor(::fcntl(*number, F_DUPFD_CLOEXEC, 0));
  } else if (status && !S_ISREG(status->st_mode)) {
    descriptor_ = Descriptor(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
  } else {
    // Renaming would replace even a file that is protected against writing.
    if (status && ::access(path.c_str(), W_OK) != 0) fail();
    open_temporary(target);
  }
  if (!descriptor_.is_open()) fail();
}

OutputFile::~OutputFile() {
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_.number(), bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno != EINTR) {
      fail();
    }
  }
}

void OutputFile::commit() {
  // A network file system may report a full disk only when the file is closed.
  if (::close(descriptor_.release()) != 0) fail();
  if (!temporary_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  temporary_.clear();
}

// Unlike mkstemp(), open() applies the user's umask.
void OutputFile::open_temporary(const fs::path& target) {
  const std::string stem = target.filename().string().substr(0, kMaxStemBytes);
  target_ = target;
  temporary_ =
      target.parent_path() / fmt::format("{}.{:08x}.partial", stem, std::random_device{}());
  descriptor_ =
      Descriptor(::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
}

void OutputFile::fail() {
  const int error = errno;
  descriptor_ = Descriptor();  // Output with a hole in it must never be committed.
  if (error == EPIPE) throw ClosedPipe();
  throw weft::Error("{}: cannot write: {}", name_, std::generic_category().message(error));
}

}  // namespace gpualign
