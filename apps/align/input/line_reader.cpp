#include "align/input/line_reader.hpp"

#include <algorithm>
#include <utility>

#include <weft/core/error.hpp>
#include <weft/core/text.hpp>

namespace gpualign {
namespace {

/// The first buffer must hold a byte-order mark and the signature of any file type.
constexpr std::size_t kMinBufferBytes = 8;

/// No title in a chunk of this size is over the limit, so framing need not check.
constexpr std::size_t kMaxBufferBytes = kMaxTitleLength / 2;

/// Trailing blanks do not count towards a line's length, but are known to be trailing only once the
/// line ends. So a line may run this far over its limit before `append_line` rejects it.
constexpr std::size_t kTrailingBlankAllowance = 4096;

}  // namespace

LineReader::LineReader(InputFile file, std::size_t buffer_bytes)
    : file_(std::move(file)),
      chunk_bytes_(std::clamp(buffer_bytes, kMinBufferBytes, kMaxBufferBytes)) {
  unread_ = weft::without_byte_order_mark(ahead());
}

void LineReader::skip_space() {
  while (!ahead().empty() && is_space(unread_.front())) skip();
}

bool LineReader::append_line(std::string& text, std::size_t max_bytes) {
  const std::size_t start = text.size();
  for (bool line_ended = false; !line_ended && !ahead().empty();) {
    const std::string_view piece = unread_.substr(0, unread_.find('\n'));
    if (text.size() - start + piece.size() > max_bytes + kTrailingBlankAllowance) return false;
    text.append(piece);
    line_ended = piece.size() < unread_.size();
    skip(line_ended ? piece.size() + 1 : piece.size());
  }
  while (text.size() > start && is_space(text.back())) text.pop_back();
  return text.size() - start <= max_bytes;
}

void LineReader::frame(Framing framing) {
  framing_ = framing;
  find_frames(chunk_->text(), framing, chunk_->frames);
  frames_ = chunk_->frames;
}

std::optional<double> LineReader::progress() const {
  const auto size = static_cast<double>(chunk_->text().size());
  return file_.progress(unread_.empty() ? 1 : 1 - static_cast<double>(unread_.size()) / size);
}

void LineReader::refill() {
  if (!ended_) {
    chunk_ = file_.next(chunk_bytes_, framing_);
    unread_ = chunk_->text();
    frames_ = chunk_->frames;
    ended_ = unread_.size() < chunk_bytes_;
  }
  if (!unread_.empty()) {
    last_byte_ = unread_.back();
  } else if (needs_end_block_ && file_.lacks_end_block()) {
    throw weft::Error("{}: the compressed data is cut short: BGZF's end block is missing",
                      file_.name());
  }
}

}  // namespace gpualign
