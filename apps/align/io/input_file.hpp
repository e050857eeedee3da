#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "align/io/descriptor.hpp"

struct BGZF;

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
  struct CloseStream {
    void operator()(BGZF* stream) const;
  };

  void start_stream();

  std::string name_;
  Descriptor descriptor_;  ///< Passes to `stream_` at the first read.
  std::unique_ptr<BGZF, CloseStream> stream_;
  std::uint64_t stored_bytes_ = 0;  ///< Zero if unknown.
};

}  // namespace gpualign
