// Base classes for modules that run on a GPU. Such a module takes and emits whole arrays, or the
// queues of gpu_queue.hpp, which stay on the GPU if the next module is there too. It fires at the
// end of a batch, or sooner if the arrays that wait for it reach 1/64 of the GPU's working memory.
// A queue's size is not known, and does not count.
#pragma once

#include <algorithm>
#include <any>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <weft/cuda/stream.hpp>
#include <weft/pipeline/columns.hpp>
#include <weft/pipeline/gpu_queue.hpp>
#include <weft/pipeline/output_keeper.hpp>
#include <weft/pipeline/stage.hpp>

namespace weft::cuda {

/// The consumer's end of a link, for items on the GPU.
template <class In>
class ArrayInlet {
 public:
  virtual ~ArrayInlet() = default;
  virtual void take_array(Array<In> items) = 0;
};

/// Arrays that pass between two modules on the GPU stay there from one round to the next.
template <class T>
class ArrayFeedbackQueue final : public HostFeedbackQueue<T>, public ArrayInlet<T> {
 public:
  ArrayFeedbackQueue(const Link& link, Inlet<T>& on_host, ArrayInlet<T>* on_gpu)
      : HostFeedbackQueue<T>(link, on_host), on_gpu_(on_gpu) {}

  void take_array(Array<T> items) override {
    this->admit(items.size());
    next_.push_back(std::move(items));
  }

  void deliver() override {
    HostFeedbackQueue<T>::deliver();
    for (Array<T>& items : running_) on_gpu_->take_array(std::move(items));
    running_.clear();
  }

 private:
  void swap_rounds() override {
    HostFeedbackQueue<T>::swap_rounds();
    running_.swap(next_);
  }

  ArrayInlet<T>* on_gpu_;
  std::vector<Array<T>> running_;
  std::vector<Array<T>> next_;
};

template <class T>
class ArrayOutlet final : public Outlet {
 public:
  void push(Stream& stream, Array<T> items) {
    if (items.empty()) return;
    if (on_gpu_ != nullptr) return on_gpu_->take_array(std::move(items));
    Download<T> download = stream.start_download(items.view());
    const std::span<T> arrived = download.values();
    items = {};
    auto* const keeper = dynamic_cast<OutputKeeper<T>*>(on_host_);
    keeper != nullptr ? keeper->keep(arrived, std::move(download).release())
                      : push(stream, arrived);
  }

  bool leads_to_host() const { return on_gpu_ == nullptr; }
  bool takes_queues() const { return dynamic_cast<QueueInlet*>(on_gpu_) != nullptr; }
  void push(SharedQueue queue) { dynamic_cast<QueueInlet&>(*on_gpu_).take_queue(std::move(queue)); }

  void push(Stream& /*stream*/, std::span<T> items) {
    for (std::size_t at = 0; at < items.size(); at += capacity_) {
      on_host_->take(items.subspan(at, std::min(capacity_, items.size() - at)));
    }
  }

  void connect(Module& consumer, std::size_t capacity) override {
    on_gpu_ = dynamic_cast<ArrayInlet<T>*>(&consumer);
    on_host_ = &dynamic_cast<Inlet<T>&>(consumer);
    capacity_ = capacity;
  }

  std::unique_ptr<FeedbackQueue> insert_feedback_queue(const Link& link) override {
    auto queue = std::make_unique<ArrayFeedbackQueue<T>>(link, *on_host_, on_gpu_);
    on_host_ = queue.get();
    if (on_gpu_ != nullptr) on_gpu_ = queue.get();
    return queue;
  }

  void flush() override {}

 private:
  ArrayInlet<T>* on_gpu_ = nullptr;
  Inlet<T>* on_host_ = nullptr;
  std::size_t capacity_ = 0;
};

namespace detail {

template <class In, class... Channels>
class GpuModule : public Module, public Inlet<In> {
 public:
  using Input = In;

  explicit GpuModule(std::shared_ptr<Stream> stream) : stream_(std::move(stream)) {}

  Outlet& outlet(std::string_view channel) final { return outlets_.named(channel); }

 protected:
  Stream& stream() const { return *stream_; }

  /// The size of waiting input at which the module fires. It leaves room for the work on that
  /// input, and for other streams.
  std::size_t portion_bytes() const { return stream_->gpu().working_memory() / 64; }

  /// `items` is an Array, or a span of items on the host.
  template <Name kChannel = "out">
  void emit(auto&& items) {
    outlets_.template get<kChannel>().push(*stream_, std::forward<decltype(items)>(items));
  }

  /// The same, on the channel with this index.
  template <std::size_t kIndex, class T>
  void emit_all(Array<T> items) {
    outlets_.template numbered<kIndex>().push(*stream_, std::move(items));
  }

  /// Counts and times a firing, and what it asks of the GPU.
  template <class Fire>
  void count_firing(std::size_t items, Fire fire) {
    fire_on_gpu(items, fire);
    count(stream_->take_traffic());
  }

 private:
  /// The wait lets other streams have the memory that this one has released.
  void wait_for_device() final {
    stream_->wait();
    count(stream_->take_traffic());
  }

  std::shared_ptr<Stream> stream_;
  Outlets<ArrayOutlet, Channels...> outlets_;
};

}  // namespace detail

/// The base of a module whose items are plain values.
template <class In, class... Channels>
class Stage : public detail::GpuModule<In, Channels...>, public ArrayInlet<In> {
 public:
  using detail::GpuModule<In, Channels...>::GpuModule;

  void take(std::span<In> items) final {
    on_host_.insert(on_host_.end(), items.begin(), items.end());
    note(items.size());
    this->columns().return_to_host();
  }

  void take_array(Array<In> items) final {
    send_up();
    note(parts_.emplace_back(std::move(items)).size());
  }

 protected:
  virtual void fire(Array<In> items) = 0;

  /// Whether the module has work at the end of a batch even if no item has arrived.
  virtual bool fires_without_items() const { return false; }

  /// Whether the running firing is one of several, because the module's input is large.
  bool fires_early() const { return fires_early_; }

  void fire_now(bool early = false) {
    fires_early_ = early;
    this->count_firing(std::exchange(waiting_, 0), [&] {
      send_up();
      fire(parts_.empty() ? Array<In>() : this->stream().join(std::exchange(parts_, {})));
    });
  }

 private:
  void note(std::size_t items) {
    waiting_ += items;
    // An aggregate needs all the elements of a parent at once.
    if (!this->restores_order() && waiting_ * sizeof(In) >= this->portion_bytes()) fire_now(true);
  }

  void send_up() {
    if (!on_host_.empty()) parts_.push_back(this->stream().upload(std::span(on_host_)));
    on_host_.clear();
  }

  void end_batch() final {
    if (waiting_ > 0 || fires_without_items()) fire_now();
  }

  std::vector<In> on_host_;
  std::vector<Array<In>> parts_;
  std::size_t waiting_ = 0;
  bool fires_early_ = false;
};

/// The base of a module that must see its items on the host, since they point into its memory.
template <class In, class... Channels>
class HostFedStage : public detail::GpuModule<In, Channels...> {
 public:
  using detail::GpuModule<In, Channels...>::GpuModule;

  void take(std::span<In> items) final {
    for (const In& item : items) {
      waiting_.push_back(item);
      bytes_ += bytes_of(item);
      if (bytes_ >= this->portion_bytes()) flush();
    }
    this->columns().return_to_host();
  }

 protected:
  virtual void fire(std::span<In> items) = 0;

  /// The number of bytes that must be copied to the GPU for this item.
  virtual std::size_t bytes_of(const In& item) const = 0;

  void end_batch() override { flush(); }

 private:
  void flush() {
    if (!waiting_.empty()) this->count_firing(waiting_.size(), [&] { fire(waiting_); });
    waiting_.clear();
    bytes_ = 0;
  }

  std::vector<In> waiting_;
  std::size_t bytes_ = 0;
};

}  // namespace weft::cuda
