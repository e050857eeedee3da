#include "align/shipped_designs.hpp"

namespace gpualign {
namespace {

weft::Design map_reads() {
  weft::Design design{.name = "map_reads",
                      .modules = {{"sample", "sparse_seeds"},
                                  {"seed", "seed_lookup"},
                                  {"locate", "enumerate_hits"},
                                  {"check", "ungapped_check"},
                                  {"settle", "settle"},
                                  {"resample", "dense_seeds"},
                                  {"reseed", "seed_lookup"},
                                  {"relocate", "enumerate_hits"},
                                  {"recheck", "ungapped_check"},
                                  {"triage", "triage"},
                                  {"extend", "smith_waterman"},
                                  {"pair", "seek_mates"},
                                  {"rescue", "align_window"},
                                  {"choose", "choose_placement"}}};
  return design.chain({"input", "sample", "seed", "locate", "check", "settle.settled", "pair"})
      .chain({"settle.unsettled", "resample", "reseed", "relocate", "recheck", "triage.settled",
              "pair"})
      .chain({"settle.gapped", "extend", "pair.placed", "choose", "output"})
      .chain({"triage.gapped", "extend"})
      .chain({"pair.missing", "rescue", "choose"});
}

weft::Design search() {
  weft::Design design{.name = "search",
                      .modules = {{"tile", "tile_reference"},
                                  {"scan", "score_window"},
                                  {"best", "best_window"},
                                  {"trace", "align_window"},
                                  {"flank", "flank_alignment"},
                                  {"rescan", "score_window"},
                                  {"rate", "rate_best"}}};
  return design
      .chain({"input", "tile", "scan", "best.best", "trace", "flank.flanks", "rescan", "rate",
              "output"})
      .chain({"best.scores", "flank.placed", "rate"})
      .set("scan.link.capacity=16384");
}

}  // namespace

weft::Design shipped_design(bool exhaustive) { return exhaustive ? search() : map_reads(); }

}  // namespace gpualign
