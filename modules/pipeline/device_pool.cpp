#include <weft/pipeline/device_pool.hpp>

#include <oneapi/tbb/task_arena.h>

#include <chrono>
#include <numeric>
#include <utility>

#include <weft/pipeline/placement.hpp>

namespace weft {
namespace {

/// If the user names no device, the design decides. A design that needs a GPU rules out the CPU.
std::optional<Device> device_to_use(std::optional<Device> requested, const Design& design) {
  const Device demand = demand_of(design);
  if (demand == Device::gpu && requested == Device::cpu)
    throw Error("{} needs a GPU, but the job is to run on the CPU alone", design.name);
  return demand == Device::gpu || (demand == Device::both && !requested) ? demand : requested;
}

}  // namespace

DevicePool::Assignment::~Assignment() {
  piece_.items = items_;
  const double seconds = now() - start_;
  const std::scoped_lock lock(pool_.mutex_);
  pool_.split_.record(piece_, seconds);
}

void DevicePool::Assignment::start(std::size_t items) {
  if (items_ == 0) start_ = now();
  items_ += items;
}

DevicePool::DevicePool(const RunnerSetup& setup, Prepare prepare)
    : setup_(setup),
      prepare_(std::move(prepare)),
      device_(device_to_use(setup.devices.device, setup.design)),
      cpu_design_(cpu_side_of(setup.design)),
      split_({.threads = tbb::this_task_arena::max_concurrency(),
              .use_cpu = device_ != Device::gpu,
              .alone = setup.cpu_batch,
              .most = setup.max_batch}) {
  if (setup.cpu_batch == 0 || setup.max_batch == 0) throw Error("a batch needs at least one item");
  sides_.emplace_back(OpenGpu{kCpuName, [] { return std::any(); }});
  may_open_later_ = !device_ && setup.min_seconds < setup.devices.gpu_after_seconds;
  if (device_ != Device::cpu && !may_open_later_) adopt(open_gpus());
}

// This may run in the background. Other threads read `gpu_design_` only after `adopt`.
DevicePool::OpenedGpus DevicePool::open_gpus() {
  try {
    if (device_) setup_.gpus.expect_a_gpu();
    if (setup_.gpus.count() == 0) return {};
    const bool design_asked = device_ && !setup_.devices.device;
    gpu_design_ = design_asked || !setup_.gpu_design ? setup_.design : setup_.gpu_design();
    if (!setup_.gpu_design && demand_of(gpu_design_) == Device::cpu) {
      if (!device_) return {};
      throw Error("{} puts no module on a GPU", gpu_design_.name);
    }
  } catch (const Error& error) {
    return {.faults = {error.what()}};
  }

  std::vector<int> numbers = setup_.devices.gpus;
  if (numbers.empty()) {
    numbers.resize(setup_.gpus.count());
    std::iota(numbers.begin(), numbers.end(), 0);
  }
  OpenedGpus opened;
  for (const int number : numbers) {
    try {
      opened.usable.push_back(open_gpu(number));
    } catch (const Error& error) {
      opened.faults.push_back(fmt::format("GPU {}: {}", number, error.what()));
    }
  }
  return opened;
}

OpenGpu DevicePool::open_gpu(int number) const {
  if (const int count = setup_.gpus.count(); number < 0 || number >= count)
    throw DeviceError("there is no such GPU: this machine has {}", count);
  // The check opens the GPU for itself, so that none of its data stays in the job's memory.
  if (setup_.check_gpu)
    setup_.check_gpu(gpu_design_, setup_.gpus.open(number, setup_.devices.memory));
  OpenGpu gpu = setup_.gpus.open(number, setup_.devices.memory);
  prepare_(gpu_design_, gpu.new_stream());
  gpu.name = fmt::format("GPU {} ({})", number, gpu.name);
  return gpu;
}

void DevicePool::adopt(OpenedGpus opened) {
  for (const std::string& fault : opened.faults) {
    if (device_ == Device::gpu) throw DeviceError("{}", fault);
    warnings_.push_back(fault + "; going on without it");
  }
  for (OpenGpu& gpu : opened.usable) {
    sides_.emplace_back(std::move(gpu));
    split_.add_gpu();
  }
}

/// Whether the job has run for the time that was asked for, and looks set to run as long again.
bool DevicePool::has_proved_long() const {
  const double seconds = now() - start_;
  const double threshold = setup_.devices.gpu_after_seconds;
  if (seconds <= threshold) return false;
  const std::optional<double> done = setup_.progress ? setup_.progress() : std::nullopt;
  return !done || seconds * (1 - *done) > threshold * *done;
}

Split::Piece DevicePool::next() {
  const std::scoped_lock lock(mutex_);
  if (may_open_later_ && has_proved_long()) {
    may_open_later_ = false;
    opening_ = std::async(std::launch::async, [this] { return open_gpus(); });
  }
  if (opening_.valid() && opening_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
    adopt(opening_.get());
  return split_.next();
}

std::any DevicePool::new_stream(std::size_t side) {
  std::unique_lock lock(mutex_);
  const OpenGpu& device = sides_[side].device;
  lock.unlock();
  return device.new_stream();
}

std::shared_mutex& DevicePool::memory_lock(std::size_t side) {
  const std::scoped_lock lock(mutex_);
  return sides_[side].memory;
}

void DevicePool::count_items(std::size_t side, std::size_t items) {
  const std::scoped_lock lock(mutex_);
  sides_[side].items += items;
}

void DevicePool::give_up(std::size_t side, const DeviceError& error) {
  const std::scoped_lock lock(mutex_);
  const std::string fault = fmt::format("{}: {}", sides_[side].device.name, error.what());
  if (device_ == Device::gpu || side == Split::kCpu) throw DeviceError("{}", fault);
  if (std::exchange(sides_[side].failed, true)) return;
  warnings_.push_back(fault + "; its work is done again on the CPU");
  split_.retire(side);
}

std::vector<std::string> DevicePool::take_warnings() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(warnings_, {});
}

std::vector<DeviceShare> DevicePool::shares() const {
  const std::scoped_lock lock(mutex_);
  std::vector<DeviceShare> shares;
  for (std::size_t side = first_side(); side < sides_.size(); ++side)
    shares.push_back({sides_[side].device.name, sides_[side].items, split_.fit_of(side)});
  return shares;
}

}  // namespace weft
