#include <weft/pipeline/device_opener.hpp>

#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <numeric>
#include <shared_mutex>
#include <thread>
#include <utility>

#include <weft/pipeline/placement.hpp>

namespace weft {
namespace {

/// The threads whose jobs have ended. The destructors of their futures wait for them.
class AbandonedThreads {
 public:
  static AbandonedThreads& all() {
    static AbandonedThreads threads;
    return threads;
  }

  static bool has_ended(const std::future<void>& thread) {
    return thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }

  void add(std::future<void> thread) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(threads_, has_ended);
    threads_.push_back(std::move(thread));
  }

  void wait() {
    const std::scoped_lock lock(mutex_);
    threads_.clear();
  }

  bool any_is_running() {
    const std::scoped_lock lock(mutex_);
    return !std::ranges::all_of(threads_, has_ended);
  }

 private:
  std::mutex mutex_;
  std::vector<std::future<void>> threads_;
};

}  // namespace

/// All that the background threads use. It may outlive the job, so it copies what it needs.
class DeviceOpener::Task {
 public:
  Task(const RunnerSetup& setup, std::optional<Device> device, Prepare prepare)
      : owner_(setup.owner),
        request_(setup.devices),
        device_(device),
        back_end_(setup.gpus),
        make_design_(setup.gpu_design),
        check_(setup.check_gpu),
        prepare_(std::move(prepare)),
        design_(setup.design) {}

  void open_all() {
    try {
      if (choose_design()) choose_gpus();
      std::vector<std::jthread> threads;
      threads.reserve(numbers_.size());
      for (const int number : numbers_)
        threads.emplace_back([=, this] { post(result_of(number)); });
    } catch (const std::exception& error) {
      post({.fault = error.what()});
    }
    const std::scoped_lock lock(mutex_);
    has_settled_ = true;
    settled_.notify_all();
  }

  void abandon() {
    is_abandoned_ = true;
    if (owner_) return;
    const std::unique_lock after_the_running_callbacks(callbacks_);
  }

  void wait_for_first() {
    std::unique_lock lock(mutex_);
    settled_.wait(lock, [&] { return has_settled_; });
  }

  std::vector<Result> take_results() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(results_, {});
  }

  const Design& design() const { return design_; }
  std::size_t gpus_wanted() const { return numbers_.size(); }

 private:
  void expect_the_job() const {
    if (is_abandoned_) throw Error("the job has ended");
  }

  /// Runs a callback of the job on this thread alone, which leaves oneTBB's threads to the job.
  void call_job(const std::function<void()>& callback) {
    const std::shared_lock running(callbacks_);
    expect_the_job();
    tbb::task_arena(1).execute(callback);
  }

  /// Returns false if there is nothing to open, and that is not a fault.
  bool choose_design() {
    if (device_) back_end_.expect_a_gpu();
    if (back_end_.count() == 0) return false;
    if (make_design_) {
      const bool design_asked = device_ && !request_.device;
      if (!design_asked) call_job([&] { design_ = make_design_(); });
      return true;
    }
    if (demand_of(design_) != Device::cpu) return true;
    if (device_) throw Error("{} puts no module on a GPU", design_.name);
    return false;
  }

  void choose_gpus() {
    const int count = back_end_.count();
    if (request_.gpus.empty()) {
      numbers_.resize(count);
      std::iota(numbers_.begin(), numbers_.end(), 0);
    }
    for (const int number : request_.gpus) {
      if (number >= 0 && number < count) {
        numbers_.push_back(number);
      } else {
        post(failure(number, fmt::format("there is no such GPU: this machine has {}", count)));
      }
    }
  }

  static Result failure(int number, std::string_view cause) {
    return {.number = number, .fault = fmt::format("GPU {}: {}", number, cause)};
  }

  Result result_of(int number) try {
    // The check opens the GPU for itself, so that none of its data stays in the job's memory.
    if (check_) {
      const OpenGpu gpu = open(number);
      call_job([&] { check_(design_, gpu); });
    }
    OpenGpu gpu = open(number);
    call_job([&] { prepare_(design_, gpu.new_stream()); });
    gpu.name = fmt::format("GPU {} ({})", number, gpu.name);
    return {.number = number, .gpu = std::move(gpu)};
  } catch (const std::exception& error) {
    return failure(number, error.what());
  }

  OpenGpu open(int number) const {
    expect_the_job();
    return back_end_.open(number, request_.memory);
  }

  void post(Result result) {
    const std::scoped_lock lock(mutex_);
    has_settled_ |= result.gpu.has_value();
    results_.push_back(std::move(result));
    settled_.notify_all();
  }

  const std::shared_ptr<const void> owner_;
  const DeviceRequest request_;
  const std::optional<Device> device_;
  const GpuBackEnd back_end_;
  const std::function<Design()> make_design_;
  const std::function<void(const Design&, const OpenGpu&)> check_;
  const Prepare prepare_;

  // These two do not change once the GPUs' threads have started.
  Design design_;
  std::vector<int> numbers_;

  std::atomic<bool> is_abandoned_ = false;
  std::shared_mutex callbacks_;  ///< each running callback holds a shared lock

  std::mutex mutex_;
  std::condition_variable settled_;
  bool has_settled_ = false;  ///< a GPU is usable, or none will be
  std::vector<Result> results_;
};

// The thread lets go of the task when it ends, and not only when its future is destroyed.
DeviceOpener::DeviceOpener(const RunnerSetup& setup, std::optional<Device> device, Prepare prepare)
    : task_(std::make_shared<Task>(setup, device, std::move(prepare))),
      done_(std::async(std::launch::async,
                       [task = task_]() mutable { std::exchange(task, nullptr)->open_all(); })) {}

DeviceOpener::~DeviceOpener() {
  if (AbandonedThreads::has_ended(done_)) return;
  task_->abandon();
  AbandonedThreads::all().add(std::move(done_));
}

void DeviceOpener::wait_for_first() const { task_->wait_for_first(); }

std::vector<DeviceOpener::Result> DeviceOpener::take_results() {
  std::vector<Result> results = task_->take_results();
  std::ranges::sort(results, {}, &Result::number);
  return results;
}

const Design& DeviceOpener::design() const { return task_->design(); }
std::size_t DeviceOpener::gpus_wanted() const { return task_->gpus_wanted(); }

bool a_gpu_is_still_opening() { return AbandonedThreads::all().any_is_running(); }

void wait_for_opening_gpus() { AbandonedThreads::all().wait(); }

}  // namespace weft
