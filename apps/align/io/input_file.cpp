#include "align/io/input_file.hpp"

#include <fcntl.h>
#include <htslib/bgzf.h>
#include <htslib/hfile.h>
#include <htslib/hts.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <weft/core/error.hpp>

#include "align/io/printable.hpp"

namespace gpualign {
namespace {

/// A program that writes both mates in step stalls when one pipe is full, perhaps while we wait
/// for a whole buffer from the other. So a pipe must hold much more than a buffer.
constexpr int kPipeBytes = 1 << 20;

weft::Error unreadable(const std::string& name, int error) {
  return weft::Error("{}: cannot read: {}", name, std::generic_category().message(error));
}

}  // namespace

// Given a path, htslib would also open URLs. It only ever gets a descriptor.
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
  if (!stream_) start_stream();
  const ssize_t count = bgzf_read(stream_.get(), buffer.data(), buffer.size());
  if (count < 0) {
    if (const int error = herrno(stream_->fp); error != 0) throw unreadable(name_, error);
    throw weft::Error("{}: the compressed data is cut short or damaged", name_);
  }
  // BGZF cut between two blocks decompresses cleanly; only the missing end block betrays it.
  const bool ended = static_cast<std::size_t>(count) < buffer.size();
  if (ended && bgzf_compression(stream_.get()) == bgzf && !stream_->last_block_eof) {
    throw weft::Error("{}: the compressed data is cut short: BGZF's end block is missing", name_);
  }
  return count;
}

std::optional<double> InputFile::progress() const {
  if (stored_bytes_ == 0) return std::nullopt;
  const auto consumed = static_cast<double>(stream_ ? htell(stream_->fp) : 0);
  return std::min(1.0, consumed / static_cast<double>(stored_bytes_));
}

void InputFile::start_stream() {
  hts_set_log_level(HTS_LOG_OFF);  // Faults are thrown, and must not be printed as well.
  hFILE* const file = hdopen(descriptor_.number(), "r");
  if (file == nullptr) throw unreadable(name_, errno);
  descriptor_.release();
  stream_.reset(bgzf_hopen(file, "r"));
  if (!stream_) {
    hclose_abruptly(file);
    throw unreadable(name_, errno);
  }
}

void InputFile::CloseStream::operator()(BGZF* stream) const {
  hclearerr(stream->fp);  // Or bgzf_close() reports a failed read again, and frees nothing.
  bgzf_close(stream);
}

}  // namespace gpualign
