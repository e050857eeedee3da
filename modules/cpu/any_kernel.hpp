// Runs a kernel whose type is erased. The planner and oneTBB are then compiled once, in the
// library, and not again for each of a user's kernels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include <weft/core/kernel.hpp>

namespace weft {

struct AnyKernel {
  std::size_t size = 0;
  std::function<Shape(ItemIndex)> shape;  ///< empty if the items' sizes are not known
  std::function<void(ItemList, const Schedule&, Counters&)> run;
};

class AnyKernelRunner {
 public:
  /// The caller has checked the kernel's own parameters. `grain` holds unless the schedule has one.
  AnyKernelRunner(const Schedule& schedule, std::uint64_t grain);
  ~AnyKernelRunner();

  /// As `execute`.
  Counters operator()(const AnyKernel& kernel) const;

 private:
  std::unique_ptr<Schedule> schedule_;
};

}  // namespace weft
