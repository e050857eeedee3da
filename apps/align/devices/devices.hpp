#pragma once

#include <deque>
#include <future>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <string>
#include <vector>

#include <weft/core/clock.hpp>
#include <weft/pipeline/split.hpp>

#include "align/devices/opening.hpp"
#include "align/mapping/design_space.hpp"
#include "align/tuning/design_selector.hpp"

namespace gpualign {

inline constexpr const char* kCpuName = "CPU";

/// What the CPU, or one GPU, did of a job.
struct DeviceShare {
  std::string name;
  std::uint64_t reads = 0;
  weft::CostFit fit;  ///< its items are reads, or pairs
};

/// The CPU and the GPUs of one job, and the split between them. All its threads share it.
class Devices {
 public:
  using Piece = weft::Split::Piece;

  struct Input {
    weft::Features features;
    double least_seconds = 0;               ///< that it will take on the CPU
    std::size_t cpu_batch = 1;              ///< the fragments that suit a core's cache
    std::optional<std::size_t> most_batch;  ///< on any side
  };

  /// Throws if the job must have a GPU and cannot. The first four must outlive it.
  Devices(const DeviceRequest& request, const Mapping& mapping, const DesignSpace& design_space,
          DesignSelector& selector, const Input& input);

  /// The CPU's, unless the job runs on GPUs alone.
  const weft::Design& design() const {
    return device_ == weft::Device::gpu ? gpu_design_ : cpu_design_;
  }
  /// Of that design, before it has run.
  weft::Report blank_report();

  /// `done` is a share of the input, if its size is known. One thread at a time may ask.
  Piece next(std::optional<double> done);
  void record(const Piece& piece, double seconds);
  void credit(std::size_t side, std::size_t reads);

  /// `design` is the design selector's number for it, and counts only on the CPU.
  std::unique_ptr<Mapper> make_mapper(std::size_t side, std::size_t design = 0);
  std::size_t cpu_batch() const { return input_.cpu_batch; }

  /// The threads that use a GPU's memory share this. One that needs all of it takes it alone.
  std::shared_mutex& memory_of(std::size_t side);

  /// Leaves the GPU's work to the others, with a warning. Throws if the CPU may not take it.
  void give_up(std::size_t side, const weft::DeviceError& error);

  /// Those since the last call.
  std::vector<std::string> take_warnings();
  std::vector<DeviceShare> shares();

 private:
  struct Side {
    explicit Side(Card opened) : card(std::move(opened)) {}

    Card card;
    std::shared_mutex memory;
    std::uint64_t reads = 0;
    bool failed = false;
  };

  Opening open();
  void adopt(Opening opening);
  bool has_grown_long(std::optional<double> done) const;

  const DeviceRequest& request_;
  const Mapping& mapping_;
  const DesignSpace& design_space_;
  DesignSelector& selector_;
  const Input input_;
  const double start_ = weft::now();
  const weft::Design asked_;
  const std::optional<weft::Device> device_;  ///< nothing stands for `auto`
  const weft::Design cpu_design_;
  weft::Design gpu_design_;

  std::mutex mutex_;
  weft::Split split_;
  std::deque<Side> sides_;
  std::vector<std::string> warnings_;
  bool may_open_ = false;
  std::future<Opening> opening_;
};

}  // namespace gpualign
