// What is to be tuned, and on what.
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
  std::string name;  ///< its first word is its family
  std::string source;
  std::function<Workload()> make;  ///< which works out the right answer, and so may be slow
};

/// Which inputs the user wants: files, or else generated ones.
struct InputRequest {
  std::optional<std::string> database;
  std::vector<std::string> files;
  std::optional<std::string> workload;  ///< a name, its first word, or "all"; by default the first
  std::optional<std::size_t> items;
};

struct Subject {
  designs::Space space;  ///< with what the user has pinned and forbidden
  designs::Space whole;  ///< as its file gives it
  const Registry& registry;
  Setup setup;
  Features stated;  ///< by the user, which go before an input's own; and whether a GPU is there

  /// The points that can run here on such an input.
  designs::Space given(const Features& features) const;
};

/// Those that the design's first kernel generates, or reads from the files.
std::vector<Input> inputs_of(const Subject& subject, const InputRequest& request);

/// Those of a suite that the request names. Throws if it names none.
std::vector<Input> chosen_from(std::vector<Input> suite, const InputRequest& request);

}  // namespace weft::tuner
