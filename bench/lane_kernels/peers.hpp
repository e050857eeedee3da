// The peers of the lane kernels in examples/: the same algorithms on the same data, in scalar code
// and in ISPC. Both may fuse multiplications with additions, and use their own mathematical
// functions.
#pragma once

#include <cstdint>

#include "examples/bvh/scene.hpp"
#include "examples/edit_distance/pairs.hpp"
#include "examples/forest/model.hpp"
#include "examples/photons/photons.hpp"
#include "examples/runge_kutta/oscillators.hpp"

// Each peer has these functions, whose names end in `_scalar`, `_ispc` or `_wide_ispc`.
#define WEFT_DECLARE_PEER(peer)                                                                    \
  void distances_##peer(const edit_distance::Pair* pairs, int count, std::uint32_t* distances);    \
  void votes_##peer(const forest::Sample* samples, int count, std::int32_t* votes,                 \
                    const forest::Node* nodes, std::uint32_t trees);                               \
  void fates_##peer(const std::uint64_t* seeds, int count, photons::Fate* fates, float thickness); \
  void hits_##peer(const bvh::Ray* rays, int count, bvh::Hit* hits, const bvh::Node* nodes);       \
  void solutions_##peer(const runge_kutta::Oscillator* oscillators, int count,                     \
                        runge_kutta::Solution* solutions, double end_time, double tolerance);

extern "C" {
WEFT_DECLARE_PEER(scalar)
WEFT_DECLARE_PEER(ispc)
WEFT_DECLARE_PEER(wide_ispc)
}

#undef WEFT_DECLARE_PEER
