// How a module finds the context that its graph was given.
#pragma once

#include <any>
#include <type_traits>

#include <weft/core/error.hpp>
#include <weft/core/registry.hpp>

namespace weft::detail {

/// Throws unless `given` holds a non-null pointer to a Context.
template <class Context>
Context& required_context(const std::any& given) {
  const auto refusal = [](const std::string& fault) {
    return Error("the graph's context must be a {}*, but {}", type_name(typeid(Context)), fault);
  };
  if (!given.has_value()) throw refusal("none was given");
  Context* const* pointer = std::any_cast<Context*>(&given);
  if (pointer == nullptr) pointer = std::any_cast<std::remove_const_t<Context>*>(&given);
  if (pointer == nullptr) throw refusal("its type is " + type_name(given.type()));
  if (*pointer == nullptr) throw refusal("it is null");
  return **pointer;
}

/// The context of kernel K. The graph may be given no context only if the context holds no data, or
/// if K sets `kContextIsOptional` to say that `Context{}` is a useful default.
template <class K>
const typename K::Context& context_of(const std::any& given) {
  using Context = typename K::Context;
  constexpr bool kOptional = requires { requires K::kContextIsOptional; };
  if (std::is_empty_v<Context> || (kOptional && !given.has_value())) {
    static const Context kDefault{};
    return kDefault;
  }
  return required_context<const Context>(given);
}

}  // namespace weft::detail
