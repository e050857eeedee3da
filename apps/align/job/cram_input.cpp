#include "align/job/cram_input.hpp"

#include <memory>
#include <optional>

#include "align/index/cram_reference.hpp"
#include "align/index/database.hpp"

namespace gpualign {

GiveReference cram_reference_of(const Job& job, const Reference* mapped_to) {
  return [&job, mapped_to, copy = std::make_shared<std::optional<CramReference>>()](htsFile& file) {
    if (!*copy && job.cram_reference)
      copy->emplace(DatabaseFile(*job.cram_reference).load_reference(), job.temp);
    if (!*copy && mapped_to != nullptr) copy->emplace(*mapped_to, job.temp);
    if (*copy) (*copy)->give_to(file);
  };
}

}  // namespace gpualign
