#pragma once

#include <weft/pipeline/oracle.hpp>

namespace gpualign {

/// `size` seeds of reads with 3% substitutions, from a reference of 4 Mb that is one tenth repeats.
weft::Sample seed_sample(std::size_t size, std::uint64_t seed);

}  // namespace gpualign
