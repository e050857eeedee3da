#include "align/files/scratch_file.hpp"

#include <fcntl.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include <weft/core/error.hpp>

#include "align/files/printable.hpp"

namespace gpualign {

ScratchFile::ScratchFile(std::string reason, std::filesystem::path folder)
    : reason_(std::move(reason)), folder_(std::move(folder)) {
  const char* const usual = std::getenv("TMPDIR");
  if (folder_.empty()) folder_ = usual != nullptr ? usual : "/tmp";
  std::string name = folder_ / "gpualign.XXXXXX";
  descriptor_ = Descriptor(::mkostemp(name.data(), O_CLOEXEC));
  if (!descriptor_.is_open() || ::unlink(name.c_str()) != 0) fail();
}

void ScratchFile::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor(), bytes.data(), bytes.size());
    if (count <= 0) fail();
    bytes.remove_prefix(count);
  }
}

std::string ScratchFile::read(std::uint64_t position, std::size_t bytes) const {
  std::string text(bytes, '\0');
  if (::pread(descriptor(), text.data(), bytes, static_cast<off_t>(position)) != std::ssize(text))
    fail();
  return text;
}

std::string ScratchFile::contents() const { return read(0, std::filesystem::file_size(path())); }

void ScratchFile::fail() const {
  const std::string cause = std::generic_category().message(errno);
  throw weft::Error("{}, and the temporary folder {} cannot hold it: {}", reason_,
                    printable_path(folder_.string()), cause);
}

}  // namespace gpualign
