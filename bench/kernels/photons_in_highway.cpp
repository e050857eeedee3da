#include "bench/kernels/photons_in_highway.hpp"

#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bench/kernels/photons_in_highway.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace weft::bench::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> kFloats;
constexpr hn::ScalableTag<std::int32_t> kSigned;
constexpr hn::ScalableTag<std::uint32_t> kWords;
constexpr std::size_t kLanes = hn::MaxLanes(kFloats);

struct Photons {
  alignas(HWY_MAX_BYTES) std::array<float, kLanes> depth, cosine;
  alignas(HWY_MAX_BYTES) std::array<std::uint32_t, kLanes> random, steps;

  /// Steps in registers until at least one live lane finishes. Returns a mask of those that did.
  HWY_INLINE std::uint64_t advance(std::uint64_t live) {
    auto z = hn::Load(kFloats, depth.data());
    auto way = hn::Load(kFloats, cosine.data());
    auto bits = hn::Load(kWords, random.data());
    std::uint32_t taken = 0;
    std::uint64_t done = 0;
    for (; done == 0; done &= live, ++taken) {
      z = hn::Add(z, way);
      bits = hn::Xor(bits, hn::ShiftLeft<13>(bits));
      bits = hn::Xor(bits, hn::ShiftRight<17>(bits));
      bits = hn::Xor(bits, hn::ShiftLeft<5>(bits));
      const auto draw = hn::BitCast(kSigned, bits);
      const auto turned = hn::Mul(hn::ConvertTo(kFloats, hn::ShiftRight<8>(draw)),
                                  hn::Set(kFloats, cloud::kDirection));
      const auto scatters =
          hn::Lt(hn::And(draw, hn::Set(kSigned, 255)), hn::Set(kSigned, cloud::kScatters));
      way = hn::IfThenElse(hn::RebindMask(kFloats, scatters), turned, way);
      const auto out =
          hn::Or(hn::Lt(z, hn::Zero(kFloats)), hn::Gt(z, hn::Set(kFloats, cloud::kThickness)));
      hn::StoreMaskBits(kFloats, out, reinterpret_cast<std::uint8_t*>(&done));
    }
    hn::Store(z, kFloats, depth.data());
    hn::Store(way, kFloats, cosine.data());
    hn::Store(bits, kWords, random.data());
    hn::Store(hn::Add(hn::Load(kWords, steps.data()), hn::Set(kWords, taken)), kWords,
              steps.data());
    return done;
  }
};

void walk(std::span<const std::uint32_t> seeds, std::span<cloud::Fate> fates, bool refill) {
  Photons photons{};
  std::array<std::size_t, kLanes> item{};
  std::uint64_t live = 0;
  for (std::size_t next = 0; live != 0 || next < seeds.size();) {
    std::uint64_t free = refill || live == 0 ? ~live & ((1U << kLanes) - 1) : 0;
    for (; free != 0 && next < seeds.size(); free &= free - 1) {
      const int lane = std::countr_zero(free);
      photons.depth[lane] = 0;
      photons.cosine[lane] = 1;
      photons.random[lane] = seeds[next] | 1;
      photons.steps[lane] = 0;
      item[lane] = next++;
      live |= 1U << lane;
    }
    std::uint64_t done = photons.advance(live);
    for (live &= ~done; done != 0; done &= done - 1) {
      const int lane = std::countr_zero(done);
      fates[item[lane]] = {photons.depth[lane], photons.steps[lane]};
    }
  }
}

}  // namespace weft::bench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::bench {
HWY_EXPORT(walk);

void walk_in_highway(std::span<const std::uint32_t> seeds, std::span<cloud::Fate> fates,
                     bool refill) {
  HWY_DYNAMIC_DISPATCH(walk)(seeds, fates, refill);
}
}  // namespace weft::bench
#endif
