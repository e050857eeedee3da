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

/// The bytes of a plain, gzip or BGZF file. It is opened once and never sought, so pipes work.
class InputFile {
 public:
  /// "-" is standard input. Nothing is read yet: a program that feeds two pipes may wait until
  /// both are open before it writes to either.
  explicit InputFile(const std::string& path);

  /// Lets one program feed both files through pipes, in any order.
  static void read_together(InputFile& first, InputFile& second);

  /// Fills `buffer`, unless the file ends first. Returns the number of bytes read.
  std::size_t read(std::span<char> buffer);

  /// Once the file has ended: whether it is BGZF that may have been cut between two blocks.
  bool lacks_end_block() const { return inflater_ && inflater_->lacks_end_block(); }

  /// The share of the stored bytes consumed, if the size is known.
  std::optional<double> progress() const;

  /// What messages call the file.
  const std::string& name() const { return raw_->name(); }

 private:
  std::size_t read_stored(std::span<char> buffer);
  void top_up();
  std::size_t inflate(std::span<char> text);

  std::shared_ptr<RawInput> raw_;
  std::vector<char> stored_;  ///< Empty before the first read.
  std::span<char> unread_;    ///< Part of `stored_`.
  std::optional<Inflater> inflater_;
  bool ended_ = false;
  std::uint64_t bytes_read_ = 0;
};

}  // namespace gpualign
