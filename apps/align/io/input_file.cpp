#include "align/io/input_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <weft/core/error.hpp>

#include "align/io/limits.hpp"
#include "align/io/printable.hpp"

namespace gpualign {
namespace {

/// A program that writes both mates in step stalls when one pipe is full, perhaps while we wait
/// for a whole buffer from the other. So a pipe must hold much more than a buffer.
constexpr int kPipeBytes = 1 << 20;

/// More than the header of a gzip member takes.
constexpr std::size_t kHeaderBytes = 8 << 10;

weft::Error unreadable(const std::string& name, int error) {
  return weft::Error("{}: cannot read: {}", name, std::generic_category().message(error));
}

}  // namespace

InputFile::InputFile(const std::string& path)
    : name_(path == "-" ? "standard input" : printable_path(path)),
      descriptor_(path == "-" ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : ::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  struct stat status{};
  if (!descriptor_.is_open() || ::fstat(descriptor_.number(), &status) != 0) {
    throw unreadable(name_, errno);
  }
  if (S_ISDIR(status.st_mode)) throw weft::Error("{}: is a folder, not a file", name_);
  if (S_ISREG(status.st_mode)) stored_bytes_ = status.st_size;
  if (S_ISFIFO(status.st_mode)) ::fcntl(descriptor_.number(), F_SETPIPE_SZ, kPipeBytes);
}

std::size_t InputFile::read(std::span<char> buffer) {
  if (stored_.empty()) {
    stored_.resize(kInputBufferBytes / 2);
    top_up();
    const std::string_view start(unread_.data(), unread_.size());
    if (start.starts_with(Inflater::kSignature)) inflater_.emplace();
  }
  if (inflater_) return inflate(buffer);
  const std::size_t held = std::min(unread_.size(), buffer.size());
  std::ranges::copy(unread_.first(held), buffer.begin());
  unread_ = unread_.subspan(held);
  return held + read_stored(buffer.subspan(held));
}

std::optional<double> InputFile::progress() const {
  if (stored_bytes_ == 0) return std::nullopt;
  const auto consumed = static_cast<double>(bytes_read_ - unread_.size());
  return std::min(1.0, consumed / static_cast<double>(stored_bytes_));
}

std::size_t InputFile::read_stored(std::span<char> buffer) {
  std::size_t filled = 0;
  while (filled < buffer.size() && !ended_) {
    const ssize_t count = ::read(descriptor_.number(), &buffer[filled], buffer.size() - filled);
    if (count < 0 && errno != EINTR) throw unreadable(name_, errno);
    filled += std::max<ssize_t>(count, 0);
    ended_ = count == 0;
  }
  bytes_read_ += filled;
  return filled;
}

void InputFile::top_up() {
  const std::size_t held = unread_.size();
  std::copy(unread_.begin(), unread_.end(), stored_.begin());
  unread_ = std::span(stored_).first(held + read_stored(std::span(stored_).subspan(held)));
}

std::size_t InputFile::inflate(std::span<char> text) {
  std::size_t filled = 0;
  while (filled < text.size()) {
    if (unread_.size() < kHeaderBytes && !ended_) top_up();
    const bool starved = unread_.empty();
    if (starved && inflater_->is_between_members()) {
      if (!inflater_->lacks_end_block()) break;
      throw weft::Error("{}: the compressed data is cut short: BGZF's end block is missing", name_);
    }
    const std::optional<std::size_t> count = inflater_->inflate(unread_, text.subspan(filled));
    if (!count || (starved && *count == 0 && !inflater_->is_between_members()))
      throw weft::Error("{}: the compressed data is cut short or damaged", name_);
    filled += *count;
  }
  return filled;
}

}  // namespace gpualign
