// The targets of a database in memory, as the symbols of one scoring.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <weft/core/ragged.hpp>
#include <weft/kernels/smith_waterman/alignment.hpp>

#include "align/search/box.hpp"
#include "align/search/database/volume_text.hpp"

namespace gpualign::search {

struct Target {
  weft::sw::Sequence symbols;
  double at_content = 0.5;  ///< for DNA, the fraction of A and T

  std::size_t size() const { return symbols.size(); }
};

/// A target's number counts from the start of the whole database.
class Volume {
 public:
  /// Throws, naming the target, at a letter that the scoring does not know.
  Volume(VolumeText text, std::uint32_t first_number, const weft::sw::Scoring& scoring);
  Volume(const Volume&) = delete;
  Volume(Volume&&) = default;

  std::uint32_t first_number() const { return first_number_; }

  /// The targets in the order of their places, from the longest down.
  const weft::RaggedView<const weft::sw::Symbol>& by_length() const { return by_length_; }
  std::uint32_t number_at(std::size_t place) const { return first_number_ + indexes_[place]; }

  Target operator[](std::uint32_t number) const;
  std::string_view title(std::uint32_t number) const;
  std::string letters(std::uint32_t number, Range range) const;

 private:
  void encode_in_place(const weft::sw::Scoring& scoring);

  std::uint32_t first_number_;
  std::vector<std::uint32_t> indexes_;
  std::vector<std::uint32_t> places_;
  std::string titles_;
  std::vector<std::size_t> title_starts_{0};
  std::vector<weft::sw::Symbol> symbols_;
  std::vector<std::size_t> starts_{0};
  weft::RaggedView<const weft::sw::Symbol> by_length_;
  std::vector<double> at_contents_;  ///< for each place; empty for protein

  std::string alphabet_;
  /// The letters that are not in the alphabet, such as U, by their positions in `symbols_`.
  std::vector<std::pair<std::size_t, char>> other_letters_;
};

/// Consecutive volumes: a whole database, or as much of it as fits in memory.
class Targets {
 public:
  explicit Targets(std::uint32_t first_number = 0) : first_number_(first_number) {}

  void add(VolumeText text, const weft::sw::Scoring& scoring);

  std::span<const Volume> volumes() const { return volumes_; }
  const DatabaseSize& size() const { return size_; }
  std::uint32_t first_number() const { return first_number_; }
  std::span<const std::uint32_t> lengths() const { return lengths_; }  ///< from the first number on

  std::uint32_t length(std::uint32_t number) const { return lengths_[number - first_number_]; }
  Target operator[](std::uint32_t number) const { return volume_of(number)[number]; }
  std::string_view title(std::uint32_t number) const { return volume_of(number).title(number); }
  std::string letters(std::uint32_t number, Range range) const {
    return volume_of(number).letters(number, range);
  }

 private:
  const Volume& volume_of(std::uint32_t number) const;

  std::uint32_t first_number_;
  std::vector<Volume> volumes_;
  std::vector<std::uint32_t> lengths_;
  DatabaseSize size_;
};

}  // namespace gpualign::search
