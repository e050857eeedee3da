#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include <weft/pipeline/graph.hpp>
#include <weft/pipeline/oracle.hpp>

namespace weft {

/// One run of one point of a design.
struct Trial {
  Report report;
  std::chrono::steady_clock::duration time{};  ///< of the batch, without making the graph
  std::string fault;  ///< how the outputs differ from the reference's; empty if they agree
};

/// A generated batch and the right answer to it, on which to try the points of a design without
/// knowing the types of its items.
class Testbed {
 public:
  /// The batch comes from the first kernel that takes the design's input, and the answer from the
  /// design with each kernel's scalar reference in its place. Throws if either is lacking. The
  /// registry must outlive the testbed.
  Testbed(const Design& design, const Registry& registry, std::size_t size, std::uint64_t seed);

  Trial run(const Design& point) const;

 private:
  Trial run(const Design& design, const Registry& registry, Recording& recording) const;

  const Registry& registry_;
  std::string input_type_;
  std::string output_type_;
  Sample sample_;
  decltype(Oracle::record) record_;
  std::unique_ptr<Recording> expected_;
};

}  // namespace weft
