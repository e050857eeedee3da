#pragma once

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

#include "align/output/comparison.hpp"

namespace gpualign {

/// Formats the SA tags of one split read. Its parts are its primary and supplementary records, and
/// the tag of each lists all the other parts, with the primary first. With more than `kMaxListed`
/// supplementary records, a tag lists only the primary and the nearest parts along the read, so
/// that the output grows linearly with the read.
class SplitRead {
 public:
  static constexpr std::size_t kMaxListed = 512;

  explicit SplitRead(const Context& context) : context_(context), comparison_(context) {}

  /// `parts` starts with the primary record, and must stay valid while this object is used.
  void assign(std::span<const AlignmentRecord> parts);

  const AlignmentRecord* primary() const { return primary_; }

  /// An upper bound on the bytes that `put_all_but` writes.
  std::size_t size() const {
    return std::min(entries_.text().size(), (kMaxListed + 1) * longest_entry_);
  }
  /// Writes the value of the SA tag for `part`, which must be an element of the assigned span.
  void put_all_but(TextCursor& out, const AlignmentRecord& part) const;

 private:
  void add(const AlignmentRecord& part);
  Interval bases_of(std::size_t part) const;
  std::string_view entry_of(std::size_t part) const;

  const Context& context_;
  Comparison comparison_;
  const AlignmentRecord* primary_ = nullptr;
  TextBuffer entries_;
  std::vector<std::size_t> starts_;  ///< each entry's offset in `entries_`, then the end offset
  std::size_t longest_entry_ = 0;
  /// The indices of the supplementary parts in read order; empty if every tag lists all parts.
  std::vector<std::size_t> in_read_order_;
};

}  // namespace gpualign
