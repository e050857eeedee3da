#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "align/files/background_task.hpp"
#include "align/input/gzip_thread.hpp"
#include "align/input/raw_input.hpp"
#include "align/input/text_chunk.hpp"

namespace gpualign {

/// Gives the text of a plain, gzip or BGZF file or pipe, in chunks. While the caller works through
/// one chunk, the other threads of its oneTBB arena prepare the next ones:
///
///                 read by       inflated by     framed by
///   plain file    any thread                    any thread
///   plain pipe    the caller                    any thread
///   BGZF          the caller    any thread      any thread
///   other gzip    the caller    a GzipThread    any thread
///
/// In an arena of one thread, the caller does it all.
class InputFile {
 public:
  /// "-" is standard input. Nothing is read yet: a program that feeds two pipes may wait until
  /// both are open before it writes to either.
  explicit InputFile(const std::string& path);

  /// Prevents a deadlock when one program writes both files through pipes, in any order. See
  /// `RawInput::read_ahead_in`.
  static void read_together(InputFile& first, InputFile& second);

  /// Returns the next chunk. Only the last has less than `bytes` of text, and it may have none.
  /// Every call must have the same `bytes`. The first reads nothing ahead.
  std::shared_ptr<TextChunk> next(std::size_t bytes, Framing framing = {});

  /// Once the file has ended: whether it is BGZF that may have been cut between two blocks.
  bool lacks_end_block() const { return lacks_end_block_; }

  /// The fraction of the file's size on disk that lies before this fraction of the latest chunk, or
  /// nullopt if the size is unknown.
  std::optional<double> progress(double within_chunk) const;

  /// For a library that will read the file in place of this object. Call it after the first `next`.
  /// The descriptor is not open if the input is compressed, or is a pipe.
  Descriptor plain_file_from_start() const {
    return kind_ == Kind::plain_file ? raw_->rewound() : Descriptor();
  }

  /// The file's name in messages.
  const std::string& name() const { return raw_->name(); }

 private:
  /// What the rest of the file is. BGZF's last blocks are read as ordinary gzip, which checks the
  /// end block.
  enum class Kind { unknown, plain_file, plain_pipe, bgzf, gzip };

  /// A chunk, and what is left to do before it has its text.
  struct UnfilledChunk {
    std::shared_ptr<TextChunk> chunk;
    std::function<void()> fill = [] {};
  };

  struct PendingChunk {
    std::shared_ptr<TextChunk> chunk;
    BackgroundTask task;
  };

  Kind find_kind();
  bool can_read_ahead();
  void read_ahead(std::size_t bytes, Framing framing);
  UnfilledChunk begin_chunk(std::size_t bytes);
  std::shared_ptr<TextChunk> next_gzip_chunk(std::size_t bytes);

  std::shared_ptr<RawInput> raw_;
  Kind kind_ = Kind::unknown;
  ChunkPool pool_;
  std::uint64_t plain_offset_ = 0;  ///< of the next chunk to begin in a plain file
  bool has_begun_last_ = false;
  std::unique_ptr<GzipStream> gzip_;
  std::unique_ptr<GzipThread> gzip_thread_;
  std::deque<PendingChunk> ahead_;  ///< declared after all that its tasks use

  // Of the latest chunk that `next` returned.
  std::uint64_t stored_begin_ = 0;
  std::uint64_t stored_end_ = 0;
  bool lacks_end_block_ = false;
};

}  // namespace gpualign
