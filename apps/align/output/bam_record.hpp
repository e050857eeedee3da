#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include "align/index/reference.hpp"

struct bam1_t;

namespace gpualign {

/// Reads the fields of a record that BamSink has written, or BamDecoder has checked. It is a view.
class BamRecord {
 public:
  static constexpr std::size_t kFlagsOffset = 18;

  /// The record that `bytes` start with.
  explicit BamRecord(std::string_view bytes)
      : bytes_(bytes.substr(0, 4 + load<std::uint32_t>(&bytes.front()))) {}

  /// Removes the first record from `bytes`.
  static BamRecord take(std::string_view& bytes) {
    const BamRecord record(bytes);
    bytes.remove_prefix(record.bytes_.size());
    return record;
  }

  std::string_view bytes() const { return bytes_; }
  std::int32_t contig() const { return field<std::int32_t>(4); }  ///< -1 for none
  std::int32_t position() const { return field<std::int32_t>(8); }
  std::int32_t mate_contig() const { return field<std::int32_t>(24); }
  std::uint16_t flags() const { return field<std::uint16_t>(kFlagsOffset); }
  bool has(int any_of_flags) const { return (flags() & any_of_flags) != 0; }
  std::string_view name() const { return bytes_.substr(kFixedBytes, name_bytes() - 1); }
  std::string_view qualities() const { return bytes_.substr(tags_offset() - length(), length()); }

  /// The bases of the contig that the record aligns to. An unmapped read counts as one base.
  Interval span() const;

  /// The same, as if the clipped bases were aligned too.
  Interval unclipped_span() const;

  /// The value of a tag of type Z, or an empty string.
  std::string_view text_of(const char* tag) const;

  /// Copies the record into one that htslib owns.
  void copy_to(bam1_t& record) const;

 private:
  static constexpr std::size_t kFixedBytes = 36;

  template <class T>
  static T load(const char* bytes) {
    T value{};
    std::memcpy(&value, bytes, sizeof value);
    return value;
  }
  template <class T>
  T field(std::size_t offset) const {
    return load<T>(&bytes_[offset]);
  }

  std::size_t name_bytes() const { return field<std::uint8_t>(12); }
  std::size_t length() const { return field<std::uint32_t>(20); }
  std::size_t bases_offset() const {
    return kFixedBytes + name_bytes() + std::size_t{4} * field<std::uint16_t>(16);
  }
  std::size_t tags_offset() const { return bases_offset() + (length() + 1) / 2 + length(); }

  /// The type and the value of a tag, or null.
  const char* find(const char* tag) const;

  /// The value of the tag CG, if the CIGAR is too long for its usual place.
  std::optional<std::string_view> cigar_in_a_tag() const;
  std::string_view cigar() const;

  std::string_view bytes_;
};

}  // namespace gpualign
