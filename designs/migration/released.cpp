// These describe files that users hold. Do not edit them when a built-in design changes.
#include <weft_designs/migration/released.hpp>

#include <array>

namespace weft::designs {
namespace {

Design released_map_reads() {
  Design graph{.name = "map_reads", .modules = {{"route", "by_length"},
                                                {"long_sample", "dense_seeds"},
                                                {"long_seed", "seed_lookup"},
                                                {"long_chain", "chain_anchors"},
                                                {"long_fill", "fill_gaps"},
                                                {"long_extend", "extend_ends"},
                                                {"long_stitch", "stitch_pieces"},
                                                {"sample", "sparse_seeds"},
                                                {"seed", "seed_lookup"},
                                                {"locate", "enumerate_hits"},
                                                {"check", "ungapped_check"},
                                                {"settle", "settle"},
                                                {"resample", "dense_seeds"},
                                                {"reseed", "seed_lookup"},
                                                {"relocate", "enumerate_hits"},
                                                {"recheck", "ungapped_check"},
                                                {"triage", "triage"},
                                                {"extend", "banded_alignment"},
                                                {"pair", "seek_mates"},
                                                {"rescue", "mate_alignment"},
                                                {"choose", "choose_placement"}}};
  graph.chain({"input", "route.long", "long_sample", "long_seed", "long_chain"});
  graph.chain({"long_chain.gaps", "long_fill", "long_stitch"});
  graph.chain({"long_chain.ends", "long_extend", "long_stitch", "choose"});
  graph.chain({"route.short", "sample", "seed", "locate", "check", "settle"});
  graph.chain({"settle.unsettled", "resample", "reseed", "relocate", "recheck", "triage"});
  graph.chain({"settle.gapped", "extend", "pair"});
  graph.chain({"triage.gapped", "extend"});
  graph.chain({"settle.settled", "pair.missing", "rescue", "choose"});
  graph.chain({"triage.settled", "pair.placed", "choose", "output"});
  return graph;
}

Design released_search() {
  Design graph{.name = "search",
               .modules = {{"tile", "tile_reference"},
                           {"scan", "score_window"},
                           {"best", "best_window"},
                           {"trace", "align_window"},
                           {"flank", "flank_alignment"},
                           {"rescan", "score_window"},
                           {"rate", "rate_best"}}};
  graph.chain({"input", "tile", "scan", "best.best", "trace", "flank.flanks", "rescan", "rate"});
  graph.chain({"best.scores", "flank.placed", "rate", "output"});
  return graph;
}

Design released_seed_filter() {
  Design graph{.name = "seed_filter",
               .modules = {{"match", "seed_lookup"},
                           {"enumerate", "enumerate_hits"},
                           {"glance", "short_extension"},
                           {"extend", "ungapped_check"}}};
  return graph.chain({"input", "match", "enumerate", "glance", "extend", "output"});
}

Design released_top_hits() {
  Design graph{.name = "top_hits",
               .modules = {{"probe", "each_target"},
                           {"score", "score_targets"},
                           {"keep", "keep_top"},
                           {"trace", "align_targets"}}};
  return graph.chain({"input", "probe", "score", "keep", "trace", "output"});
}

}  // namespace

std::span<const Design> released_graphs() {
  static const std::array kGraphs{released_map_reads(), released_search(), released_seed_filter(),
                                  released_top_hits()};
  return kGraphs;
}

}  // namespace weft::designs
