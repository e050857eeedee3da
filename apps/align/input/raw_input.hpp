#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "align/files/descriptor.hpp"
#include "align/input/backlog.hpp"

namespace gpualign {

/// Reads the bytes of a file or pipe, without decompressing them.
class RawInput {
 public:
  /// "-" is standard input. The constructor does not wait for a named pipe to get a writer.
  explicit RawInput(const std::string& path);

  /// A program that writes to two pipes stops when either is full, perhaps while we wait for the
  /// other. After this call, this input buffers the data of `other` while it waits for its own,
  /// which prevents that deadlock.
  void read_ahead_in(const std::shared_ptr<RawInput>& other) { other_ = other; }

  /// Waits for at least one byte, and returns how many it has read: zero only at the end.
  std::size_t read(std::span<char> buffer);

  /// Fills `buffer`, unless the input ends first. Returns the number of bytes read.
  std::size_t fill(std::span<char> buffer);

  /// Makes the last bytes that were read the next to be read.
  void put_back(std::string_view bytes);

  /// Whether there is more to read with no wait, apart from what was put back.
  bool is_ready() const;

  /// The number of bytes that have been read, and not put back.
  std::uint64_t position() const { return position_; }

  /// As `fill`, but from any position of a regular file. Several threads may call it at once.
  std::size_t fill_from(std::uint64_t position, std::span<char> buffer) const;

  /// For a regular file that only `fill_from` will read. Another program that shares the descriptor
  /// then finds it used up, as after `read`.
  void seek_to_end() const;

  /// Another descriptor of a regular file, at the first byte of the input. It shares its offset
  /// with this one.
  Descriptor rewound() const;

  const std::string& name() const { return name_; }

  /// The bytes in the file, or zero if it is not a regular file.
  std::uint64_t size() const { return size_; }

 private:
  /// The initial limit on the bytes that are read ahead from a pipe. This many stay in memory.
  static constexpr std::size_t kLeadBytes = std::size_t{64} << 20;

  void wait_for_bytes();
  std::size_t read_ready_bytes(std::span<char> buffer);

  std::string name_;
  Descriptor descriptor_;
  std::uint64_t size_ = 0;
  std::uint64_t start_ = 0;  ///< standard input may start within a regular file
  std::uint64_t position_ = 0;
  std::string put_back_;
  bool is_regular_ = false;
  bool ended_ = false;  ///< The descriptor has ended, but the backlog may still hold bytes.
  std::weak_ptr<RawInput> other_;
  Backlog backlog_{kLeadBytes};
  std::uint64_t max_backlog_ = kLeadBytes;
};

}  // namespace gpualign
