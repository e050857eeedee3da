#include "align/input/input_file.hpp"

#include <algorithm>
#include <weft/core/error.hpp>

#include "align/input/limits.hpp"

namespace gpualign {
namespace {

/// An upper bound on the size of a gzip member's header.
constexpr std::size_t kHeaderBytes = 8 << 10;

}  // namespace

InputFile::InputFile(const std::string& path) : raw_(std::make_shared<RawInput>(path)) {}

void InputFile::read_together(InputFile& first, InputFile& second) {
  first.raw_->read_ahead_in(second.raw_);
  second.raw_->read_ahead_in(first.raw_);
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
  if (raw_->size() == 0) return std::nullopt;
  const auto consumed = static_cast<double>(bytes_read_ - unread_.size());
  return std::min(1.0, consumed / static_cast<double>(raw_->size()));
}

std::size_t InputFile::read_stored(std::span<char> buffer) {
  std::size_t filled = 0;
  while (filled < buffer.size() && !ended_) {
    const std::size_t count = raw_->read(buffer.subspan(filled));
    filled += count;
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
    if (inflater_->is_between_members()) {
      if (starved) break;
      // Tapes and some archivers pad with zeros. But zeros before BGZF's end block mean that blocks
      // were lost.
      if (unread_.front() == '\0' && !inflater_->lacks_end_block()) {
        unread_ = unread_.subspan(1);
        continue;
      }
    }
    const std::optional<std::size_t> count = inflater_->inflate(unread_, text.subspan(filled));
    if (!count || (starved && *count == 0 && !inflater_->is_between_members()))
      throw weft::Error("{}: the compressed data is cut short or damaged", name());
    filled += *count;
  }
  return filled;
}

}  // namespace gpualign
