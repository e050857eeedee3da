// The design that is to be tuned, and the inputs to tune it on.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <weft/core/registry.hpp>
#include <weft/pipeline/workload.hpp>
#include <weft_designs/space.hpp>

#include "tuner/store/trial.hpp"

namespace weft::tuner {

struct Input {
  std::string name;  ///< its first word names a family of inputs
  std::string source;
  /// Makes the batch and computes the reference answer, so it may be slow.
  std::function<Workload()> make;
  /// Returns the input with so many times the items. It is set only if the tuner may choose the
  /// size.
  std::function<Input(std::size_t)> scaled;
};

/// Which inputs the user wants: files, or else generated ones.
struct InputRequest {
  std::optional<std::string> database;
  std::vector<std::string> files;
  /// The name of a generated input, the name of a family, or "all". The default is the first input.
  std::optional<std::string> workload;
  std::optional<std::size_t> items;
};

/// A design to be tuned, with its kernels and the user's restrictions.
struct Subject {
  designs::Space space;  ///< narrowed by --set and --forbid
  designs::Space whole;  ///< as its file defines it
  const Registry& registry;
  Setup setup;
  /// The features that the user stated, which override an input's own, and whether there is a GPU.
  Features stated;

  /// Returns the points that can run on this machine, for an input with these features.
  designs::Space given(const Features& features) const;
};

/// Returns the inputs that the design's first kernel generates, or reads from the request's files.
std::vector<Input> inputs_of(const Subject& subject, const InputRequest& request);

/// Returns the inputs of `suite` that `request.workload` selects. Throws if it matches none.
std::vector<Input> chosen_from(std::vector<Input> suite, const InputRequest& request);

}  // namespace weft::tuner
