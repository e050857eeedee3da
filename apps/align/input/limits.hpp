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

/// The text in a chunk, which one thread reads or inflates, and frames. It stays in the L2 cache
/// meanwhile, and is enough work to be worth handing to another thread.
inline constexpr std::size_t kInputBufferBytes = std::size_t{512} << 10;

/// Compressed data, and what is read ahead from a pipe, is read this much at a time.
inline constexpr std::size_t kStoredBufferBytes = std::size_t{32} << 10;

}  // namespace gpualign
