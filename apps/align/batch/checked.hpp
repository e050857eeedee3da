// Lets a module run its kernel's scalar reference instead, so that `tuner verify` can check it.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include <weft/cpu/execute.hpp>
#include <weft/pipeline/context.hpp>
#include <weft/pipeline/oracle.hpp>

#include "align/batch/context.hpp"

namespace gpualign {

/// The schedule to run under, or nullopt to run the scalar reference.
using Strategies = std::optional<weft::Schedule>;

template <class Kernel>
weft::Counters compute(const Kernel& kernel, const Strategies& schedule) {
  if (schedule) return weft::execute(kernel, *schedule);
  kernel.run_reference();
  return {};
}

template <class Module, class Out, class Shared = Context>
weft::KernelEntry checked_entry(decltype(weft::Oracle::generate) generate = {}) {
  const auto make_reference = [](const std::any& context, const weft::Schedule& /*schedule*/) {
    return std::make_unique<Module>(weft::detail::required_context<Shared>(context), std::nullopt);
  };
  weft::KernelEntry entry = weft::entry_for<Module, Shared>();
  entry.oracle = std::make_shared<weft::Oracle>(
      weft::Oracle{std::move(generate), make_reference, weft::recorder_of<Out>(std::equal_to{})});
  return entry;
}

}  // namespace gpualign
