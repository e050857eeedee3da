#include <weft/pipeline/device_pool.hpp>

#include <oneapi/tbb/task_arena.h>

#include <algorithm>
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
  finish();
  const std::scoped_lock lock(pool_.mutex_);
  pool_.split_.release(piece_);
}

void DevicePool::Assignment::start(std::size_t items) {
  if (items_ == 0) start_ = now();
  items_ += items;
}

void DevicePool::Assignment::finish() {
  if (std::exchange(is_finished_, true)) return;
  piece_.items = items_;
  const double seconds = now() - start_;
  const std::scoped_lock lock(pool_.mutex_);
  pool_.split_.record(piece_, seconds);
}

DevicePool::Turn::Turn(DevicePool& pool, std::size_t side) : pool_(pool), side_(side) {
  std::unique_lock lock(pool_.mutex_);
  Side& own = pool_.sides_[side];
  if (pool_.setup_.fills_gpus && side != Split::kCpu)
    own.turn_ended.wait(lock, [&] { return own.turns < kMaxRunning; });
  ++own.turns;
}

DevicePool::Turn::~Turn() {
  const std::scoped_lock lock(pool_.mutex_);
  --pool_.sides_[side_].turns;
  pool_.sides_[side_].turn_ended.notify_one();
}

DevicePool::DevicePool(const RunnerSetup& setup, DeviceOpener::Prepare prepare)
    : setup_(setup),
      prepare_(std::move(prepare)),
      device_(device_to_use(setup.devices.device, setup.design)),
      cpu_design_(cpu_side_of(setup.design)),
      split_({.threads = tbb::this_task_arena::max_concurrency(),
              .use_cpu = device_ != Device::gpu,
              .alone = setup.cpu_batch,
              .most = setup.max_batch,
              .fills_gpus = setup.fills_gpus}) {
  if (setup.cpu_batch == 0 || setup.max_batch == 0) throw Error("a batch needs at least one item");
  if (setup.spot_check.one_in == 0) throw Error("a spot check cannot take one item in 0");
  sides_.emplace_back(OpenGpu{kCpuName, [] { return std::any(); }});
  const double threshold = setup.devices.gpu_after_seconds;
  if (device_ == Device::cpu || (!device_ && setup.min_seconds < threshold)) return;
  opener_.emplace(setup_, device_, prepare_);
  if (threshold == 0) {
    opener_->wait_for_all();
  } else if (device_) {
    opener_->wait_for_first();
  }
  adopt_opened_gpus();
}

void DevicePool::adopt_opened_gpus() {
  for (DeviceOpener::Result& result : opener_->take_results()) {
    if (result.gpu) {
      sides_.emplace_back(std::move(*result.gpu));
      split_.add_gpu();
    } else if (device_ == Device::gpu) {
      throw DeviceError("{}", result.fault);
    } else {
      warnings_.push_back(result.fault + "; going on without it");
    }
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
  if (!opener_ && !device_ && has_proved_long()) opener_.emplace(setup_, device_, prepare_);
  if (opener_) adopt_opened_gpus();
  return split_.next();
}

// Beside the CPU, the Split itself keeps to its limit, by giving the CPU the next piece.
std::optional<std::size_t> DevicePool::max_batches() const {
  if (device_ != Device::gpu || !setup_.fills_gpus) return std::nullopt;
  return Split::kMaxHeld * opener_->gpus_wanted();
}

std::string DevicePool::name_of(std::size_t side) const {
  const std::scoped_lock lock(mutex_);
  return sides_[side].device.name;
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

DevicePool::Sample DevicePool::sample_to_check(std::size_t side, std::size_t items) {
  const auto [one_in, min_items] = setup_.spot_check;
  const std::scoped_lock lock(mutex_);
  std::size_t& unsampled = sides_[side].unsampled;
  unsampled += items;
  const std::size_t count = std::min(std::max(unsampled / one_in, min_items), items);
  unsampled %= one_in;
  return {.first = sampler_() % (items - count + 1), .count = count};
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
