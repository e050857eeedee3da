// What the decoders of BAM, SAM and CRAM have in common.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "align/input/line_reader.hpp"

struct bam1_t;
struct htsFile;

namespace gpualign {

/// The most bytes in a record, for each base of the longest read that is allowed. A long read's
/// tags may be several times its length.
inline constexpr std::size_t kMaxRecordBytesPerBase = 16;

inline constexpr std::size_t kMaxHeaderBytes = 1 << 30;

/// The fields of a record that describe its read, in BAM's binary form.
struct ReadFields {
  std::string_view name;
  std::size_t flags = 0;
  std::string_view cigar;
  std::string_view bases;      ///< two to a byte
  std::string_view qualities;  ///< one for each base
  std::string_view tags;

  static ReadFields of(const bam1_t& record);
};

/// Gives htslib the reference against which a CRAM file was compressed.
using GiveReference = std::function<void(htsFile&)>;

/// A decoder's constructor reads the header. Every call must be given the same file.
class AlignmentDecoder {
 public:
  AlignmentDecoder() = default;
  AlignmentDecoder(const AlignmentDecoder&) = delete;
  AlignmentDecoder& operator=(const AlignmentDecoder&) = delete;
  virtual ~AlignmentDecoder() = default;

  /// "BAM", "SAM" or "CRAM".
  virtual std::string_view format() const = 0;

  /// The header, as the text of SAM.
  virtual std::string_view header() const = 0;

  /// Returns nullopt at the end of the file. The fields are valid until the next call.
  virtual std::optional<ReadFields> next(LineReader& file) = 0;

  /// The fraction of the file that has been read, or nullopt if its size is unknown.
  virtual std::optional<double> progress(const LineReader& file) const { return file.progress(); }

  /// Only CRAM uses it. Call it before the first `next`.
  virtual void set_reference(const GiveReference& /*give*/) {}
};

}  // namespace gpualign
