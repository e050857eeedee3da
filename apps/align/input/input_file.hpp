#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "align/input/inflater.hpp"
#include "align/input/raw_input.hpp"

namespace gpualign {

/// Reads a plain, gzip or BGZF file, and decompresses it. It opens the file once and never seeks,
/// so pipes work.
class InputFile {
 public:
  /// "-" is standard input. Nothing is read yet: a program that feeds two pipes may wait until
  /// both are open before it writes to either.
  explicit InputFile(const std::string& path);

  /// Prevents a deadlock when one program writes both files through pipes, in any order. See
  /// `RawInput::read_ahead_in`.
  static void read_together(InputFile& first, InputFile& second);

  /// Fills `buffer`, unless the file ends first. Returns the number of bytes read.
  std::size_t read(std::span<char> buffer);

  /// Once the file has ended: whether it is BGZF that may have been cut between two blocks.
  bool lacks_end_block() const { return inflater_ && inflater_->lacks_end_block(); }

  /// The fraction of the file's size on disk that has been read, or nullopt if the size is unknown.
  std::optional<double> progress() const;

  /// The file's name in messages.
  const std::string& name() const { return raw_->name(); }

 private:
  std::size_t read_stored(std::span<char> buffer);
  void top_up();
  std::size_t inflate(std::span<char> text);

  std::shared_ptr<RawInput> raw_;
  std::vector<char> stored_;  ///< Bytes as the file has them, maybe compressed. Empty at first.
  std::span<char> unread_;    ///< The part of `stored_` that has not been consumed.
  std::optional<Inflater> inflater_;
  bool ended_ = false;
  std::uint64_t bytes_read_ = 0;
};

}  // namespace gpualign
