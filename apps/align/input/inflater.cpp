#include "align/input/inflater.hpp"

#include <isa-l/igzip_lib.h>

#include <cstdint>
#include <utility>

namespace gpualign {

Inflater::Inflater() : state_(std::make_shared<inflate_state>()) {}

std::optional<std::size_t> Inflater::inflate(std::span<char>& packed, std::span<char> text) {
  inflate_state& state = *state_;
  if (std::exchange(between_members_, false)) {
    isal_inflate_init(&state);
    state.crc_flag = ISAL_GZIP;
    is_bgzf_ = is_bgzf({packed.data(), packed.size()});
    member_has_text_ = false;
  }
  state.next_in = reinterpret_cast<std::uint8_t*>(packed.data());
  state.avail_in = static_cast<std::uint32_t>(packed.size());
  state.next_out = reinterpret_cast<std::uint8_t*>(text.data());
  state.avail_out = static_cast<std::uint32_t>(text.size());
  if (isal_inflate(&state) != ISAL_DECOMP_OK) return std::nullopt;

  packed = packed.last(state.avail_in);
  between_members_ = state.block_state == ISAL_BLOCK_FINISH;
  member_has_text_ |= state.avail_out < text.size();
  return text.size() - state.avail_out;
}

}  // namespace gpualign
