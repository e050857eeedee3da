// Sunlight in a cloud, by Monte Carlo. Most photons are scattered straight back out, and a few
// wander for thousands of steps: nothing tells which until they have run.
#ifndef CLOUD_HPP
#define CLOUD_HPP

#include <random>

#include <weft/custom.hpp>

namespace cloud {

constexpr float kThickness = 100;        // in steps
constexpr std::uint32_t kScatters = 64;  // a photon scatters in 64 of 256 steps, on average
constexpr float kDirection = 0x1p-23F;   // from 24 signed bits to a cosine

struct Fate {
  float depth;  // below 0 if it was reflected, and past kThickness if it got through
  std::uint32_t steps;
  bool operator==(const Fate&) const = default;
};

// Follows one photon until it leaves the cloud. The input is the seed of the photon's own xorshift
// generator. WriteOnce<16, 0> estimates that a step takes 16 operations and reads 0 bytes.
struct Walk : weft::Items<std::uint32_t, Fate>, weft::WriteOnce<16, 0> {
  static constexpr std::uint64_t kGrain = 2048;

  static Fate reference(std::uint32_t seed) {
    Fate fate{0, 0};
    float cosine = 1;
    std::uint32_t random = seed | 1;
    while (fate.depth >= 0 && fate.depth <= kThickness) {
      fate = {fate.depth + cosine, fate.steps + 1};
      random ^= random << 13, random ^= random >> 17, random ^= random << 5;
      if ((random & 255) < kScatters) cosine = float(std::int32_t(random) >> 8) * kDirection;
    }
    return fate;
  }

  static Workload generate(std::size_t size, std::uint64_t seed) {
    std::vector<std::uint32_t> seeds(size);
    std::ranges::generate(seeds, std::mt19937(seed));
    return {seeds};
  }

  void run(weft::ItemList, const weft::Schedule&, weft::Counters&) const;
};

inline void add_kernels(weft::Registry& registry) {
  const auto got_through = [](Fate fate) { return fate.depth > kThickness; };
  registry.add("photon_walk", weft::kernel_entry<Walk>());
  registry.add("got_through", weft::each<Fate>().filter(got_through).entry());
}

}  // namespace cloud
#endif

#ifdef WEFT_LANES
WEFT_KERNEL_BEGIN(cloud)
struct WalkLanes : Walk {
  struct State {
    F32 depth, cosine;
    U32 random, steps;
    WEFT_INLINE auto fields() { return std::tie(depth, cosine, random, steps); }
  };

  WEFT_INLINE State start(U32 item) const {
    return {0.0F, 1.0F, per_lane(item, [&](auto i) { return inputs[i]; }) | 1, 0U};
  }

  WEFT_INLINE Mask32 step(State& photon, Mask32 /*live*/) const {
    auto& [depth, cosine, random, steps] = photon;
    depth = depth + cosine;
    steps = steps + 1;
    random = random ^ (random << 13);
    random = random ^ (random >> 17);
    random = random ^ (random << 5);
    const F32 scattered = convert<float>(random.as<std::int32_t>() >> 8) * kDirection;
    cosine = select((random & 255) < kScatters, scattered, cosine);
    return (depth < 0) | (depth > kThickness);
  }

  WEFT_INLINE void finish(const State& photon, U32 item, Mask32 live) const {
    const auto write = [&](auto i, auto depth, auto steps) { outputs[i] = {depth, steps}; };
    for_each(live, write, item, photon.depth, photon.steps);
  }
};
WEFT_KERNEL_END
#endif
