// Size limits on reads, contigs and names, and the sizes of the input's buffers.
#pragma once

#include <cstddef>

namespace gpualign {

/// The maximum length of a read. It is above any sequencer's, yet small enough that a genome given
/// as reads is refused at once. The contigs of an assembly that is mapped are exempt: they may be
/// as long as those of a reference.
inline constexpr std::size_t kMaxReadLength = std::size_t{4} << 20;

/// The last position that SAM can hold.
inline constexpr std::size_t kMaxContigLength = (std::size_t{1} << 31) - 1;

/// The longest QNAME that SAM can hold.
inline constexpr std::size_t kMaxReadNameLength = 254;

/// A title is a record's name and comment. The comment may hold tags with a value for each base.
inline constexpr std::size_t kMaxTitleLength = 8 * kMaxReadLength;

/// Bytes that may be loaded past the end of a read's bases or qualities: one widest SIMD vector.
inline constexpr std::size_t kReadPadding = 64;

/// Text is read this much at a time: one BGZF block, which stays in cache while it is split into
/// records.
inline constexpr std::size_t kInputBufferBytes = std::size_t{64} << 10;

}  // namespace gpualign
