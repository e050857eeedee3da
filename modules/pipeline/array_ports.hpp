// The ends of a graph whose input, context and output are plain arrays: see member_arrays.hpp.
#pragma once

#include <any>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <weft/lanes/test_batch.hpp>
#include <weft/pipeline/member_arrays.hpp>
#include <weft/pipeline/oracle.hpp>

namespace weft {

/// A context, and the pointer to it that a graph takes.
struct OwnedContext {
  std::shared_ptr<void> owner;
  std::any pointer;
};

/// How one type is made from arrays or written to them. Each function is null unless the type can
/// be used that way, and takes the arrays that `describe` returns.
struct ArrayPort {
  std::string type;
  MemberArrays (*describe)() = nullptr;

  Sample (*read_items)(MemberArrays members, std::size_t count) = nullptr;
  OwnedContext (*read_context)(MemberArrays members) = nullptr;

  /// Returns a module that appends its items to the arrays. It first calls `before`, which may
  /// throw to end the batch.
  std::unique_ptr<Module> (*write_items)(MemberArrays& members,
                                         std::function<void()> before) = nullptr;
};

/// The ports for the types of one kernel.
struct ArrayPorts {
  ArrayPort input;
  std::optional<ArrayPort> context;
  std::vector<ArrayPort> outputs;
};

namespace arrays {

template <class T>
ArrayPort input_port() {
  ArrayPort port{type_name(typeid(T))};
  if constexpr (Readable<T> && !std::same_as<T, bool>) {
    port.describe = describe<T>;
    port.read_items = [](MemberArrays members, std::size_t count) {
      const auto kept = std::make_shared<MemberArrays>(std::move(members));
      return sample_of<T>(
          std::make_shared<TestBatch<T>>(TestBatch<T>{read<T>(*kept, count), {}, {kept}}));
    };
  }
  return port;
}

template <class T>
std::optional<ArrayPort> context_port() {
  if (std::is_empty_v<T>) return std::nullopt;
  ArrayPort port{type_name(typeid(T))};
  if constexpr (Readable<T>) {
    port.describe = describe<T>;
    port.read_context = [](MemberArrays members) {
      struct Owner {
        MemberArrays arrays;
        T context = make<T>(Reader{{}, arrays.data(), 0});
      };
      const std::shared_ptr<Owner> owner(new Owner{std::move(members)});
      return OwnedContext{owner, &owner->context};
    };
  }
  return port;
}

/// `kAppend(item, members)` appends one item to the arrays.
template <class T, auto kAppend>
class Writer final : public Stage<T> {
 public:
  static std::unique_ptr<Module> create(MemberArrays& members, std::function<void()> before) {
    return std::make_unique<Writer>(members, std::move(before));
  }

  Writer(MemberArrays& members, std::function<void()> before)
      : members_(members), before_(std::move(before)) {}

 private:
  void fire(std::span<T> items) override {
    before_();
    for (const T& item : items) kAppend(item, members_);
  }

  MemberArrays& members_;
  std::function<void()> before_;
};

template <class T>
void append_members(const T& item, MemberArrays& members) {
  MemberArray* next = members.data();
  lanes::for_each_leaf(item,
                       [&](const auto& number) { append_bytes(std::span(&number, 1), *next++); });
}

template <class T>
void append_whole(const T& item, MemberArrays& members) {
  append_bytes(std::span(&item, 1), members.front());
}

template <class T>
void append_list(const T& item, MemberArrays& members) {
  MemberArray& list = members.front();
  append_bytes(item, list.elements.front());
  list.offsets.push_back(list.offsets.back() + item.size());
}

/// The port for a lane kernel's output, whose members `for_each_leaf` is known to reach.
template <class T>
ArrayPort lane_output_port() {
  const auto describe_leaves = [] {
    return []<class... Leaf>(lanes::TypeList<Leaf...>) {
      return MemberArrays{MemberArray{.type = code_of<Leaf>()}...};
    }(lanes::Leaves<T>{});
  };
  return {.type = type_name(typeid(T)),
          .describe = describe_leaves,
          .write_items = Writer<T, append_members<T>>::create};
}

/// The port for any other output. A struct of numbers is written as its bytes.
template <class T>
ArrayPort output_port() {
  ArrayPort port{type_name(typeid(T))};
  if constexpr (Number<T>) {
    port.describe = describe<T>;
    port.write_items = Writer<T, append_whole<T>>::create;
  } else if constexpr (Element<T>) {
    port.describe = [] { return MemberArrays{{.type = fmt::format("V{}", sizeof(T))}}; };
    port.write_items = Writer<T, append_whole<T>>::create;
  } else if constexpr (requires {
                         requires Number<typename T::value_type>;
                         requires std::same_as<T, std::span<const typename T::value_type>>;
                       }) {
    port.describe = describe<T>;
    port.write_items = Writer<T, append_list<T>>::create;
  }
  return port;
}

template <class K>
std::shared_ptr<const ArrayPorts> ports_of(std::vector<ArrayPort> outputs) {
  return std::make_shared<ArrayPorts>(ArrayPorts{
      input_port<typename K::Input>(), context_port<typename K::Context>(), std::move(outputs)});
}

}  // namespace arrays
}  // namespace weft
