#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

struct inflate_state;

namespace gpualign {

/// Undoes gzip, and so BGZF too: any number of members, each checked against its trailer.
class Inflater {
 public:
  static constexpr std::string_view kSignature = "\x1F\x8B";

  Inflater();

  /// Consumes some of `packed`, and returns the bytes written, or nothing if the data is damaged.
  /// A member's header must not be cut by the end of `packed`.
  std::optional<std::size_t> inflate(std::span<char>& packed, std::span<char> text);

  bool is_between_members() const { return between_members_; }

  /// BGZF cut between two blocks inflates cleanly. Only the lack of an empty last one betrays it.
  bool lacks_end_block() const { return is_bgzf_ && member_has_text_; }

 private:
  std::shared_ptr<inflate_state> state_;
  bool is_bgzf_ = false;  ///< the latest member
  bool between_members_ = true;
  bool member_has_text_ = false;
};

}  // namespace gpualign
