#pragma once

#include "align/chaining/stages.hpp"
#include "align/exhaustive/stages.hpp"
#include "align/extension/stages.hpp"
#include "align/mapq/stages.hpp"
#include "align/pairing/stages.hpp"
#include "align/parsing/stages.hpp"
#include "align/seeding/stages.hpp"

namespace gpualign {

/// Calls `add(name, kStage<S>)` for each kernel of a seeded search, or else of an exhaustive one. A
/// kernel that has a generator of sample batches passes that too.
void list_kernels(bool exhaustive, auto add) {
  parsing::list_parsing_kernels(add);
  if (exhaustive) return list_exhaustive_kernels(add);
  list_seeding_kernels(add);
  list_extension_kernels(add);
  list_chaining_kernels(add);
  list_pairing_kernels(add);
  list_mapq_kernels(add);
}

}  // namespace gpualign
