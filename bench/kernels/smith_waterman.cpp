// Local alignment of many short pairs and of a few long ones, on one core, beside each of
// parasail's ways to align them.
#include <fmt/core.h>
#include <parasail.h>

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "bench/kernels/alignments.hpp"

namespace weft::bench {
namespace {

int parasail_score(parasail_function_t* align, const Alignments::Texts& pair) {
  static const std::unique_ptr<parasail_matrix_t, void (*)(parasail_matrix_t*)> matrix(
      parasail_matrix_create("ACGT", 1, -4), parasail_matrix_free);
  const sw::GapCosts gaps;
  const char* query = pair.query.c_str();
  const char* target = pair.target.c_str();
  const auto rows = static_cast<int>(pair.query.size());
  const auto columns = static_cast<int>(pair.target.size());
  parasail_result_t* result =
      align(query, rows, target, columns, gaps.of(1), gaps.extend, matrix.get());
  if (parasail_result_is_trace(result) != 0) {
    parasail_cigar_free(
        parasail_result_get_cigar(result, query, rows, target, columns, matrix.get()));
  }
  const int score = parasail_result_get_score(result);
  parasail_result_free(result);
  return score;
}

void enter_parasail(const std::string& contest, const std::string& function,
                    const Alignments& batch) {
  const auto scores = std::make_shared<std::vector<int>>(batch.texts.size());
  const auto run = [&batch, scores, align = parasail_lookup_function(function.c_str())] {
    std::ranges::transform(batch.texts, scores->begin(),
                           [&](const auto& pair) { return parasail_score(align, pair); });
    return Counters{};
  };
  enter({contest, "peer parasail " + function, "GCUPS", batch.cells, run, [&batch, scores] {
           return batch.has_scores([&](std::size_t i) { return (*scores)[i]; });
         }});
}

bool enter_all() {
  static Alignments batch;
  testing::Random random(1);
  for (int i = 0; i < 8192; ++i) batch.add(random, 150, 220);

  enter(batch.entry("smith_waterman/150x220 score", "weft", sw::Output::score, {}));
  enter(batch.entry("smith_waterman/150x220 cigar", "weft", sw::Output::cigar, {}));
  // parasail's other 8-bit functions overflow on these scores, and its `diag` functions get some of
  // them wrong.
  enter_parasail("smith_waterman/150x220 score", "sw_striped_8", batch);
  for (const std::string way : {"striped_16", "striped_sat", "scan_16"}) {
    enter_parasail("smith_waterman/150x220 score", "sw_" + way, batch);
    enter_parasail("smith_waterman/150x220 cigar", "sw_trace_" + way, batch);
  }

  static std::array<Alignments, 2> long_batches;
  for (int pairs = 1; Alignments& few : long_batches) {
    for (int i = 0; i < pairs; ++i) few.add(random, 10'000, 10'000);
    const std::string contest = fmt::format("smith_waterman/{} of 10 kb", pairs);
    enter(few.entry(contest + " score", "weft", sw::Output::score, {}));
    enter(few.entry(contest + " cigar", "weft", sw::Output::cigar, {}));
    for (const std::string way : {"striped_16", "scan_16"}) {
      enter_parasail(contest + " score", "sw_" + way, few);
      enter_parasail(contest + " cigar", "sw_trace_" + way, few);
    }
    pairs *= 4;
  }
  return true;
}

[[maybe_unused]] const bool kEntered = enter_all();

}  // namespace
}  // namespace weft::bench
