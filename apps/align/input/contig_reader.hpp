#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "align/input/letters.hpp"
#include "align/input/limits.hpp"
#include "align/input/record_reader.hpp"

namespace gpualign {

struct ContigText {
  std::string name;   ///< Unique, valid in SAM and without a comment.
  std::string bases;  ///< Upper-case IUPAC codes, with T for U; never empty.
  std::string title;  ///< The name and its comment.
};

/// Streams the contigs of a reference FASTA, holding only one at a time.
class ContigReader {
 public:
  /// "-" is standard input. `buffer_bytes` never changes the result.
  explicit ContigReader(const std::string& path, std::size_t buffer_bytes = kInputBufferBytes,
                        Alphabet alphabet = Alphabet::dna);

  /// Reads the next contig into `contig`, reusing its memory. Returns false at the end of the file,
  /// or throws there if the file had no bases at all.
  bool next(ContigText& contig);

  /// After this call, a contig may have the name of one that was read before it.
  void forget_names() { record_by_name_.clear(); }

  /// One line for each contig skipped so far.
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  void claim_name(const std::string& name);
  std::string about(std::string_view name, std::string_view cause) const;

  RecordReader records_;
  Alphabet alphabet_;
  std::unordered_map<std::string, std::uint64_t> record_by_name_;
  std::vector<std::string> warnings_;
  bool found_bases_ = false;
};

}  // namespace gpualign
