#include <weft_designs/solver/count.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace weft::designs {
namespace {

constexpr std::uint32_t kBase = 1'000'000'000;

}  // namespace

Count::Count(std::uint64_t value) {
  for (; value > 0; value /= kBase) digits_.push_back(static_cast<std::uint32_t>(value % kBase));
}

Count Count::below(const Count& end, std::mt19937_64& engine) {
  // With the highest digit bounded, at least half of the draws are in range.
  for (;;) {
    Count draw = end;
    for (std::uint32_t& digit : draw.digits_) {
      const std::uint32_t choices = &digit == &draw.digits_.back() ? digit + 1 : kBase;
      digit = static_cast<std::uint32_t>(engine() % choices);
    }
    draw.trim();
    if (draw < end) return draw;
  }
}

Count& Count::operator+=(const Count& other) {
  digits_.resize(std::max(digits_.size(), other.digits_.size()));
  std::uint32_t carry = 0;
  for (std::size_t i = 0; i < digits_.size(); ++i) {
    const std::uint32_t sum =
        digits_[i] + carry + (i < other.digits_.size() ? other.digits_[i] : 0);
    digits_[i] = sum % kBase;
    carry = sum / kBase;
  }
  if (carry > 0) digits_.push_back(carry);
  return *this;
}

Count& Count::operator-=(const Count& other) {
  std::uint32_t borrow = 0;
  for (std::size_t i = 0; i < digits_.size(); ++i) {
    const std::uint32_t taken = borrow + (i < other.digits_.size() ? other.digits_[i] : 0);
    borrow = digits_[i] < taken ? 1 : 0;
    digits_[i] = digits_[i] + borrow * kBase - taken;
  }
  trim();
  return *this;
}

std::strong_ordering Count::operator<=>(const Count& other) const {
  if (digits_.size() != other.digits_.size()) return digits_.size() <=> other.digits_.size();
  return std::lexicographical_compare_three_way(digits_.rbegin(), digits_.rend(),
                                                other.digits_.rbegin(), other.digits_.rend());
}

std::string Count::text() const {
  if (digits_.empty()) return "0";
  std::string result = std::to_string(digits_.back());
  for (auto digit = digits_.rbegin() + 1; digit != digits_.rend(); ++digit) {
    result += fmt::format("{:09}", *digit);
  }
  return result;
}

void Count::trim() {
  while (!digits_.empty() && digits_.back() == 0) digits_.pop_back();
}

}  // namespace weft::designs
