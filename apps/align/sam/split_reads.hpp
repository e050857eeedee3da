#pragma once

#include <span>
#include <vector>

#include "align/sam/comparison.hpp"

namespace gpualign {

/// The SA tags of one split read: each part's lists all the others, the primary first.
class SplitRead {
 public:
  explicit SplitRead(const Context& context) : context_(context), comparison_(context) {}

  /// The parts must stay while it is asked about them.
  void assign(std::span<const Verdict> parts);

  const Verdict* primary() const { return primary_; }

  /// The most that a tag's value takes.
  std::size_t size() const { return entries_.text().size(); }
  void put_all_but(TextCursor& out, const Verdict& part) const;

 private:
  void add(const Verdict& part);

  const Context& context_;
  Comparison comparison_;
  const Verdict* primary_ = nullptr;
  TextBuffer entries_;
  std::vector<std::size_t> starts_;  ///< of each entry, and the end of the last
};

}  // namespace gpualign
