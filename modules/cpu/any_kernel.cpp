#include <weft/cpu/any_kernel.hpp>

#include <weft/core/write_once.hpp>
#include <weft/cpu/execute.hpp>

namespace weft {
namespace {

struct WithoutShapes : WriteOnce<0, 0> {
  const AnyKernel& inner;

  std::size_t size() const { return inner.size; }
  void run(ItemList items, const Schedule& schedule, Counters& counters) const {
    inner.run(items, schedule, counters);
  }
};

struct WithShapes : WithoutShapes {
  Shape shape(ItemIndex item) const { return inner.shape(item); }
};

}  // namespace

AnyKernelRunner::AnyKernelRunner(const Schedule& schedule, std::uint64_t grain)
    : schedule_(std::make_unique<Schedule>(schedule)) {
  schedule_->grain = schedule.grain.value_or(grain);
}

AnyKernelRunner::~AnyKernelRunner() = default;

Counters AnyKernelRunner::operator()(const AnyKernel& kernel) const {
  const WithoutShapes plain{{}, kernel};
  return kernel.shape ? execute(WithShapes{plain}, *schedule_) : execute(plain, *schedule_);
}

}  // namespace weft
