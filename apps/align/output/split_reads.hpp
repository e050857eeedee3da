#pragma once

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

#include "align/output/comparison.hpp"

namespace gpualign {

/// The SA tags of one split read. Each part's lists all the others, the primary first. If there are
/// very many, it lists the primary and the part's neighbours in the read, so that the output grows
/// no faster than the read.
class SplitRead {
 public:
  static constexpr std::size_t kMostListed = 512;

  explicit SplitRead(const Context& context) : context_(context), comparison_(context) {}

  /// The parts must stay while it is asked about them.
  void assign(std::span<const AlignmentRecord> parts);

  const AlignmentRecord* primary() const { return primary_; }

  /// The most that a tag's value takes.
  std::size_t size() const {
    return std::min(entries_.text().size(), (kMostListed + 1) * longest_entry_);
  }
  void put_all_but(TextCursor& out, const AlignmentRecord& part) const;

 private:
  void add(const AlignmentRecord& part);
  Interval bases_of(std::size_t part) const;
  std::string_view entry_of(std::size_t part) const;

  const Context& context_;
  Comparison comparison_;
  const AlignmentRecord* primary_ = nullptr;
  TextBuffer entries_;
  std::vector<std::size_t> starts_;  ///< of each entry, and the end of the last
  std::size_t longest_entry_ = 0;
  std::vector<std::size_t> in_read_order_;  ///< the parts but the primary, if not all are listed
};

}  // namespace gpualign
