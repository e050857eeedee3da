#include <weft/cpu/target.hpp>

#include <fmt/format.h>

#include <weft/core/error.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "weft/cpu/target.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

namespace weft::HWY_NAMESPACE {
std::int64_t target_bit() { return HWY_TARGET; }
std::size_t target_bytes() { return HWY_LANES(std::uint8_t); }
}  // namespace weft::HWY_NAMESPACE

#if HWY_ONCE
namespace weft {
namespace {

HWY_EXPORT(target_bit);
HWY_EXPORT(target_bytes);

/// The list is computed once, before `use_simd_target` hides any target from Highway.
const std::vector<std::int64_t>& usable_targets() {
  static const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  return targets;
}

}  // namespace

std::vector<std::string_view> simd_targets() {
  std::vector<std::string_view> names;
  for (const std::int64_t target : usable_targets()) names.emplace_back(hwy::TargetName(target));
  return names;
}

void use_simd_target(std::string_view name) {
  for (const std::int64_t target : usable_targets()) {
    if (name == hwy::TargetName(target)) return hwy::SetSupportedTargetsForTest(target);
  }
  throw Error("there is no SIMD target '{}' here; there are {}", name,
              fmt::join(simd_targets(), ", "));
}

void expect_simd_target_among(std::int64_t compiled) {
  if ((compiled & hwy::SupportedTargets()) != 0) return;
  throw Error(
      "the kernel was compiled for {} alone, but the SIMD target here is {}: build it with "
      "-DWEFT_SIMD=all",
      hwy::TargetName(compiled), simd_target());
}

std::string_view simd_target() { return hwy::TargetName(HWY_DYNAMIC_DISPATCH(target_bit)()); }
std::size_t vector_bytes() { return HWY_DYNAMIC_DISPATCH(target_bytes)(); }

}  // namespace weft
#endif
