#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "align/io/descriptor.hpp"
#include "align/io/inflater.hpp"

namespace gpualign {

/// The bytes of a plain, gzip or BGZF file. It is opened once and never sought, so pipes work.
class InputFile {
 public:
  /// "-" is standard input. Nothing is read yet: a program that feeds two pipes may wait until
  /// both are open before it writes to either.
  explicit InputFile(const std::string& path);

  /// Fills `buffer`, unless the file ends first. Returns the number of bytes read.
  std::size_t read(std::span<char> buffer);

  /// The share of the stored bytes consumed, if the size is known.
  std::optional<double> progress() const;

  /// What messages call the file.
  const std::string& name() const { return name_; }

 private:
  std::size_t read_stored(std::span<char> buffer);
  void top_up();
  std::size_t inflate(std::span<char> text);

  std::string name_;
  Descriptor descriptor_;
  std::vector<char> stored_;  ///< Empty before the first read.
  std::span<char> unread_;    ///< Part of `stored_`.
  std::optional<Inflater> inflater_;
  bool ended_ = false;
  std::uint64_t bytes_read_ = 0;
  std::uint64_t stored_bytes_ = 0;  ///< Zero if unknown.
};

}  // namespace gpualign
