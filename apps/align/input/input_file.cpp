#include "align/input/input_file.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <exception>
#include <utility>

#include <weft/core/error.hpp>

#include "align/input/bgzf_blocks.hpp"

namespace gpualign {
namespace {

/// A batch of short reads takes about three chunks of each file, and every thread may be about to
/// start one. The maximum keeps enough threads at work to outrun any disk. It is low for a pipe,
/// whose writer may have to feed the mate's pipe just as far.
std::size_t chunks_to_keep_ahead(bool is_pipe) {
  const std::size_t max_chunks = is_pipe ? 4 : 48;
  const std::size_t threads = arena_threads();
  return threads == 1 ? 1 : std::min(6 * threads, max_chunks);
}

}  // namespace

InputFile::InputFile(const std::string& path) : raw_(std::make_shared<RawInput>(path)) {}

void InputFile::read_together(InputFile& first, InputFile& second) {
  first.raw_->read_ahead_in(second.raw_);
  second.raw_->read_ahead_in(first.raw_);
}

std::shared_ptr<TextChunk> InputFile::next(std::size_t bytes, Framing framing) {
  // Nothing is read beyond the first chunk, from which the caller learns the framing.
  const std::size_t wanted = kind_ == Kind::unknown ? 1 : chunks_to_keep_ahead(raw_->size() == 0);
  if (kind_ == Kind::unknown) kind_ = find_kind();
  while (ahead_.empty() || (ahead_.size() < wanted && can_read_ahead())) read_ahead(bytes, framing);

  const PendingChunk first = std::move(ahead_.front());
  ahead_.pop_front();
  first.task.finish();
  stored_begin_ = std::exchange(stored_end_, first.chunk->stored_end);
  lacks_end_block_ = first.chunk->lacks_end_block;
  return first.chunk;
}

std::optional<double> InputFile::progress(double within_chunk) const {
  if (raw_->size() == 0) return std::nullopt;
  const double position =
      std::lerp(static_cast<double>(stored_begin_), static_cast<double>(stored_end_), within_chunk);
  return std::min(1.0, position / static_cast<double>(raw_->size()));
}

InputFile::Kind InputFile::find_kind() {
  std::array<char, Inflater::kSignature.size()> bytes{};
  const std::string_view start(bytes.data(), raw_->fill(bytes));
  raw_->put_back(start);
  if (start == Inflater::kSignature) return Kind::bgzf;
  if (raw_->size() == 0) return Kind::plain_pipe;
  raw_->seek_to_end();
  return Kind::plain_file;
}

/// The caller must not be kept waiting for text that it does not need yet.
bool InputFile::can_read_ahead() {
  if (has_begun_last_) return false;
  if (kind_ == Kind::plain_file) return plain_offset_ <= raw_->size();
  return gzip_thread_ ? gzip_thread_->is_ready() : raw_->is_ready();
}

/// An error is held back until the caller reaches the chunk in which it lies.
void InputFile::read_ahead(std::size_t bytes, Framing framing) {
  UnfilledChunk unfilled;
  try {
    unfilled = begin_chunk(bytes);
    has_begun_last_ = unfilled.chunk->text().size() < bytes;
  } catch (const weft::Error&) {
    unfilled.fill = [fault = std::current_exception()] { std::rethrow_exception(fault); };
    has_begun_last_ = true;
  }
  const auto prepare = [unfilled, framing] {
    unfilled.fill();
    find_frames(unfilled.chunk->text(), framing, unfilled.chunk->frames);
  };
  ahead_.push_back({unfilled.chunk, BackgroundTask(prepare)});
  if (ahead_.size() > 1) ahead_.back().task.offer();
}

InputFile::UnfilledChunk InputFile::begin_chunk(std::size_t bytes) {
  if (kind_ == Kind::gzip) return {next_gzip_chunk(bytes)};
  const std::shared_ptr<TextChunk> chunk = pool_.take();
  if (kind_ == Kind::bgzf) {
    if (take_bgzf_blocks(*raw_, bytes, *chunk))
      return {chunk, [chunk, raw = raw_] { inflate_bgzf_blocks(*chunk, raw->name()); }};
    kind_ = Kind::gzip;
    return {next_gzip_chunk(bytes)};
  }
  const std::span<char> text = chunk->resize(bytes);
  if (kind_ == Kind::plain_pipe) {
    chunk->resize(raw_->fill(text));
    return {chunk};
  }
  const std::uint64_t offset = std::exchange(plain_offset_, plain_offset_ + bytes);
  return {chunk, [chunk, text, offset, raw = raw_] {
            chunk->stored_end = offset + chunk->resize(raw->fill_from(offset, text)).size();
          }};
}

/// The first chunk is inflated here, so a small file, or the end of BGZF, starts no thread.
std::shared_ptr<TextChunk> InputFile::next_gzip_chunk(std::size_t bytes) {
  if (!gzip_) {
    gzip_ = std::make_unique<GzipStream>(name(), raw_->position());
  } else if (!gzip_thread_ && arena_threads() > 1) {
    gzip_thread_ = std::make_unique<GzipThread>(*gzip_, pool_, bytes);
  }
  if (gzip_thread_) return gzip_thread_->next(*raw_);
  std::shared_ptr<TextChunk> chunk = pool_.take();
  gzip_->fill(*chunk, bytes, std::bind_front(&RawInput::fill, raw_.get()));
  return chunk;
}

}  // namespace gpualign
