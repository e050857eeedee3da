// Checks the points of a design against its kernels' scalar references. A point is one choice of
// all the design's settings.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include <weft/pipeline/oracle.hpp>
#include <weft/pipeline/workload.hpp>

namespace weft {

/// The result of running one point of a design once.
struct TestRun {
  Report report;
  std::chrono::steady_clock::duration time{};  ///< excludes building the graph
  std::string fault;  ///< how the outputs differ from the reference's; empty if they agree
};

/// The names of the types of a design's input and output.
std::string input_type_of(const Design& design, const Registry& registry);
std::string output_type_of(const Design& design, const Registry& registry);

/// Returns the oracle of the first kernel that can generate the design's input, or null.
const Oracle* find_generator(const Design& design, const Registry& registry);

/// Like `find_generator`, but throws if there is no such kernel.
const Oracle& generator_of(const Design& design, const Registry& registry);

/// Reads a batch from a user's file, through the first kernel of the design that can. Throws if
/// none can.
Sample load_input(const Design& design, const Registry& registry, const std::string& file);

/// A copy of a design that runs each kernel's scalar reference, with no strategies. Its output
/// defines the right answer.
struct ReferenceDesign {
  Design design;
  Registry kernels;

  /// Throws if a kernel has no reference.
  ReferenceDesign(Design any_point, const Registry& registry);
};

/// A batch and the right answer to it, on which to try the points of a design without knowing the
/// types of its items.
class Testbed {
 public:
  /// Throws unless the design has a reference, and outputs that can be compared. The registry must
  /// outlive the testbed.
  Testbed(const Design& design, const Registry& registry, Sample sample);
  Testbed(const Design& design, const Registry& registry, std::size_t size, std::uint64_t seed)
      : Testbed(design, registry, generator_of(design, registry).generate(size, seed)) {}

  TestRun run(const Design& point) const;

  /// Returns a harness that runs `point` on this batch. The testbed must outlive the harness.
  std::unique_ptr<Harness> harness(const Design& point, const Registry& registry) const;

 private:
  class OwnHarness;

  const Registry& registry_;
  std::string input_type_;
  std::string output_type_;
  Sample sample_;
  Recorder record_;
  std::unique_ptr<Recording> expected_;
};

}  // namespace weft
