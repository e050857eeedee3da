#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "align/output/cigar.hpp"
#include "align/output/output_view.hpp"

namespace gpualign {

/// Formats the SA tags of one split read. Its parts are its primary and supplementary records, and
/// the tag of each lists all the other parts, with the primary first. With more than `kMaxListed`
/// supplementary records, a tag lists only the primary and the nearest parts along the read, so
/// that the output grows linearly with the read.
class SplitRead {
 public:
  static constexpr std::size_t kMaxListed = 512;

  /// Formats each part's entry once, in `scratch`. `parts` starts with the primary record.
  WEFT_GPU_NOINLINE WEFT_PORTABLE void assign(const OutputView& view,
                                              std::span<const AlignmentRecord> parts,
                                              ScratchSpace& scratch) {
    entries_ = scratch.allocate<Entry>(parts.size());
    std::size_t total = 0;
    std::size_t longest = 0;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const Placement& placement = parts[i].placement;
      entries_[i] = {text_of(view, parts[i], scratch),
                     sequenced_bases(placement, view.length(placement.read))};
      total += entries_[i].text.size();
      longest = std::max(longest, entries_[i].text.size());
    }
    room_ = std::min(total, (kMaxListed + 1) * longest);
    if (parts.size() <= kMaxListed + 1) return;
    in_read_order_ = scratch.allocate<std::uint32_t>(parts.size() - 1);
    for (std::uint32_t i = 0; i < in_read_order_.size(); ++i) in_read_order_[i] = i + 1;
    ranges::sort(in_read_order_, [&](std::uint32_t a, std::uint32_t b) {
      return entries_[a].bases != entries_[b].bases ? entries_[a].bases < entries_[b].bases : a < b;
    });
  }

  /// Whether parts have been assigned.
  constexpr explicit operator bool() const { return !entries_.empty(); }

  /// An upper bound on the bytes that `put_all_but` writes.
  constexpr std::size_t room() const { return room_; }

  /// Writes the value of the SA tag for the part with this index, and returns its end.
  WEFT_GPU_NOINLINE WEFT_PORTABLE TextCursor put_all_but(TextCursor out, std::size_t own) const {
    const auto put = [&](std::size_t part) {
      if (part != own) out << entries_[part].text;
    };
    if (in_read_order_.empty()) {
      for (std::size_t part = 0; part < entries_.size(); ++part) put(part);
      return out;
    }
    put(0);
    const std::size_t place = weft::first_where(
        std::size_t{0}, in_read_order_.size(),
        [&](std::size_t i) { return entries_[in_read_order_[i]].bases >= entries_[own].bases; });
    const std::size_t first =
        std::min(place - std::min(place, kMaxListed / 2), in_read_order_.size() - kMaxListed);
    for (const std::size_t part : in_read_order_.subspan(first, kMaxListed)) put(part);
    return out;
  }

 private:
  struct Entry {
    std::string_view text;
    Interval bases;  ///< of the read, as it was sequenced
  };

  /// As in minimap2, a long read's CIGAR is reduced to one match and at most one gap, so it gives
  /// only the part's extent.
  WEFT_PORTABLE static std::string_view text_of(const OutputView& view, const AlignmentRecord& part,
                                                ScratchSpace& scratch) {
    constexpr std::size_t kRoomForNumbers = 7 * TextCursor::kMaxDigits;
    const Placement& placement = part.placement;
    const std::string_view contig = view.contig_names[placement.contig];
    const bool is_long = view.chained[placement.read];
    const std::size_t room =
        contig.size() + kRoomForNumbers + (is_long ? 0 : room_for_cigar(view, placement));
    char* const start = scratch.allocate<char>(room).data();
    TextCursor out{start};
    out << contig << ',' << view.position_of(placement) + 1 << (placement.reverse ? ",-," : ",+,");
    if (is_long) {
      const Position inserted = placement.bases() - placement.span.length();
      if (placement.begin > 0) out << placement.begin << 'S';
      out << std::min<Position>(placement.bases(), placement.span.length()) << 'M';
      if (inserted > 0) out << inserted << 'I';
      if (inserted < 0) out << -inserted << 'D';
      if (const int rest = view.length(placement.read) - placement.end; rest > 0)
        out << rest << 'S';
    } else {
      out = put_cigar(out, view, placement);
    }
    out << ',' << part.quality << ',' << Comparison(view, placement).edits() << ';';
    return {start, static_cast<std::size_t>(out.at - start)};
  }

  std::span<Entry> entries_;
  /// The indices of the supplementary parts in read order; empty if every tag lists all parts.
  std::span<std::uint32_t> in_read_order_;
  std::size_t room_ = 0;
};

}  // namespace gpualign
