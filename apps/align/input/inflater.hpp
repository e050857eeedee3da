#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

struct inflate_state;

namespace gpualign {

/// Decompresses gzip, and so BGZF too. The data may have any number of gzip members, and each is
/// checked against the CRC in its trailer.
class Inflater {
 public:
  static constexpr std::string_view kSignature = "\x1F\x8B";

  /// Whether the header of a gzip member is that of a BGZF block.
  static bool is_bgzf(std::string_view header) {
    return header.size() >= 14 && (header[3] & 4) != 0 && header.substr(12, 2) == "BC";
  }

  Inflater();

  /// Decompresses into `text`, and removes what it has consumed from the front of `packed`. Returns
  /// the number of bytes written, or nullopt if the data is damaged. `packed` must not end inside a
  /// member's header.
  std::optional<std::size_t> inflate(std::span<char>& packed, std::span<char> text);

  bool is_between_members() const { return between_members_; }

  /// Whether the latest member is a BGZF block that is not empty. BGZF that was truncated between
  /// two blocks decompresses without an error, so the missing empty end block is the only sign.
  bool lacks_end_block() const { return is_bgzf_ && member_has_text_; }

 private:
  std::shared_ptr<inflate_state> state_;
  bool is_bgzf_ = false;  ///< whether the latest member is a BGZF block
  bool between_members_ = true;
  bool member_has_text_ = false;
};

}  // namespace gpualign
