#include "align/devices/devices.hpp"

#include <oneapi/tbb/task_arena.h>

#include <chrono>
#include <utility>

#include <weft/pipeline/placement.hpp>

namespace gpualign {
namespace {

using weft::Device;
using weft::Split;

/// A design that names a device decides for `auto`. One that must have a GPU leaves no CPU side.
std::optional<Device> device_for(std::optional<Device> requested, const weft::Design& design) {
  const Device demand = weft::demand_of(design);
  if (demand == Device::gpu && requested == Device::cpu) {
    throw weft::Error("{} needs a GPU, and --device is cpu", design.name);
  }
  return demand == Device::gpu || (demand == Device::both && !requested) ? demand : requested;
}

}  // namespace

Devices::Devices(const DeviceRequest& request, const Mapping& mapping,
                 const DesignSpace& design_space, DesignSelector& selector, const Input& input)
    : request_(request),
      mapping_(mapping),
      design_space_(design_space),
      selector_(selector),
      input_(input),
      asked_(selector.design(0)),
      device_(device_for(request.device, asked_)),
      cpu_design_(weft::cpu_side_of(asked_)),
      split_({.threads = tbb::this_task_arena::max_concurrency(),
              .use_cpu = device_ != Device::gpu,
              .alone = input.cpu_batch,
              .most = input.most_batch.value_or(Split::Setup{}.most)}) {
  sides_.emplace_back(Card{kCpuName, [] { return std::any(); }});
  may_open_ = !device_ && input.least_seconds < request.gpu_after_seconds;
  if (device_ != Device::cpu && !may_open_) adopt(open());
}

/// It may run in the background, so it shares nothing with the rest until it is adopted.
Opening Devices::open() {
  try {
    if (device_) expect_a_gpu(request_.back_end);
    if (request_.back_end.count() == 0) return {};
    const bool as_written = device_ && !request_.device;
    gpu_design_ = as_written ? asked_ : design_space_.gpu_design_for(input_.features);
    return open_gpus(request_, mapping_, gpu_design_);
  } catch (const weft::Error& error) {
    return {.faults = {error.what()}};
  }
}

void Devices::adopt(Opening opening) {
  for (const std::string& fault : opening.faults) {
    if (device_ == Device::gpu) throw weft::DeviceError("{}", fault);
    warnings_.push_back(fault + "; going on without it");
  }
  for (Card& card : opening.cards) {
    sides_.emplace_back(std::move(card));
    split_.add_gpu();
  }
}

bool Devices::has_grown_long(std::optional<double> done) const {
  const double seconds = weft::now() - start_;
  const double least = request_.gpu_after_seconds;
  return seconds > least && (!done || seconds * (1 - *done) > least * *done);
}

weft::Report Devices::blank_report() {
  return make_mapper(device_ == Device::gpu ? 1 : Split::kCpu)->report();
}

Devices::Piece Devices::next(std::optional<double> done) {
  const std::scoped_lock lock(mutex_);
  if (may_open_ && has_grown_long(done)) {
    may_open_ = false;
    opening_ = std::async(std::launch::async, [this] { return open(); });
  }
  if (opening_.valid() && opening_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    adopt(opening_.get());
  }
  return split_.next();
}

void Devices::record(const Piece& piece, double seconds) {
  const std::scoped_lock lock(mutex_);
  split_.record(piece, seconds);
}

void Devices::credit(std::size_t side, std::size_t reads) {
  const std::scoped_lock lock(mutex_);
  sides_[side].reads += reads;
}

std::unique_ptr<Mapper> Devices::make_mapper(std::size_t side, std::size_t design) {
  if (design > 0) return std::make_unique<Mapper>(mapping_, selector_.design(design));
  std::unique_lock lock(mutex_);
  const Card& card = sides_[side].card;
  lock.unlock();
  return std::make_unique<Mapper>(mapping_, side == Split::kCpu ? cpu_design_ : gpu_design_,
                                  card.new_stream());
}

std::shared_mutex& Devices::memory_of(std::size_t side) {
  const std::scoped_lock lock(mutex_);
  return sides_[side].memory;
}

void Devices::give_up(std::size_t side, const weft::DeviceError& error) {
  const std::scoped_lock lock(mutex_);
  const std::string fault = fmt::format("{}: {}", sides_[side].card.name, error.what());
  if (device_ == Device::gpu) throw weft::DeviceError("{}", fault);
  if (std::exchange(sides_[side].failed, true)) return;
  warnings_.push_back(fault + "; its reads are mapped again on the CPU");
  split_.retire(side);
}

std::vector<std::string> Devices::take_warnings() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(warnings_, {});
}

std::vector<DeviceShare> Devices::shares() {
  const std::scoped_lock lock(mutex_);
  std::vector<DeviceShare> shares;
  for (std::size_t side = device_ == Device::gpu ? 1 : 0; side < sides_.size(); ++side) {
    shares.push_back({sides_[side].card.name, sides_[side].reads, split_.fit_of(side)});
  }
  return shares;
}

}  // namespace gpualign
