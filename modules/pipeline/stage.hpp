#pragma once

#include <algorithm>
#include <any>
#include <array>
#include <memory>
#include <span>
#include <string_view>
#include <tuple>
#include <type_traits>

#include <weft/core/channel.hpp>
#include <weft/core/error.hpp>
#include <weft/core/registry.hpp>
#include <weft/pipeline/context.hpp>
#include <weft/pipeline/module.hpp>
#include <weft/pipeline/queue.hpp>

namespace weft {

/// The number of parents in a batch. Each item is a parent, unless the items name their parents.
template <class In>
std::size_t parents_in(std::span<const In> batch) {
  if constexpr (requires(In item) { static_cast<std::size_t>(item.parent); }) {
    std::size_t count = 0;
    for (const In& item : batch) count = std::max(count, static_cast<std::size_t>(item.parent) + 1);
    return count;
  } else {
    return batch.size();
  }
}

/// One outlet of type `Kind<Item>` for each of a module's channels.
template <template <class> class Kind, class... Channels>
class Outlets {
 public:
  static std::vector<Port> ports() {
    return {Port{std::string(Channels::name()), type_name(typeid(typename Channels::Item))}...};
  }

  Outlet& named(std::string_view channel) {
    using All = std::array<Outlet*, sizeof...(Channels)>;
    return *std::apply([](auto&... outlet) { return All{&outlet...}; }, outlets_)
                .at(index_of(channel));
  }

  template <Name kChannel>
  auto& get() {
    return std::get<index_of(kChannel.view())>(outlets_);
  }

  template <std::size_t kIndex>
  auto& numbered() {
    return std::get<kIndex>(outlets_);
  }

 private:
  static constexpr std::size_t index_of(std::string_view channel) {
    constexpr std::array<std::string_view, sizeof...(Channels)> kNames{Channels::name()...};
    return std::ranges::find(kNames, channel) - kNames.begin();
  }

  std::tuple<Kind<typename Channels::Item>...> outlets_;
};

/// The base class of a host module with these channels. The module defines `fire`, which calls
/// `emit`:
///
///   class Sieve : public Stage<int, Channel<int, "even">, Channel<int, "odd">> {
///     void fire(std::span<int> numbers) override {
///       for (int n : numbers) n % 2 == 0 ? emit<"even">(n) : emit<"odd">(n);
///     }
///   };
template <class In, class... Channels>
class Stage : public Consumer<In> {
 public:
  static std::vector<Port> channels() { return decltype(queues_)::ports(); }

  Outlet& outlet(std::string_view channel) final { return queues_.named(channel); }

 protected:
  void emit(const auto& item) { emit<"out">(item); }

  template <Name kChannel>
  void emit(const auto& item) {
    queues_.template get<kChannel>().push(item);
  }

  /// Emits each of the items on the channel with this index.
  template <std::size_t kIndex>
  void emit_all(auto items) {
    for (const auto& item : items) queues_.template numbered<kIndex>().push(item);
  }

 private:
  Outlets<Queue, Channels...> queues_;
};

/// The registry's entry for module type M. M's constructor takes the graph's `Context&` unless
/// Context is void, and then a `const Schedule&` if M has `variants()`. M may set `kSizesKnown` to
/// `SizedKernel<K>` for the kernel K that it runs: see KernelEntry::sizes_known.
template <class M, class Context = void>
KernelEntry entry_for() {
  constexpr bool kScheduled = requires { M::variants(); };
  KernelEntry entry{.input_type = type_name(typeid(typename M::Input)), .channels = M::channels()};
  if constexpr (kScheduled) entry.variants = M::variants();
  if constexpr (requires { M::kSizesKnown; }) entry.sizes_known = M::kSizesKnown;
  entry.make = [](const std::any& context, const Schedule& schedule) -> std::unique_ptr<Module> {
    const auto make = [&](auto&... arguments) {
      if constexpr (kScheduled) {
        return std::make_unique<M>(arguments..., schedule);
      } else {
        return std::make_unique<M>(arguments...);
      }
    };
    if constexpr (std::is_void_v<Context>) {
      return make();
    } else {
      return make(detail::required_context<Context>(context));
    }
  };
  return entry;
}

}  // namespace weft
