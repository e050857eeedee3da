// This file is compiled without optimisation, so it also checks calls that are not inlined.
#include "lanes/operator_checks.hpp"
#include "support/every_design.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lanes/operators_test.cpp"
#include <hwy/foreach_target.h>

#include <weft/cpu/simd_lanes-inl.hpp>

namespace weft::testing::HWY_NAMESPACE {
void check_simd_operators() { check_operators<lanes::HWY_NAMESPACE::Simd<1>>(); }
}  // namespace weft::testing::HWY_NAMESPACE

#if HWY_ONCE
namespace weft::testing {
namespace {

HWY_EXPORT(check_simd_operators);

TEST(LaneOperators, AgreeWithPlainCodeAtOneLane) { check_operators<lanes::OneLane>(); }

TEST(LaneOperators, AgreeWithPlainCodeOnEveryTarget) {
  on_every_target([] { HWY_DYNAMIC_DISPATCH(check_simd_operators)(); });
}

}  // namespace
}  // namespace weft::testing
#endif
