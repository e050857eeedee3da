// Chooses a job's designs from the tuner's trials, and adds the job's own timings to them.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <weft/pipeline/design_selector.hpp>
#include <weft/pipeline/graph.hpp>
#include <weft_designs/rivals.hpp>

#include "align/index/database.hpp"
#include "align/mapping/design_space.hpp"
#include "tuner/store/adviser.hpp"

namespace gpualign {

struct TuningRequest {
  std::filesystem::path store;  ///< the trial store, or empty for none
  bool learn = false;           ///< add the job's timings to the store
  bool fixed = false;           ///< use the design's default point throughout
};

/// Which designs a job used, for `--stats`.
struct DesignHistory {
  std::string source = "default";  ///< of the first design: "default", "store" or "shipped table"
  std::string first;               ///< the settings that the job started with
  std::string last;                ///< the fastest settings at its end
  std::size_t rivals = 0;          ///< the number of other designs that it tried
};

/// `selector` must have been given these rivals, by reference, and their first design.
DesignHistory history_of(const weft::DesignSelector& selector, const weft::designs::Rivals& rivals);

class DesignChoice {
 public:
  /// A store that cannot be read or written gives only a warning. `has_gpu` is called only if the
  /// best design needs a GPU. The request must outlive this object.
  DesignChoice(const TuningRequest& request, const DesignSpace& design_space,
               const weft::Features& features, const std::function<bool()>& has_gpu, Warn warn);

  /// The design that is predicted to be the fastest on reads with these features.
  weft::Design first() const { return rivals_.first(); }

  /// The other designs to try during the job. The result refers to this object.
  weft::DesignSelector::Rivals rivals();

  // These take the selector that was given `first()` and `rivals()`.

  DesignHistory history(const weft::DesignSelector& selector) const;

  /// Stores the job's timings, if the request asks for that.
  void learn(const weft::DesignSelector& selector, const std::vector<std::string>& files,
             const weft::Report& report) const;

 private:
  weft::designs::Rivals choose(const DesignSpace& design_space, const weft::Features& features,
                               const std::function<bool()>& has_gpu);

  const TuningRequest& request_;
  const Warn warn_;
  const weft::tuner::Setup setup_;  ///< under which the store keeps trials of this design
  const weft::Traits traits_;
  std::string source_ = DesignHistory().source;
  bool store_is_readable_ = true;
  weft::designs::Rivals rivals_;
};

}  // namespace gpualign
