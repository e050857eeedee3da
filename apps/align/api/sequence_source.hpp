#pragma once

#include <cstddef>
#include <span>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include <weft/core/error.hpp>

#include "align/input/fragment_source.hpp"
#include "gpualign/aligner.hpp"

namespace gpualign {

/// Streams sequences that are in memory. They are checked and normalised as those of a file are.
class SequenceSource final : public FragmentSource {
 public:
  struct List {
    std::string name;  ///< what messages call it
    std::span<const Sequence> sequences;
  };

  /// Takes one list of single reads, or two of mates. Throws if those differ in size. Reading
  /// throws once `stop` is requested.
  SequenceSource(std::vector<List> lists, ReadOptions read_options, std::size_t max_length,
                 std::stop_token stop = {})
      : lists_(std::move(lists)), max_length_(max_length), stop_(std::move(stop)) {
    const std::size_t reads = lists_.front().sequences.size();
    const std::size_t mates = lists_.back().sequences.size();
    if (reads != mates) throw weft::Error("there are {} reads, but {} mates", reads, mates);
    for (const List& list : lists_) origins_.push_back(list.name);
    read_options_ = read_options;
  }

  std::optional<double> progress() const override { return std::nullopt; }

 private:
  bool append_fragment(ReadBatch& batch) override {
    if (fragments_ == lists_.front().sequences.size()) return false;
    if (stop_.stop_requested()) throw weft::Error("the call was stopped");
    // A name for a sequence that has none, unless its mate has one. Messages name a query by it. A
    // read's name decides ties, which must not depend on its place in the call.
    std::string name =
        read_options_.naming == Naming::whole ? fmt::format("#{}", fragments_ + 1) : "unnamed";
    for (const List& list : lists_) {
      check(list);
      if (!list.sequences[fragments_].name.empty()) name = list.sequences[fragments_].name;
    }
    for (const List& list : lists_) {
      const Sequence& sequence = list.sequences[fragments_];
      text_.titles = sequence.name.empty() ? name : sequence.name;
      text_.bases = sequence.letters;
      text_.qualities = sequence.qualities;
      batch.append(text_, fragments_ + 1);
    }
    return true;
  }

  /// Checks the lengths of the list's next sequence. `ReadBatch::parse` checks its letters.
  void check(const List& list) const {
    const Sequence& sequence = list.sequences[fragments_];
    const std::size_t length = sequence.letters.size();
    const auto refuse = [&](const std::string& cause) {
      throw weft::Error("{}", about_record(list.name, fragments_ + 1, sequence.name, cause));
    };
    if (length > max_length_)
      refuse(fmt::format("it has {} letters, and the maximum is {}", length, max_length_));
    if (!sequence.qualities.empty() && sequence.qualities.size() != length)
      refuse(fmt::format("it has {} letters, but {} qualities", length, sequence.qualities.size()));
  }

  std::vector<List> lists_;
  std::size_t max_length_;
  std::stop_token stop_;
  RecordText text_;
};

}  // namespace gpualign
