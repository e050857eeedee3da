#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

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

  /// Takes one list of single reads, or two of mates. Throws if those differ in size.
  SequenceSource(std::vector<List> lists, ReadOptions read_options, std::size_t max_length);

  std::optional<double> progress() const override { return std::nullopt; }

 private:
  bool append_fragment(ReadBatch& batch) override;
  void check(const List& list) const;

  std::vector<List> lists_;
  std::size_t max_length_;
  RecordText text_;
};

}  // namespace gpualign
